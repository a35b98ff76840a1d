#pragma once

#include <string>
#include <vector>

#include "mapreduce/merge_plan.h"
#include "mapreduce/sort_buffer.h"
#include "mapreduce/task_context.h"

namespace mrlab {

// A key that was common in a spill, serialized.
struct HeavyKey {
  std::string key;
  int partition;
  std::int64_t count;
};

// A map task's spills, and their merge into its output.
class SpillFiles {
 public:
  explicit SpillFiles(TaskContext& task);

  // Sorts, combines, writes and empties `buffer`, as a new operation, which is returned.
  Operation& spill(SortBuffer& buffer, SpillCause cause);
  // One run for each reducer.
  std::vector<SortedRun> merge();

  std::vector<HeavyKey> take_heavy_keys() { return std::move(heavy_keys_); }

 private:
  void check_limits();
  void note_commonest_keys(const SortBuffer& buffer);
  SortedRun merge_partition(int partition);

  TaskContext& task_;
  const JobSettings& settings_;
  RunWriter writer_;
  std::int64_t empty_run_bytes_;
  int count_ = 0;
  // For each partition, its runs that have records, each with the number of its spill.
  std::vector<std::vector<std::pair<int, MergeSource>>> parts_;
  std::vector<HeavyKey> heavy_keys_;
};

}  // namespace mrlab
