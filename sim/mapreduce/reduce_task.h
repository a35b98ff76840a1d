#pragma once

#include <span>
#include <string>
#include <vector>

#include "mapreduce/sorted_run.h"
#include "mapreduce/task_context.h"

namespace mrlab {

// Merges one run from each map as Hadoop's MergeManager would if they arrived in map order, and reduces
// them. `segments` describes the runs, and is told what became of each.
void run_reduce_task(TaskContext& task, std::span<SortedRun> runs, std::span<Segment> segments,
                     std::vector<std::string> keys_to_sample);

}  // namespace mrlab
