#pragma once

#include "mapreduce/sorted_run.h"
#include "mapreduce/task_context.h"

// Runs the job's code over sorted records, and adds its calls to the task's last operation and to its
// lineage.
namespace mrlab {

void run_combiner(TaskContext& task, RecordStream& records, int partition, RunWriter& output);
void run_reducer(TaskContext& task, RecordStream& records);

}  // namespace mrlab
