#pragma once

#include "history/real_job.h"
#include "mapreduce/job_settings.h"

namespace mrlab::history {

// Adds the job's attempts, their spans and counters, and its progress. `recording` has its tasks, hosts and
// duration.
void add_timeline(const RealJob& job, const JobSettings& settings, Recording& recording);

}  // namespace mrlab::history
