#pragma once

#include <cstdint>
#include <vector>

#include "recording/run_index.h"

namespace mrlab {

// How far one press of "next" goes. A step of one grain also belongs to the finer ones.
enum class Grain : std::uint8_t { record, event, phase };
constexpr auto enum_names(Grain /*tag*/) { return name_list("record", "event", "phase"); }

enum class StepKind : std::uint8_t {
  job_submitted,
  attempt_started,  // the subject is the attempt
  call_made,        // the call
  pair_emitted,     // the pair; only map() emits in steps of its own
  buffer_sorted,    // the spill operation
  operation_ended,  // the operation
  output_fetched,   // the transfer
  attempt_ended,    // the attempt
  job_ended,
};

// One thing that happened, small enough for one sentence.
struct Step {
  SimTime at{};
  StepKind kind{};
  Grain grain{};
  int subject = 0;
  AttemptId attempt = 0;  // meaningless for the job's own two steps
};

// In order. A record has no time of its own in a recording, so each gets its share of its operation's span.
std::vector<Step> steps_of(const Recording& run, const RunIndex& index);

}  // namespace mrlab
