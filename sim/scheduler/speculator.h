#pragma once

#include "scheduler/job_state.h"

namespace mrlab {

// Has the job back up its slowest attempts from now on, as Hadoop's DefaultSpeculator does.
void speculate(World& world, JobState& job);

}  // namespace mrlab
