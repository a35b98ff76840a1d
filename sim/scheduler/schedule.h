#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "base/monitor.h"
#include "cluster/fault.h"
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
  std::span<const Fault> faults = {};
  SimTime submitted{};  // on the faults' clock
  bool is_grouped = false;
};

struct Schedule {
  Timeline timeline;
  bool has_succeeded = false;
  std::optional<AttemptId> fatal_attempt;  // none if it failed for want of nodes
  // Where the sound replicas lie in the end, of the blocks that have lost or gained one.
  std::map<BlockId, std::vector<NodeId>> moved_replicas;
};

// Fails when the cluster could never run the job's containers.
void check_job_fits(const ClusterSpec& cluster, const JobSettings& settings);

// Whether the job's shuffle is to be played in groups of transfers. Fails if it must be, but may not.
bool needs_grouping(const JobWork& work, const JobSettings& settings);

// Plays a job's work on the simulated cluster, and adds its output files to `hdfs`.
Schedule schedule_job(const ScheduleRequest& request, Hdfs& hdfs, Monitor& monitor);

}  // namespace mrlab
