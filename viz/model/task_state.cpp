#include "viz/model/task_state.h"

#include <algorithm>
#include <string>

namespace mrlab::viz {
namespace {

constexpr int metadata_bytes = 16;

}  // namespace

std::int64_t buffer_fill(const Replay& replay, TaskId map, Playhead playhead) {
  const JobWork& work = replay.work();
  for (OperationId id = work.tasks[map].first_operation;
       const Operation& operation : work.operations_of(map)) {
    const OperationId spill = id++;
    if (operation.kind != OperationKind::spill ||
        replay.step_of(StepKind::operation_ended, spill) <= playhead.step)
      continue;
    if (replay.step_of(StepKind::operation_ended, spill - 1) <= playhead.step) return operation.bytes_in;
    if (!replay.index().span_of_operation[spill - 1]) return 0;
    if (!work.has_every_record) {
      const Span& mapping = replay.span_of(spill - 1);
      const double done =
          ratio((playhead.time - mapping.start).count(), (mapping.end - mapping.start).count());
      return static_cast<std::int64_t>(static_cast<double>(operation.bytes_in) * std::clamp(done, 0.0, 1.0));
    }
    std::int64_t fill = 0;
    for (const PairId pair : replay.index().pairs_of_operation[spill - 1]) {
      if (replay.step_of(StepKind::pair_emitted, pair) > playhead.step) break;
      fill += work.pairs[pair].bytes + metadata_bytes;
    }
    return fill;
  }
  return 0;
}

std::optional<CallId> current_call(const Replay& replay, AttemptId attempt, StepId step) {
  const std::span<const StepId> steps = replay.steps_of_attempt(attempt);
  const auto call_of = [&](StepId id) -> std::optional<CallId> {
    const Step& made = replay.steps()[id];
    if (made.kind == StepKind::pair_emitted) return replay.work().pairs[made.subject].made_by;
    return made.kind == StepKind::call_made ? std::optional(made.subject) : std::nullopt;
  };
  const auto future = std::ranges::upper_bound(steps, step);
  const auto past = std::find_if(std::make_reverse_iterator(future), steps.rend(), call_of);
  if (past != steps.rend()) return call_of(*past);
  const auto coming = std::find_if(future, steps.end(), call_of);
  return coming == steps.end() ? std::nullopt : call_of(*coming);
}

TaskTotals totals_of(const Replay& replay, AttemptId attempt, StepId step) {
  TaskTotals totals;
  const std::span<const StepId> steps = replay.steps_of_attempt(attempt);
  for (const StepId id : steps) {
    if (id > step) break;
    const Step& made = replay.steps()[id];
    if (made.kind == StepKind::output_fetched) {
      totals.maps_fetched += replay.timeline().transfers[made.subject].map_count();
      totals.bytes_fetched += replay.timeline().transfers[made.subject].bytes;
    } else if (made.kind == StepKind::operation_ended || made.kind == StepKind::operation_repeated) {
      const Operation& operation =
          replay.work().operations[made.kind == StepKind::operation_ended
                                       ? made.subject
                                       : *replay.timeline().spans[made.subject].operation];
      if (operation.kind == OperationKind::map) totals.pairs_emitted += operation.records_out;
      if (operation.kind == OperationKind::spill) ++totals.spills;
      if (operation.kind == OperationKind::reduce) totals.lines_written = operation.records_out;
      totals.has_output = &operation == &replay.work().operations_of(operation.task).back();
    }
  }
  return totals;
}

}  // namespace mrlab::viz
