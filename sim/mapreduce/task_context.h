#pragma once

#include <atomic>
#include <memory>

#include "base/monitor.h"
#include "mapreduce/job_code.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/lineage.h"
#include "mapreduce/spool.h"
#include "mapreduce/task_log.h"

namespace mrlab {

// What the tasks of one job share.
struct JobContext {
  const JobCode& code;
  KeyRules keys;
  const JobSettings& settings;
  Api api;
  bool combines;
  Monitor& monitor;
  std::shared_ptr<Spool> spool;
  LineageBudget lineage_budget;
  // Totals over all maps, held against the limits.
  std::atomic<std::int64_t> spills = 0;
  std::atomic<std::int64_t> blocks_read = 0;
};

// What one attempt leaves behind, besides its data.
struct TaskContext {
  explicit TaskContext(JobContext& context)
      : job(context), lineage(context.lineage_budget, context.code.map_output_types(), context.keys) {}

  JobContext& job;
  TaskEnvironment environment;
  TaskLog log;
  TaskLineage lineage;
};

}  // namespace mrlab
