#pragma once

#include <string>

#include "recording/replay.h"

// Plain sentences about a run, made from its recording alone. Users' text in them is printable.
namespace mrlab {

// What happened at this step, and why.
std::string narrate(const Replay& replay, StepId step);

// Why the attempt runs where it does.
std::string explain_placement(const Replay& replay, AttemptId id);
// Which replicas a map read, or where a reducer's output went. Empty for other attempts.
std::string explain_replicas(const Replay& replay, AttemptId id);

// "spill 2", "merge pass 0"
std::string operation_name(const Operation& operation);
// "file01.txt block 3"
std::string block_name(const Recording& run, BlockId id);
// "file01.txt, bytes 0–21"
std::string split_name(const Recording& run, TaskId map);
std::string part_file_name(const Replay& replay, TaskId task);

}  // namespace mrlab
