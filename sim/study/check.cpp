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

namespace mrlab {
namespace {

constexpr int most_maps_to_multiply = 300;

struct Cause {
  std::string_view id;
  std::string_view message;
  std::string_view fix;
};
constexpr Cause chance = {
    "not-repeatable",
    "The job gives another answer when it is simply run again. A retried or speculative task would too.",
    "Seed random numbers from the input or the task's number, and keep the clock and outside files out of "
    "the answer."};
constexpr Cause order = {"depends-on-value-order",
                         "The answer depends on the order of a key's values, which Hadoop does not promise.",
                         "Sort the values in the reducer, break ties by a rule, or put what they should be "
                         "sorted by into the key."};
constexpr Cause combining = {
    "combiner-changes-answer",
    "The answer depends on how often the combiner runs. Hadoop may run it never, once or many times.",
    "A combiner must write what it could be given again, and leave the reducer's result the same. If it "
    "cannot, remove it."};
constexpr Cause splitting = {
    "depends-on-splits",
    "The answer depends on where the input is cut into splits, which changes with the block size.",
    "Treat each record alone. A map's first line need not be its file's, and what it holds in fields covers "
    "only its own split."};
constexpr Cause reducing = {
    "depends-on-reducer-count",
    "The answer depends on the number of reducers, since each sees only its own keys.",
    "If it needs one reducer, say so: job.setNumReduceTasks(1), or -numReduceTasks 1."};
constexpr Cause retrying = {
    "retry-changes-answer", "The answer changes when a task is tried again, as any task may be.",
    "Write only through the job's output, which Hadoop commits once, and not to files of your own."};

struct Trial {
  std::string name;
  const Cause* cause;
  Scenario scenario;
  Severity severity = Severity::error;
  FinishedRun run = {};
};

Scenario changed(Scenario scenario, std::initializer_list<std::string> definitions) {
  for (const std::string& definition : definitions) scenario.configuration.set(definition);
  return scenario;
}

Scenario with_other_splits(const Scenario& base, const JobWork& work) {
  const std::int64_t largest =
      work.splits.empty() ? 1 : std::ranges::max(work.splits, {}, &Split::length).length;
  if (work.maps > most_maps_to_multiply)
    return changed(base, {fmt::format("mapreduce.input.fileinputformat.split.minsize={}", 3 * largest)});
  std::int64_t bytes = 0;
  for (const Split& split : work.splits) bytes += split.length;
  // Later jobs of a chain get the same size, so it must not be tiny beside the input.
  const std::int64_t size = std::max({largest / 3, bytes / 1000, std::int64_t{1}});
  // The first is for the new API, and the second for the old. A job without input makes its data from the
  // second.
  return changed(base,
                 {fmt::format("mapreduce.input.fileinputformat.split.maxsize={}", size),
                  fmt::format("mapreduce.job.maps={}", bytes == 0 ? work.maps : divide_up(bytes, size))});
}

// Several spills, whose merge runs the combiner again.
Scenario with_repeated_combining(const Scenario& base, const JobWork& work) {
  std::vector<std::int64_t> held(work.maps + 1);
  for (const Operation& operation : work.operations) {
    if (operation.kind == OperationKind::map)
      held[operation.task] += operation.bytes_out + 16 * operation.records_out;
  }
  const std::int64_t buffer = std::clamp<std::int64_t>(
      std::ranges::max(held) / 3, 96, JobSettings::from(base.configuration).sort_buffer_size + 96);
  return changed(base,
                 {fmt::format("mapreduce.task.io.sort.mb={}b", buffer), "mapreduce.map.combine.minspills=2"});
}

// The first is what the others are held against. Causes that would also show in later trials come earlier.
std::vector<Trial> trials_for(const Scenario& as_given, const FinishedRun& run) {
  const JobWork& work = run.jobs.front().work;
  const bool combines =
      std::ranges::any_of(run.jobs, [](const Recording& job) { return job.info.uses_combiner; });
  const bool reduces =
      std::ranges::any_of(run.jobs, [](const Recording& job) { return job.info.reduces > 0; });
  Scenario base = as_given;
  base.use_combiner = false;
  std::vector<Trial> trials = {{combines ? "without the combiner" : "as it is", nullptr, base}};
  if (reduces)
    trials.push_back(
        {"with values in another order", &order, changed(base, {"mrlab.check.reverse.values=true"})});
  if (combines) {
    trials.push_back({"with the combiner as it is", &combining, as_given});
    trials.push_back(
        {"with the combiner run several times", &combining, with_repeated_combining(as_given, work)});
  }
  trials.push_back({"with other splits", &splitting, with_other_splits(base, work)});
  const bool has_chosen = base.configuration.values().contains("mapreduce.job.reduces");
  const int given = JobSettings::from(base.configuration).reduces;
  if (reduces && (!has_chosen || given > 1)) {
    const int other = given == 1 ? 3 : 1;
    trials.push_back({"with " + counted(other, "reducer"), &reducing,
                      changed(base, {fmt::format("mapreduce.job.reduces={}", other)}),
                      has_chosen ? Severity::advice : Severity::error});
  }
  trials.push_back({"with a retried task", &retrying,
                    changed(base, {"mrlab.check.retry=true", "mapreduce.map.maxattempts=2",
                                   "mapreduce.reduce.maxattempts=2"})});
  return trials;
}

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
    if (run_.last().work.failed_task()) return report_;
    Scenario calm = scenario_to_repeat(RunView(run_));
    calm.faults.clear();
    calm.stands_for = 0;
    const bool is_comparable =
        run_.last().info.status == Status::succeeded && !run_.last().info.is_estimated();
    Trial original{"the first time", nullptr, calm, Severity::error,
                   is_comparable ? run_ : repeat(calm, platform::core_count())};
    trials_ = trials_for(calm, original.run);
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
