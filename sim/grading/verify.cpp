#include <absl/strings/ascii.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/text.h"
#include "grading/authoring.h"
#include "lesson/exercises.h"
#include "lesson/typed.h"
#include "simulation/simulation.h"

namespace mrlab {
namespace {

constexpr int students = 20;

std::string told(const CheckResult& check) {
  return fmt::format("{}: {} {}", check.name, check.feedback, check.evidence);
}

// Each method says what it found to be right, or fails with what is wrong.
class Verifier {
 public:
  Verifier(const Lesson& lesson, const Confinement& confinement, Monitor& monitor)
      : lesson_(lesson),
        without_questions_(lesson),
        monitor_(&monitor),
        marker_(without_questions_, confinement, Disclosure::evidence) {
    without_questions_.predictions.clear();
  }

  std::string steps() {
    const Variant variant(lesson_, "student");
    std::string all_text;
    for (const LessonStep& step : lesson_.steps) {
      all_text += step.text;
      if (step.cue.scenario.empty()) continue;
      const TemporaryFolder folder(std::filesystem::temp_directory_path(), "mrlab-step-");
      const FinishedRun run =
          Simulation(variant.scenario(step.cue.scenario)).run({folder.path(), folder.path(), 1}, monitor_);
      if (step.cue.job > count_of(run.jobs))
        fail("the step {} shows job {}, and its run has {}", in_quotes(step.heading), step.cue.job,
             run.jobs.size());
    }
    for (const Prediction& question : lesson_.predictions)
      all_text += question.question + question.explanation;
    if (std::string name; RE2::PartialMatch(variant.fill(all_text), R"((\$\{[a-z]\w*\}))", &name))
      fail("the text has {}, which is not among the [values]", name);
    if (lesson_.points() == 0)
      return fmt::format("{} open, and nothing is graded", counted(count_of(lesson_.steps), "step"));
    return fmt::format("{} open, and there are {} points", counted(count_of(lesson_.steps), "step"),
                       points_text(lesson_.points()));
  }

  std::string question(const Prediction& question) {
    std::set<std::string> answers;
    std::set<std::size_t> slips_told;
    for (int number = 1; number <= students; ++number) {
      const Variant variant(lesson_, fmt::format("student{}", number));
      const AnswerKey key = AnswerKey::of(question, variant, monitor_);
      const auto mark = [&](const std::vector<std::string>& answer) {
        return key.mark(question, variant, answer_text(question, answer), Disclosure::diagnosis);
      };
      if (!mark(key.right).is_passed)
        fail("the answer to {}, {}, is not taken when it is typed", question.name,
             in_quotes(answer_text(question, key.right)));
      answers.insert(answer_text(question, key.right));
      for (std::size_t slip = 0; slip < key.slips.size(); ++slip) {
        if (mark(key.slips[slip]).mistake == question.slips[slip].says) slips_told.insert(slip);
      }
    }
    for (std::size_t slip = 0; slip < question.slips.size(); ++slip) {
      if (!slips_told.contains(slip))
        fail(
            "in {}, wrong answer {} never gets its own feedback: it is the right answer, or an earlier wrong "
            "one",
            question.name, slip + 1);
    }
    return fmt::format("question {}: {} over {} students; wrong answers with feedback: {}", question.name,
                       counted(count_of(answers), "different answer"), students, slips_told.size());
  }

  std::string solution(std::optional<Language> language) {
    if (language && !has_solution_in(lesson_, *language))
      fail("{0} is offered, and there is no solution/{0}", name_of(*language));
    const Marks marks = mark(work_in(lesson_, "solution", language));
    const auto failed = std::ranges::find(marks.checks, false, &CheckResult::is_passed);
    if (failed != marks.checks.end()) fail("the solution{} does not pass {}", in(language), told(*failed));
    return fmt::format("the solution{} gets full marks", in(language));
  }

  std::string starter(std::optional<Language> language) {
    const Marks marks = mark(work_in(lesson_, "starter", language));
    if (marks.score() >= marks.max() && marks.max() > 0)
      fail("the starter{} gets full marks already", in(language));
    return fmt::format("the starter{} gets {} of {}", in(language), points_text(marks.score()),
                       points_text(marks.max()));
  }

  // Its files replace the solution's. An empty one takes it away.
  std::string wrong_answer(const std::string& name) {
    const Files changes = within(lesson_.files, "wrong/" + name);
    const std::optional<Language> own =
        lesson_.write ? Submission::of(lesson_, changes, "").language : std::nullopt;
    Files files =
        work_in(lesson_, "solution", own || !lesson_.write ? own : lesson_.write->languages.front());
    add_within(files, "", changes);
    std::erase_if(files, [](const auto& file) { return file.second.empty(); });
    const Marks marks = mark(files);
    if (marks.score() >= marks.max()) fail("wrong/{} gets full marks", name);
    std::string feedback;
    for (const CheckResult& check : marks.checks) feedback += check.is_passed ? "" : told(check) + "\n";
    const std::string wanted(
        absl::StripAsciiWhitespace(plain_text(lesson_.file("wrong/" + name + "/feedback.txt"))));
    if (feedback.find(wanted) == std::string::npos)
      fail("wrong/{} should be told {}, and is told: {}", name, in_quotes(wanted, 100), feedback);
    return fmt::format("wrong/{} gets {} of {}, with its feedback", name, points_text(marks.score()),
                       points_text(marks.max()));
  }

  std::string copy() {
    return fmt::format("the student's copy has {}",
                       counted(count_of(student_copy(lesson_, marker_.confinement(), monitor_)), "file"));
  }

 private:
  static std::string in(std::optional<Language> language) {
    return language ? fmt::format(" in {}", name_of(*language)) : "";
  }
  Marks mark(const Files& files) { return marker_.mark(Submission::of(lesson_, files, "student"), monitor_); }

  const Lesson& lesson_;
  Lesson without_questions_;
  Monitor monitor_;
  Marker marker_;
};

}  // namespace

std::vector<Verdict> verify(const Lesson& lesson, const Confinement& confinement, Monitor& monitor) {
  if (lesson.is_student_copy)
    fail("{} is a student's copy, which has no solution to verify", lesson.folder.string());
  Verifier verifier(lesson, confinement, monitor);
  std::vector<std::function<std::string()>> tests = {[&] { return verifier.steps(); }};
  for (const Prediction& question : lesson.predictions)
    tests.emplace_back([&] { return verifier.question(question); });
  std::vector<std::optional<Language>> languages(!lesson.write && (lesson.tune || lesson.operate) ? 1 : 0);
  if (lesson.write) languages.assign(lesson.write->languages.begin(), lesson.write->languages.end());
  for (const std::optional<Language> language : languages) {
    tests.emplace_back([&, language] { return verifier.solution(language); });
    tests.emplace_back([&, language] { return verifier.starter(language); });
  }
  std::set<std::string> wrong_answers;
  for (const auto& [path, bytes] : within(lesson.files, "wrong"))
    wrong_answers.insert(path.substr(0, path.find('/')));
  for (const std::string& name : wrong_answers)
    tests.emplace_back([&] { return verifier.wrong_answer(name); });
  tests.emplace_back([&] { return verifier.copy(); });

  std::vector<Verdict> verdicts(tests.size());
  monitor.begin("verifying", count_of(tests));
  parallel_for(count_of(tests), platform::core_count(), [&](int index) {
    try {
      verdicts[index] = {tests[index]()};
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      verdicts[index] = {error.what(), true};
    }
    monitor.advance(1);
  });
  return verdicts;
}

}  // namespace mrlab
