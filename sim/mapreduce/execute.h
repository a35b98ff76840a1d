#pragma once

#include <string>
#include <vector>

#include "base/monitor.h"
#include "mapreduce/attempt_code.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/work.h"

namespace mrlab {

struct JobRequest {
  StartAttempt start_attempt;
  const JobSettings& settings;
  const Settings& all_settings;
  Api api;
  bool combines;
  std::span<const Split> splits;
  std::vector<std::string> followed_keys;
};

// The real machine's means. None of it changes a result.
struct Host {
  Path scratch_folder;
  Path cache_folder;  // for compiled programs
  int threads = 1;
  std::int64_t spool_memory = std::int64_t{32} << 20;
};

struct JobResult {
  JobWork work;
  std::vector<std::vector<PartFile>> files;  // by task
  std::vector<Remark> remarks = {};          // of each task's last attempt
};

// Fails for a job with too many segments to shuffle.
void check_job_size(int maps, int reduces);

// Runs the job's code on its data: every map, then every reducer. A task that fails is tried again, and if it
// fails for good the result says so.
JobResult execute_job(const JobRequest& request, const Host& host, Monitor& monitor);

}  // namespace mrlab
