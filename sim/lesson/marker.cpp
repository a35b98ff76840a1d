#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/environment.h"
#include "base/text.h"
#include "base/utf8.h"
#include "kernel/random.h"
#include "lesson/exercises.h"
#include "lesson/typed.h"
#include "study/sweep.h"

namespace mrlab {
namespace {

constexpr int seconds_to_generate = 60;
constexpr int seconds_to_compile = 120;

// It is given a seed, and prints one file or writes several.
Files generate(const Lesson& lesson, const std::vector<std::string>& generator, int seed,
               const Monitor& monitor) {
  std::vector<std::string> command = generator;
  command.front() = lesson.folder / generator.front();
  command.insert(command.begin() + 1, std::to_string(seed));
  if (has_ending(generator.front(), ".py")) command.insert(command.begin(), {"python3", "-B"});
  if (has_ending(generator.front(), ".sh")) command.insert(command.begin(), "bash");
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "mrlab-input-");
  std::string output;
  std::string printed;
  try {
    const int status = ChildProcess({command,
                                     folder.path(),
                                     {{"PYTHONHASHSEED", "0"}, {"PYTHONUTF8", "1"}},
                                     seconds_to_generate,
                                     FileLimits().bytes,
                                     &monitor,
                                     [&](std::string_view bytes) { output += bytes; },
                                     [&](std::string_view bytes) { append_to_log(printed, bytes); }})
                           .finish();
    if (status != 0)
      throw std::runtime_error(
          fmt::format("it ended with status {}: {}", status,
                      printed.substr(printed.size() - std::min<std::size_t>(printed.size(), 300))));
    const Files written = read_folder(folder.path());
    if (written.empty() && output.empty()) throw std::runtime_error("it printed nothing, and wrote no file");
    return written.empty() ? Files{{"input.txt", output}} : written;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    fail("the lesson's generator {} failed: {}", generator.front(), error.what());
  }
}

void mark_predictions(const Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks) {
  const Lesson& lesson = marker.lesson();
  if (lesson.predictions.empty()) return;
  const Variant variant(lesson, submission.student);
  const Sheet sheet = Sheet::parse(submission.text(answers_file));
  for (const std::string& problem : sheet.problems)
    marks.notes.push_back(fmt::format("In {}, {}.", answers_file, problem));
  for (const auto& [name, value] : sheet.lines) {
    const Sheet line{{{name, value}}, {}};
    if (marks.notes.size() < 10 && std::ranges::all_of(lesson.predictions, [&](const Prediction& one) {
          return line.value(one.name).empty();
        }))
      marks.notes.push_back(
          fmt::format("In {}, {} is not the name of a question.", answers_file, in_quotes(name)));
  }
  for (const Prediction& prediction : lesson.predictions) {
    const std::string typed = sheet.value(prediction.name);
    if (typed.empty()) {
      marks.checks.push_back(
          {prediction.name, prediction.points, 0, false, "Not answered.", "", "no answer"});
    } else if (prediction.answer.empty()) {
      marks.checks.push_back(
          {prediction.name, prediction.points, 0, false,
           fmt::format("Your answer, {}, is marked when you hand it in.", in_quotes(typed))});
    } else {
      marks.checks.push_back(AnswerKey::of(prediction, variant, monitor)
                                 .mark(prediction, variant, typed,
                                       prediction.points > 0 ? marker.disclosure() : Disclosure::evidence));
    }
    marks.checks.back().is_withheld = prediction.answer.empty();
  }
}

}  // namespace

std::string CheckResult::score_text() const {
  if (is_withheld) return "marked later";
  return max == 0 ? "practice" : fmt::format("{} of {}", points_text(score), points_text(max));
}

double Marks::score() const {
  double total = 0;
  for (const CheckResult& check : checks) total += check.score;
  return std::round(total * 100) / 100;
}

double Marks::max() const {
  double total = 0;
  for (const CheckResult& check : checks) total += check.is_withheld ? 0 : check.max;
  return std::round(total * 100) / 100;
}

std::string points_text(double points) { return fmt::format("{}", std::round(points * 100) / 100); }

std::string measure_text(Measure measure, double value) {
  static constexpr auto nouns = name_list("", "shuffled byte", "", "job", "map", "spill", "remote map");
  if (measure == Measure::seconds) return fmt::format("{:.1f} simulated seconds", value);
  if (measure == Measure::skew) return fmt::format("a skew of {:.2f}", value);
  return counted(static_cast<std::int64_t>(value), nouns[static_cast<std::size_t>(measure)]);
}

void apply_settings(const Submission& submission, const std::vector<std::string>& allowed,
                    Scenario& scenario) {
  const Sheet sheet = Sheet::parse(submission.text(settings_file));
  if (!sheet.problems.empty()) fail("in {}, {}", settings_file, sheet.problems.front());
  for (const auto& [key, value] : sheet.lines) {
    const auto known = std::ranges::find_if(
        allowed,
        [line = Sheet{{{key, value}}, {}}](const std::string& name) { return !line.value(name).empty(); });
    if (known == allowed.end())
      fail("{} is not among the settings that you may change; the nearest is {}", in_quotes(key),
           nearest_name(key, std::vector<std::string_view>(allowed.begin(), allowed.end())));
    if (*known != "partitioner") apply_setting(*known, value, scenario);
    if (*known == "partitioner" && scenario.streaming) scenario.streaming->partitioner = value;
  }
  if (scenario.streaming) scenario.streaming->check();
}

Files work_in(const Lesson& lesson, const std::string& folder, std::optional<Language> language) {
  Files files = within(lesson.files, folder);
  std::erase_if(files, [](const auto& file) { return file.first.find('/') != std::string::npos; });
  if (language) add_within(files, "", within(lesson.files, fmt::format("{}/{}", folder, name_of(*language))));
  return files;
}

bool has_solution_in(const Lesson& lesson, Language language) {
  return !within(lesson.files, fmt::format("solution/{}", name_of(language))).empty();
}

void require_tools(Box& box, Language language) {
  const std::array<std::string, names_of<Language>.size()> tools = {"python3", "java",
                                                                    variable_or("CXX", "c++")};
  box.require(tools[static_cast<std::size_t>(language)]);
}

Scenario scenario_for(const Lesson& lesson, const Submission& submission, const Files& inputs) {
  const WriteExercise& exercise = *lesson.write;
  // All students get the same cluster, so that their budgets can be compared.
  Scenario scenario = Variant(lesson, "").scenario(exercise.scenario);
  scenario.name = lesson.name;
  scenario.title = lesson.title;
  scenario.inputs.clear();
  for (const auto& [name, bytes] : inputs) scenario.inputs.push_back(Input::text(name, bytes));
  const auto& [first_name, first_bytes] = *submission.code.begin();
  const bool is_source = submission.language == Language::java && !first_name.ends_with(".jar");
  if (submission.language == Language::cpp) {
    scenario.use_source(first_name, first_bytes);
  } else {
    for (const auto& [name, bytes] : submission.code)
      scenario.side_files.push_back(Input::text((is_source ? "src/" : "") + name, bytes));
  }
  if (submission.language == Language::java) scenario.use_java({is_source ? "src" : first_name});
  if (submission.language == Language::python)
    scenario.use_streaming({"python3 mapper.py",
                            submission.code.contains("combiner.py") ? "python3 combiner.py" : "",
                            "python3 reducer.py",
                            "",
                            {}});
  if (!exercise.allowed.empty()) apply_settings(submission, exercise.allowed, scenario);
  // Code that fails once would fail four times.
  for (const char* definition :
       {"mapreduce.map.maxattempts=1", "mapreduce.reduce.maxattempts=1", "mrlab.task.output.limit=32m"})
    scenario.configuration.set(definition);
  scenario.configuration.set("mrlab.task.hang.seconds", std::to_string(std::max(exercise.seconds / 3, 1)));
  return scenario;
}

Files Marker::inputs_of(const WriteExercise::Check& check, int number, const Monitor& monitor) {
  if (check.generator.empty())
    return lesson_.files.contains(check.input)
               ? Files{{Path(check.input).filename(), lesson_.file(check.input)}}
               : within(lesson_.files, check.input);
  const std::scoped_lock lock(mutex_);
  const std::pair key(check.name, number);
  if (!inputs_.contains(key))
    inputs_[key] = generate(lesson_, check.generator,
                            Random(lesson_.seed + number, check.name).below(1'000'000'000), monitor);
  return inputs_[key];
}

Trial Marker::reference_run(const Files& inputs, std::optional<Language> language,
                            std::map<Language, Box>& boxes, const Monitor& monitor) {
  // Without a wish, the one that starts fastest.
  for (const Language other : {Language::python, Language::java, Language::cpp}) {
    if (!language || !has_solution_in(lesson_, *language)) language = other;
  }
  if (!has_solution_in(lesson_, *language))
    fail("the lesson has no reference solution; put one in solution/python, solution/java or solution/cpp");
  const std::pair key(*language, inputs);
  if (const std::scoped_lock lock(mutex_); reference_runs_.contains(key)) return reference_runs_[key];
  Lesson in_one_language = lesson_;
  in_one_language.write->languages = {*language};
  const Submission solution = Submission::of(in_one_language, work_in(lesson_, "solution", language), "");
  if (!solution.code_problem.empty())
    fail("the lesson's solution/{} cannot run. {}", name_of(*language), solution.code_problem);
  const auto [box, is_new] = boxes.try_emplace(*language, confinement_, monitor);
  if (is_new) require_tools(box->second, *language);
  const Trial trial =
      box->second.run(scenario_for(lesson_, solution, inputs), lesson_.write->seconds + seconds_to_compile);
  if (trial.is_hopeless)
    fail("the lesson's solution/{} cannot run: {}. {}", name_of(*language), trial.failure,
         trial.printed.substr(0, 300));
  const std::scoped_lock lock(mutex_);
  return reference_runs_[key] = trial;
}

Marks Marker::mark(const Submission& submission, Monitor& monitor) {
  Marks marks{{}, submission.notes};
  mark_predictions(*this, submission, monitor, marks);
  if (lesson_.operate) mark_operating(*this, submission, monitor, marks);
  if (lesson_.tune) mark_tuning(*this, submission, monitor, marks);
  if (lesson_.write) mark_writing(*this, submission, monitor, marks);
  return marks;
}

}  // namespace mrlab
