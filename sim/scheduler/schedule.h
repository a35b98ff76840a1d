#pragma once

#include <cstdint>
#include <string>

#include "base/monitor.h"
#include "cluster/spec.h"
#include "hdfs/hdfs.h"
#include "mapreduce/execute.h"
#include "scheduler/timeline.h"

namespace mrlab {

struct ScheduleRequest {
  const ClusterSpec& cluster;
  const JobSettings& settings;
  const JobResult& job;
  std::string output_folder;
  std::uint64_t seed;
};

// Fails when the cluster could never run the job's containers.
void check_job_fits(const ClusterSpec& cluster, const JobSettings& settings);

// Plays a job's work on the simulated cluster, and adds its output files to `hdfs`.
Timeline schedule_job(const ScheduleRequest& request, Hdfs& hdfs, Monitor& monitor);

}  // namespace mrlab
