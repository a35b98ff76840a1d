#include <fmt/core.h>

#include <utility>

#include "analysis/wording.h"
#include "lesson/exercises.h"
#include "simulation/simulation.h"

namespace mrlab {
namespace {

// Only the lesson's own code runs, so this needs no box.
Trial try_scenario(const Scenario& scenario, Monitor& monitor) {
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "mrlab-tune-");
  Monitor inner(&monitor);
  return Trial::recorded(Simulation(scenario).run({folder.path(), folder.path(), 1}, inner), folder.path());
}

// Half the way from the start to the budget earns half the points.
CheckResult judge(const TuneExercise::Check& check, const Trial& before, const Trial& after) {
  const Measure measure = check.budget.measure;
  const double limit = check.budget.at_most.front();
  const double reached = after.measure(measure);
  const std::string figures = fmt::format(
      "{}, and the budget is {}.", capitalized(measure_text(measure, reached)), measure_text(measure, limit));
  if (reached <= limit) return {check.name, check.points, check.points, true, figures};
  const bool is_halfway = before.failure.empty() && reached <= (before.measure(measure) + limit) / 2;
  return {check.name,
          check.points,
          is_halfway ? check.points / 2 : 0,
          false,
          fmt::format("{} {}{}", figures, is_halfway ? "That is over half the way. " : "", check.hint),
          "",
          "over the budget"};
}

}  // namespace

void mark_tuning(const Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks) {
  const TuneExercise& exercise = *marker.lesson().tune;
  Scenario scenario = Variant(marker.lesson(), submission.student).scenario(exercise.scenario);
  const Trial before = try_scenario(scenario, monitor);
  Trial after;
  try {
    apply_settings(submission, exercise.allowed, scenario);
    after = try_scenario(scenario, monitor);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    after.failure = error.what();
  }
  if (before.failure.empty() && after.failure.empty() &&
      !output_difference(before.output, after.output, false, 0).empty())
    after.failure = "with these settings the job gives another answer";
  for (const TuneExercise::Check& check : exercise.checks) {
    CheckResult& result =
        marks.checks.emplace_back(after.failure.empty() ? judge(check, before, after)
                                                        : CheckResult{check.name, check.points, 0, false,
                                                                      capitalized(after.failure) + ".", "",
                                                                      "settings that do not work"});
    if (!result.is_passed) result.recording = std::exchange(after.recording, {});
  }
}

}  // namespace mrlab
