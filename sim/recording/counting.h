#pragma once

#include <functional>
#include <vector>

#include "recording/recording.h"

// How each thing that happens in a run adds to Hadoop's counters.
namespace mrlab {

// These count every attempt.
void count_launch(const Attempt& attempt, Counts& counts);
void count_time(const Recording& run, const Attempt& attempt, Counts& counts);
void count_setback(const Attempt& attempt, Counts& counts);

// These are an attempt's own, and count for the job only if it is its task's successful one.
void count_split(const Recording& run, const Attempt& attempt, Counts& counts);
void count_operation(const Recording& run, const Operation& operation, Counts& counts);
void count_processor_time(const Recording& run, const Span& span, Counts& counts);
void count_fetch(const Recording& run, const Transfer& fetch, Counts& counts);
void count_incident(const Incident& incident, Counts& counts);
void count_results(const Recording& run, const Attempt& attempt, Counts& counts);

// What an attempt of a real job reported.
Counts reported_counts(const Recording& run, AttemptId attempt);

// The part of a job's id that tells when its cluster started.
std::string cluster_id(Scheduler scheduler, std::int64_t start_ms);

// The totals of the counters that Hadoop would print for this job.
std::vector<CounterValue> job_counters(const Recording& run);
// The job's own counters, over the tasks that succeeded, or over those for which `includes` holds.
std::vector<UserCounter> user_counters(const Recording& run);
std::vector<UserCounter> user_counters(const JobWork& work, const std::function<bool(TaskId)>& includes);

}  // namespace mrlab
