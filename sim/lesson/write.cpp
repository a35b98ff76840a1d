#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lesson/exercises.h"

namespace mrlab {
namespace {

using Check = WriteExercise::Check;
using Line = std::pair<std::string, std::string>;  // a file's name, and a line of it with its end

constexpr int seconds_to_compile = 120;
constexpr int most_tries_to_shrink = 30;
constexpr std::size_t most_lines_shown = 12;

// One way in which the program went wrong.
struct Miss {
  Files inputs;
  std::string variation;  // its name; empty for the job as it is
  const Cause* cause;
  Trial trial;
  std::string difference;
};

std::vector<Line> lines_of(const Files& files) {
  std::vector<Line> lines;
  for (const auto& [name, bytes] : files) {
    for (std::size_t start = 0; start < bytes.size(); start += lines.back().second.size())
      lines.emplace_back(name,
                         bytes.substr(start, std::min(bytes.find('\n', start), bytes.size()) - start + 1));
  }
  return lines;
}

Files files_of(const std::vector<Line>& lines) {
  Files files;
  for (const auto& [name, line] : lines) files[name] += line;
  return files;
}

std::string shown_input(const Files& inputs) {
  const std::vector<Line> lines = lines_of(inputs);
  std::string text;
  for (std::size_t index = 0; index < std::min(lines.size(), most_lines_shown); ++index) {
    const auto& [name, line] = lines[index];
    if (index == 0 || name != lines[index - 1].first) text += fmt::format("The input file {}:\n", name);
    text += fmt::format("  {}\n", in_quotes(line.substr(0, line.find('\n')), 100));
  }
  return lines.size() > most_lines_shown ? fmt::format("{}  … and {} more lines\n", text,
                                                       with_commas(std::ssize(lines) - most_lines_shown))
                                         : text;
}

std::string evidence_of(const Miss& miss) {
  // What stops it before any job has nothing to do with the input.
  std::string text = miss.trial.measure(Measure::jobs) > 0 ? shown_input(miss.inputs) + miss.difference : "";
  for (const Finding& error : miss.trial.errors)
    text += fmt::format("{}\n{}", printable(error.evidence, 400),
                        error.source_line.empty() ? "" : printable(error.source_line, 200) + "\n");
  if (miss.trial.failure.empty() || miss.trial.printed.empty()) return text;
  std::vector<std::string_view> printed = last_lines(
      miss.trial.printed, miss.trial.measure(Measure::jobs) > 0 ? most_lines_shown : std::string_view::npos);
  printed.resize(std::min(printed.size(), most_lines_shown));
  text += "It printed:\n";
  for (const std::string_view line : printed) text += fmt::format("  {}\n", printable(line, 200));
  return text;
}

class WriteMarker {
 public:
  WriteMarker(Marker& marker, const Submission& submission, Monitor& monitor)
      : marker_(marker),
        lesson_(marker.lesson()),
        exercise_(*lesson_.write),
        submission_(submission),
        monitor_(monitor) {
    start_box();
  }

  CheckResult mark(const Check& check) {
    CheckResult result{check.name, check.points};
    std::optional<Miss> first_miss;
    for (int number = 0; number < check.inputs; ++number) {
      const Files inputs = marker_.inputs_of(check, number, monitor_);
      const std::optional<std::string> expected =
          check.expected.empty() ? reference_output(inputs) : plain_text(lesson_.file(check.expected));
      if (!expected)
        fail("the lesson's solution fails on the input of {}: {}", in_quotes(check.name),
             marker_.reference_run(inputs, {}, references_, monitor_).failure);
      std::optional<Miss> miss = try_all_ways(check, inputs, *expected);
      has_got_unseen_right_ |= !miss && !check.is_public;
      if (!miss && (!check.budget || meets_budget(check, inputs, result))) result.score += 1;
      if (!first_miss) first_miss = std::move(miss);
    }
    result.is_passed = result.score == check.inputs;
    result.score *= check.points / check.inputs;
    const bool was_hopeless = hopeless_.has_value();
    if (first_miss) explain(check, *first_miss, result);
    // What happens in the runs for an explanation must cost no marks.
    if (hopeless_ && !was_hopeless) start_box();
    return result;
  }

  bool has_got_unseen_right() const { return has_got_unseen_right_; }

 private:
  void start_box() {
    require_tools(box_.emplace(marker_.confinement(), monitor_), *submission_.language);
    has_run_ = false;
    hopeless_.reset();
  }

  std::optional<std::string> reference_output(const Files& inputs) {
    const Trial trial = marker_.reference_run(inputs, {}, references_, monitor_);
    return trial.failure.empty() ? std::optional(trial.output) : std::nullopt;
  }

  Trial run(const Scenario& scenario, bool records) {
    if (hopeless_) return *hopeless_;
    Trial trial = box_->run(
        scenario,
        exercise_.seconds + (std::exchange(has_run_, true) || submission_.language == Language::python
                                 ? 0
                                 : seconds_to_compile),
        records);
    if (!trial.is_hopeless) return trial;
    hopeless_ = trial;
    // If the solution cannot run here either, the machine is at fault, and this says so.
    if (has_solution_in(lesson_, *submission_.language))
      marker_.reference_run(marker_.inputs_of(exercise_.checks.front(), 0, monitor_), submission_.language,
                            references_, monitor_);

    return trial;
  }

  std::optional<Miss> attempt(const Files& inputs, const std::string& expected, const Variation& way,
                              bool records = false) {
    last_ = run(way.scenario, records);
    // With other reducers, the lines are spread over other files.
    const bool is_ordered = exercise_.is_ordered && way.cause != &causes::reducing;
    const std::string difference =
        last_.failure.empty() ? output_difference(expected, last_.output, is_ordered, exercise_.tolerance)
                              : "";
    if (last_.failure.empty() && difference.empty()) return std::nullopt;
    return Miss{inputs, way.name, way.cause, last_, difference};
  }

  Variation as_it_is(const Files& inputs) const {
    return {"", nullptr, scenario_for(lesson_, submission_, inputs)};
  }

  std::optional<Miss> try_all_ways(const Check& check, const Files& inputs, const std::string& expected) {
    const Variation plain = as_it_is(inputs);
    if (std::optional<Miss> miss = attempt(inputs, expected, plain); miss || !check.varies) return miss;
    const Trial first = last_;
    for (Variation& way : variations_of(plain.scenario, first.shape)) {
      if (recipe_of(way.scenario) == recipe_of(plain.scenario)) continue;
      if (way.cause == nullptr) way.cause = &causes::combining;
      if (std::optional<Miss> miss = attempt(inputs, expected, way)) return miss;
    }
    last_ = first;
    return std::nullopt;
  }

  bool meets_budget(const Check& check, const Files& inputs, CheckResult& result) {
    const Budget& budget = *check.budget;
    const double limit = budget.times_reference > 0
                             ? budget.times_reference *
                                   marker_.reference_run(inputs, submission_.language, references_, monitor_)
                                       .measure(budget.measure)
                             : budget.at_most[static_cast<std::size_t>(*submission_.language)];
    std::int64_t input_bytes = 0;
    for (const auto& [name, bytes] : inputs) input_bytes += std::ssize(bytes);
    // A main() could work the answer out itself, and run a job that costs nothing.
    const bool is_by_jobs =
        last_.input_bytes >= input_bytes && last_.records_written >= std::ranges::count(last_.output, '\n');
    const bool is_met = is_by_jobs && last_.measure(budget.measure) <= limit;
    if (!result.mistake.empty()) return is_met;
    result.feedback =
        is_by_jobs ? fmt::format("{}, and the budget is {}.",
                                 capitalized(measure_text(budget.measure, last_.measure(budget.measure))),
                                 measure_text(budget.measure, limit))
                   : "The output is right, but jobs must read all of the input and write all of the output.";
    if (is_met) return true;
    result.feedback = check.is_public || marker_.disclosure() != Disclosure::verdict
                          ? fmt::format("{} {}", result.feedback, check.hint)
                          : "Not passed.";
    result.mistake = fmt::format("over the budget for {}", name_of(budget.measure));
    return false;
  }

  // The same miss, on these lines.
  std::optional<Miss> miss_on(const std::vector<Line>& lines, const Miss& known,
                              const std::optional<std::string>& expected_output = {}) {
    const Files inputs = files_of(lines);
    const std::optional<std::string> expected = expected_output ? expected_output : reference_output(inputs);
    if (!expected) return std::nullopt;
    Variation way = as_it_is(inputs);
    if (!known.variation.empty()) {
      const std::vector<Variation> ways = variations_of(way.scenario, run(way.scenario, false).shape);
      const auto same = std::ranges::find(ways, known.variation, &Variation::name);
      if (same == ways.end()) return std::nullopt;
      way = {same->name, known.cause, same->scenario};
    }
    std::optional<Miss> miss = attempt(inputs, *expected, way, true);
    return miss && miss->trial.failure.empty() == known.trial.failure.empty() && !miss->trial.is_hopeless
               ? miss
               : std::nullopt;
  }

  // Leaves out ever smaller stretches of lines, as long as the program still goes wrong.
  Miss shrunk(const Check& check, Miss miss) {
    std::vector<Line> lines = lines_of(miss.inputs);
    int tries = lesson_.is_student_copy ? 0 : most_tries_to_shrink;
    for (std::size_t stretch = (lines.size() + 1) / 2; stretch > 0;
         stretch = std::min(stretch / 2, (lines.size() + 1) / 2)) {
      for (std::size_t start = 0; start < lines.size() && lines.size() > stretch && !hopeless_ && tries > 0;
           --tries) {
        std::vector<Line> rest = lines;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(start),
                   rest.begin() + static_cast<std::ptrdiff_t>(std::min(start + stretch, rest.size())));
        std::optional<Miss> smaller = miss_on(rest, miss);
        if (smaller) std::tie(miss, lines) = std::pair(std::move(*smaller), std::move(rest));
        start += smaller ? 0 : stretch;
      }
    }
    if (!miss.trial.recording.empty() || hopeless_) return miss;
    return miss_on(lines, miss,
                   check.expected.empty() ? std::nullopt
                                          : std::optional(plain_text(lesson_.file(check.expected))))
        .value_or(miss);
  }

  // Whether a wrong output changes with the order of values, or with the combiner.
  const Cause* cause_of(const Miss& miss) {
    for (const Variation& way : variations_of(as_it_is(miss.inputs).scenario, miss.trial.shape)) {
      const Cause* cause = way.cause == nullptr && miss.trial.shape.combines ? &causes::combining : way.cause;
      const bool is_telling = cause == &causes::order || (cause != nullptr && way.cause == nullptr);
      if (!is_telling) continue;
      const Trial other = run(way.scenario, false);
      if (other.failure.empty() &&
          !output_difference(miss.trial.output, other.output, false, exercise_.tolerance).empty())
        return cause;
    }
    return nullptr;
  }

  void explain(const Check& check, Miss miss, CheckResult& result) {
    const Disclosure disclosure = check.is_public ? Disclosure::evidence : marker_.disclosure();
    const auto known = std::ranges::find_if(miss.trial.errors,
                                            [](const Finding& error) { return error.id != "task-failed"; });
    const bool has_failed = !miss.trial.failure.empty();
    if (!has_failed && miss.cause == nullptr && miss.trial.errors.empty()) miss.cause = cause_of(miss);
    std::string diagnosis = check.hint;
    result.mistake = has_failed ? "the job fails" : "the output is wrong";
    if (miss.trial.is_hopeless) result.mistake = "the program cannot run, or passes a limit";
    std::string what = result.mistake;
    if (known != miss.trial.errors.end()) {
      std::tie(result.mistake, diagnosis) = std::pair(known->id, known->message + " " + known->fix);
    } else if (miss.cause != nullptr && !miss.trial.is_hopeless) {
      std::tie(result.mistake, diagnosis) =
          std::pair(std::string(miss.cause->id),
                    fmt::format("{} {} {}", miss.cause->message, miss.cause->fix, check.hint));
    }
    // One small example for each mistake is enough, and shrinking takes many runs.
    const bool is_new = disclosure == Disclosure::evidence && shown_.insert(result.mistake).second;
    if (is_new) miss = shrunk(check, std::move(miss));
    // A cause is the program's own words, and could quote the hidden input.
    if (has_failed && disclosure == Disclosure::evidence) what = printable(miss.trial.failure, 400);
    result.feedback = fmt::format(
        "{}. {}",
        capitalized(miss.variation.empty() ? what : fmt::format("run {}, {}", miss.variation, what)),
        has_failed && known == miss.trial.errors.end() ? "" : diagnosis);
    result.feedback.erase(result.feedback.find_last_not_of(' ') + 1);
    if (disclosure == Disclosure::verdict) result.feedback = "Not passed.";
    if (is_new)
      std::tie(result.evidence, result.recording) = std::pair(evidence_of(miss), miss.trial.recording);
  }

  Marker& marker_;
  const Lesson& lesson_;
  const WriteExercise& exercise_;
  const Submission& submission_;
  Monitor& monitor_;
  std::optional<Box> box_;
  std::map<Language, Box> references_;
  bool has_run_ = false;
  bool has_got_unseen_right_ = false;
  std::optional<Trial> hopeless_;
  Trial last_;
  std::set<std::string> shown_;
};

}  // namespace

void mark_writing(Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks) {
  const std::vector<Check>& checks = marker.lesson().write->checks;
  std::string problem = submission.code_problem;
  try {
    if (problem.empty()) scenario_for(marker.lesson(), submission, {});
  } catch (const Error& error) {
    // If the lesson's own scenario is at fault, this says so.
    Variant(marker.lesson(), "").scenario(marker.lesson().write->scenario);
    problem = capitalized(error.what()) + ".";
  }
  if (!problem.empty()) {
    for (const Check& check : checks)
      marks.checks.push_back(
          {check.name, check.points, 0, false, problem, "",
           submission.code_problem.empty() ? "settings that do not work" : "no code to run"});
    return;
  }
  WriteMarker writing(marker, submission, monitor);
  const std::size_t first = marks.checks.size();
  marks.checks.resize(first + checks.size());
  monitor.begin("checking", std::ssize(checks));
  // A program that had seen a hidden input could show it in a public check's evidence.
  for (const bool is_public : {true, false}) {
    for (std::size_t index = 0; index < checks.size(); ++index) {
      if (checks[index].is_public != is_public) continue;
      marks.checks[first + index] = writing.mark(checks[index]);
      monitor.advance(1);
    }
  }
  if (writing.has_got_unseen_right() || std::ranges::all_of(checks, &Check::is_public)) return;
  // Anyone can print an answer that they have been shown.
  for (CheckResult& result : std::span(marks.checks).subspan(first)) {
    if (result.score > 0)
      result = {
          result.name,
          result.max,
          0,
          false,
          "The output is right, but an example counts only if the program also gets an unseen input right.",
          "",
          "right only on the examples"};
  }
}

}  // namespace mrlab
