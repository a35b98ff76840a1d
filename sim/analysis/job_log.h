#pragma once

#include <span>
#include <string>

#include "recording/recording.h"

namespace mrlab {

// What Hadoop's client would have printed for the run, in the manner of its cluster's generation. Times are
// simulated, counted from when the run was made.
std::string job_log(std::span<const Recording> jobs);
// The last job's part of it.
std::string last_job_log(std::span<const Recording> jobs);

}  // namespace mrlab
