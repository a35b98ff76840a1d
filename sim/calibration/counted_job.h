#pragma once

#include "mapreduce/execute.h"
#include "recording/recording.h"
#include "scenario/scenario.h"

namespace mrlab::calibration {

// A real job as work for the simulated cluster. Its spills and merges are planned from its tasks' counters
// and its settings; none of its times go into it.
class CountedJob {
 public:
  // Fails unless it is a real job that succeeded, with a history.
  explicit CountedJob(const Recording& real);

  // Takes the nodes' memory from `site`, and all other settings from the job.
  Timeline play(const ClusterSpec& cluster, const JobSettings& site, std::uint64_t seed) const;

 private:
  void add_task(TaskKind kind, int number, std::span<const Operation> operations, std::int64_t output_bytes);
  void add_map(int number, const Counts& counts);
  void add_reducers(std::span<const Counts> all);

  JobSettings settings_;
  JobResult result_;
};

}  // namespace mrlab::calibration
