#pragma once

#include <functional>

#include "scheduler/job_state.h"

namespace mrlab {

// Starts a JVM, plays the work of the attempt's task if it has one, commits, and then calls `done`.
void play_attempt(World& world, JobState& job, const Attempt& attempt, std::function<void(AttemptId)> done);

}  // namespace mrlab
