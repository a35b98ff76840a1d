#pragma once

#include <functional>
#include <vector>

#include "recording/recording.h"

// How each thing that happens in a run adds to Hadoop's counters.
namespace mrlab {

void count_launch(const Recording& run, const Attempt& attempt, Counts& counts);
void count_operation(const Recording& run, const Operation& operation, Counts& counts);
void count_processor_time(const Recording& run, const Span& span, Counts& counts);
void count_fetch(const Recording& run, const Transfer& fetch, Counts& counts);
void count_finish(const Recording& run, const Attempt& attempt, Counts& counts);

// The part of a job's id that tells when its cluster started.
std::string cluster_id(Scheduler scheduler, std::int64_t start_ms);

// The totals of the counters that Hadoop would print for this job.
std::vector<CounterValue> job_counters(const Recording& run);
// The job's own counters, over the tasks for which `includes` holds, or all.
std::vector<UserCounter> user_counters(const JobWork& work, const std::function<bool(TaskId)>& includes = {});

}  // namespace mrlab
