#pragma once

#include "scheduler/job_state.h"

namespace mrlab {

// Starts a JVM, plays the work of the attempt's task if it has one, commits, and ends the attempt.
void play_attempt(World& world, JobState& job, const Attempt& attempt);

}  // namespace mrlab
