#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "recording/replay.h"

// What one task is doing at a playhead.
namespace mrlab::viz {

// The bytes in a map's sort buffer.
std::int64_t buffer_fill(const Replay& replay, TaskId map, Playhead playhead);

// The attempt's latest call, or its first if it has made none yet.
std::optional<CallId> current_call(const Replay& replay, AttemptId attempt, StepId step);

// A task's totals over the operations and fetches that have ended.
struct TaskTotals {
  std::int64_t pairs_emitted = 0;
  int spills = 0;
  int maps_fetched = 0;
  std::int64_t bytes_fetched = 0;
  std::optional<std::int64_t> lines_written;
  bool has_output = false;
};
TaskTotals totals_of(const Replay& replay, AttemptId attempt, StepId step);

}  // namespace mrlab::viz
