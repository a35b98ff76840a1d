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
  attempt_started,     // the subject is the attempt
  call_made,           // the call
  pair_emitted,        // the pair; only map() emits in steps of its own
  buffer_sorted,       // the spill operation
  operation_ended,     // the operation
  output_fetched,      // the transfer
  attempt_ended,       // the attempt
  operation_repeated,  // the span, of an operation that another attempt has already done
  attempt_given_up,    // the attempt, which had ended earlier
  incident,            // the incident
  phase_ended,         // the span, in a real job
  progress_logged,     // the progress, in a job that is known from its console log
  job_ended,
};

// One thing that happened, small enough for one sentence.
struct Step {
  SimTime at{};
  StepKind kind{};
  Grain grain{};
  int subject = 0;
  AttemptId attempt = 0;  // meaningless for the job's own two steps, and for an incident without one
};

// The attempt that the step belongs to, if any.
std::optional<AttemptId> attempt_of(const Recording& run, const Step& step);

// In order. Each call and pair is a step only once, of the first attempt that got to it. A record has no
// time of its own in a recording, so each gets its share of its operation's span.
std::vector<Step> steps_of(const Recording& run, const RunIndex& index);

}  // namespace mrlab
