#pragma once

#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/spill_files.h"
#include "mapreduce/task_context.h"

namespace mrlab {

struct MapOutput {
  std::vector<SortedRun> partitions;
  std::vector<HeavyKey> heavy_keys;
  ContentPtr part_file;  // only in a job without reducers
};

MapOutput run_map_task(TaskContext& task, const Hdfs& hdfs, const Split& split);

}  // namespace mrlab
