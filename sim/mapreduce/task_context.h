#pragma once

#include <atomic>
#include <memory>

#include "base/monitor.h"
#include "mapreduce/attempt_code.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/lineage.h"
#include "mapreduce/spool.h"
#include "mapreduce/task_log.h"

namespace mrlab {

// What the tasks of one job share.
struct JobContext {
  const JobSettings& settings;
  Api api;
  bool combines;
  Monitor& monitor;
  std::shared_ptr<Spool> spool;
  LineageBudget lineage_budget;
  // The total over all maps, held against the limit.
  std::atomic<std::int64_t> spills = 0;
};

// What one attempt leaves behind, besides its data.
struct TaskContext {
  explicit TaskContext(JobContext& context) : job(context), lineage(context.lineage_budget) {}

  const KeyRules& keys() const { return code->keys(); }

  JobContext& job;
  TaskEnvironment environment;
  AttemptCode* code = nullptr;  // while it runs
  TaskLog log;
  TaskLineage lineage;
  std::vector<PartFile> files;
};

}  // namespace mrlab
