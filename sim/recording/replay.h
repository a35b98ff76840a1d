#pragma once

#include <array>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "recording/health.h"
#include "recording/run_index.h"
#include "recording/steps.h"

namespace mrlab {

using StepId = int;
// The step of something that a failed job never came to.
inline constexpr StepId never = std::numeric_limits<StepId>::max();

// A moment of a run: the last step that has happened, and a time from that step's up to the next one's.
struct Playhead {
  StepId step = 0;
  SimTime time{};
  bool operator==(const Playhead&) const = default;
};

// Answers what a run was like at any moment. It never changes, so there is no difference between getting
// somewhere forwards and backwards.
class Replay {
 public:
  explicit Replay(Recording recording);

  const Recording& run() const { return run_; }
  const JobWork& work() const { return run_.work; }
  const Timeline& timeline() const { return run_.timeline; }
  const RunIndex& index() const { return index_; }
  const Health& health() const { return health_; }

  std::span<const Step> steps() const { return steps_; }
  StepId last_step() const { return count_of(steps_) - 1; }
  std::span<const StepId> steps_of_grain(Grain grain) const {
    return steps_of_grain_[static_cast<int>(grain)];
  }
  std::span<const StepId> steps_of_attempt(AttemptId attempt) const { return steps_of_attempt_[attempt]; }
  // The step of this kind about this subject. Any pair has one: that of the call that made
  // it.
  StepId step_of(StepKind kind, int subject) const {
    const std::vector<StepId>& steps = step_of_[static_cast<int>(kind)];
    return subject < count_of(steps) ? steps[subject] : never;
  }
  // In a grouped run, that of the reducer's batch that most likely had it.
  StepId step_of_fetch(TaskId map, int partition) const;
  // Where the master learns that an attempt has failed, or kills it.
  StepId step_of_setback(AttemptId attempt) const;

  // Both clamp to the run.
  Playhead at_step(StepId step) const;
  Playhead at_time(SimTime time) const;

  // What an attempt has added to the counters is taken back at its setback, and a backup adds nothing until
  // it commits. In a sampled run, an operation under way counts in proportion to the time that it has had.
  Counts counts(Playhead playhead) const;
  Counts counts_of_attempt(AttemptId attempt, Playhead playhead) const;
  // Adds what one step adds.
  void count_step(StepId step, Counts& counts) const;

  Progress progress(SimTime time) const;
  int load_percent(DeviceId device, SimTime time) const;
  // A span still counts at the instant that it ends, so that a step is seen inside its span.
  std::optional<SpanId> span_in_lane(int lane, SimTime time) const;
  std::vector<SpanId> running_spans(SimTime time) const;

  const Attempt& attempt_of(TaskId task) const { return timeline().attempts[index_.attempt_of_task[task]]; }
  const Operation& operation_of(const Call& call) const { return work().operations[call.operation]; }
  // The attempt that stands for the task at this step: the earliest with no setback yet, else the latest.
  AttemptId attempt_at(TaskId task, StepId step) const;
  // Some attempt must have got through the operation.
  const Span& span_of(OperationId operation) const {
    return timeline().spans[*index_.span_of_operation[operation]];
  }

 private:
  void index_steps();
  void settle_accounts(AttemptId id);
  void settle_real_totals(const Counts& counted);
  void count_real_step(StepId id, Counts& counts) const;
  void count_work(StepId step, Counts& counts) const;
  void count_call(CallId id, Counts& counts) const;
  void count_pair(const Pair& pair, Counts& counts) const;
  void count_unfinished(const Span& span, Playhead playhead, Counts& counts) const;
  Counts unstepped_counts(OperationId id) const;

  Recording run_;
  RunIndex index_;
  Health health_;
  std::vector<Step> steps_;
  std::array<std::vector<StepId>, names_of<Grain>.size()> steps_of_grain_;
  std::array<std::vector<StepId>, static_cast<int>(StepKind::job_ended) + 1> step_of_;
  Buckets steps_of_attempt_;
  std::map<StepId, Counts> corrections_;
  std::vector<Counts> checkpoints_;
};

}  // namespace mrlab
