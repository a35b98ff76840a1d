#pragma once

#include <string>

#include "recording/replay.h"

// Sentences about a real job. They say what its history or its log says, and what that leaves unknown.
namespace mrlab {

std::string narrate_real(const Replay& replay, const Step& step);
std::string explain_real_placement(const Recording& run, const Attempt& attempt);
// What a real job's span of this phase takes in.
std::string_view meaning_of_real(Phase phase);

// Where the run comes from, and what it therefore lacks.
std::string origin_note(const RunInfo& info);
// "worker7.example.org in /rack2"
std::string host_name(const Recording& run, NodeId node);
// Whether its nodes' real racks are those that the views draw.
bool has_true_racks(const Recording& run);

// A counter of a real job, with what it means.
struct ExplainedCounter {
  std::string label;
  std::int64_t value;
  std::string_view meaning;
};
ExplainedCounter explained(const CounterValue& counter);
ExplainedCounter explained(const UserCounter& counter);

// For a terminal.
std::string describe_real(const Recording& run);

}  // namespace mrlab
