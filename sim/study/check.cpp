#include "study/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/text.h"
#include "study/documents.h"
#include "study/sandbox.h"
#include "study/variations.h"

namespace mrlab {
namespace {

using namespace causes;

struct Trial : Variation {
  FinishedRun run = {};
};

std::string evidence_of(const Trial& base, const Trial& trial, const AnswerComparison& answers) {
  if (answers.smallest_keys.empty()) {
    const Trial& failed = base.run.last().info.status == Status::succeeded ? trial : base;
    const std::vector<Failure>& failures = failed.run.last().work.failures;
    return fmt::format("Run {}, the job fails{}", failed.name,
                       failures.empty() ? "." : ": " + failures.back().cause.substr(0, 300));
  }
  const KeyDifference& first = answers.smallest_keys.front();
  return fmt::format("The key {} gives {} {}, but {} {}{}. In all, {}.", in_quotes(first.key),
                     values_text(first.values[0]), base.name, values_text(first.values[1]), trial.name,
                     first.stage.empty() ? "" : "; it first differs at the " + first.stage + " stage",
                     counted(answers.differing_keys, "key differs", "keys differ"));
}

class Checker {
 public:
  Checker(const FinishedRun& run, const Workspace& workspace, bool is_foreign, Monitor& monitor)
      : run_(run), workspace_(workspace), is_foreign_(is_foreign), monitor_(monitor) {
    report_.findings = summary_of(run.jobs).findings;
    report_.runs_to_compare.resize(report_.findings.size());
  }

  CheckReport check() {
    const bool is_real = run_.last().info.is_real();
    if (!is_real && run_.last().work.failed_task()) return report_;
    Scenario calm = scenario_to_repeat(RunView(run_));
    calm.faults.clear();
    calm.stands_for = 0;
    const bool is_comparable =
        run_.last().info.status == Status::succeeded && !run_.last().info.is_estimated() && !is_real;
    // In one initializer, g++ 12 would destroy the scenario twice if the repeat threw.
    Trial original{{"the first time", nullptr, calm}};
    original.run = is_comparable ? run_ : repeat(calm, platform::core_count());
    for (Variation& variation : variations_of(calm, JobShape::of(RunView(original.run))))
      trials_.push_back({std::move(variation)});
    run_trials();
    const auto as_given = std::ranges::find(trials_, "with the combiner as it is", &Trial::name);
    Trial again = as_given != trials_.end() ? *as_given : trials_.front();
    again.name = "the second time";
    again.cause = &chance;
    if (judge(original, again) != Agreement::different) {
      for (Trial& trial : std::span(trials_).subspan(1)) judge(trials_.front(), trial);
    }
    return report_;
  }

 private:
  // A repeat has its own progress, and only its end is of interest here.
  FinishedRun repeat(const Scenario& scenario, int threads) {
    Monitor inner(&monitor_);
    return scenario.runs_own_code() ? run_in_sandbox(scenario, workspace_, threads, inner)
                                    : run_here(scenario, workspace_, threads, inner);
  }

  void run_trials() {
    monitor_.begin("repeating", count_of(trials_));
    parallel_for(count_of(trials_), platform::core_count(), [this](int index) {
      trials_[index].run = repeat(trials_[index].scenario, 1);
      monitor_.advance(1);
    });
  }

  bool has(std::string_view id) const { return std::ranges::count(report_.findings, id, &Finding::id) > 0; }

  // The cause that a repeat's own findings give is more exact than one read from what was changed.
  Finding finding_for(const Trial& base, const Trial& trial, const AnswerComparison& answers) const {
    const std::vector<Finding> known = summary_of(base.run.jobs).findings;
    for (const Finding& finding : summary_of(trial.run.jobs).findings) {
      const bool is_new = std::ranges::count(known, finding.id, &Finding::id) == 0;
      if (finding.severity == Severity::error && is_new && finding.id != "task-failed" &&
          finding.id != "numbers-in-text-keys") {
        Finding exact = finding;
        exact.evidence = fmt::format("Run {}: {}", trial.name, finding.evidence);
        return exact;
      }
    }
    const bool is_averaging = trial.cause == &combining && has("averaging-combiner");
    return {std::string(is_averaging ? "averaging-combiner" : trial.cause->id), trial.severity,
            std::string(trial.cause->message), evidence_of(base, trial, answers),
            std::string(trial.cause->fix)};
  }

  // Whether an error that is known already would change the answer in this way.
  bool is_explained(const Trial& trial) const {
    const bool by_order = has(order.id) && trial.cause != &retrying && trial.cause != &chance;
    return by_order || has("cached-writable-references") || has("key-without-hashcode") ||
           (trial.cause == &reducing && (has("streaming-last-key-lost") || has("streaming-wrong-separator")));
  }

  Agreement judge(Trial& base, Trial& trial) {
    const AnswerComparison answers = compare_answers(RunView(base.run), RunView(trial.run));
    report_.repeats.push_back({trial.cause == &chance ? "again" : trial.name, answers.agreement});
    if (answers.agreement != Agreement::different || is_explained(trial)) return answers.agreement;
    const Finding finding = finding_for(base, trial, answers);
    const auto index = static_cast<std::size_t>(
        std::ranges::find(report_.findings, finding.id, &Finding::id) - report_.findings.begin());
    if (index == report_.findings.size()) {
      report_.findings.push_back(finding);
      report_.runs_to_compare.emplace_back();
    }
    if (!report_.runs_to_compare[index]) report_.runs_to_compare[index] = {keep(base), keep(trial)};
    return answers.agreement;
  }

  RunId keep(Trial& trial) {
    if (const auto found = kept_.find(trial.name); found != kept_.end()) return found->second;
    for (Recording& job : trial.run.jobs)
      job.info.name = fmt::format("{}, {}", run_.last().info.name, trial.name);
    if (is_foreign_) mark_as_foreign(workspace_, trial.run.jobs.front().info);
    return kept_[trial.name] = save_run(workspace_, trial.run, monitor_);
  }

  const FinishedRun& run_;
  const Workspace& workspace_;
  bool is_foreign_;
  Monitor& monitor_;
  std::vector<Trial> trials_;
  std::map<std::string, RunId> kept_;
  CheckReport report_;
};

}  // namespace

CheckReport check_run(const FinishedRun& run, const Workspace& workspace, bool is_foreign, Monitor& monitor) {
  return Checker(run, workspace, is_foreign, monitor).check();
}

}  // namespace mrlab
