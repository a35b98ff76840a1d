#pragma once

#include <vector>

#include "mapreduce/spill_files.h"
#include "mapreduce/task_context.h"

namespace mrlab {

struct MapOutput {
  std::vector<SortedRun> partitions;
  std::vector<HeavyKey> heavy_keys;
};

MapOutput run_map_task(TaskContext& task);

}  // namespace mrlab
