#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/finding.h"
#include "cluster/spec.h"
#include "hdfs/layout.h"
#include "mapreduce/work.h"
#include "recording/counters.h"
#include "scheduler/timeline.h"

// All that is known of a run afterwards. docs/recording.md explains every field.
namespace mrlab {

enum class Status : std::uint8_t { succeeded, failed, unfinished };
constexpr auto enum_names(Status /*tag*/) { return name_list("succeeded", "failed", "unfinished"); }

// All but the first are real jobs: run on a cluster by mrlab, or imported. They have no operations or
// transfers.
enum class Origin : std::uint8_t { simulation, hadoop, history, console_log };
constexpr auto enum_names(Origin /*tag*/) {
  return name_list("simulation", "hadoop", "history", "console_log");
}

struct RunInfo {
  std::string name;
  std::int64_t created_ms = 0;  // since 1970; the only value that differs between repeats
  Status status{};
  SimTime duration{};
  std::string title;
  std::string description;
  std::int64_t seed = 0;
  std::string recipe;

  std::string job;
  std::string map_source;
  std::string combine_source;
  std::string reduce_source;
  Api api{};
  bool has_combiner = false;   // whether the job has one, and
  bool uses_combiner = false;  // whether it was switched on
  int maps = 0;
  int reduces = 0;
  bool has_every_record = true;
  std::int64_t sort_buffer_size = 0;
  std::int64_t spill_threshold = 0;
  int sort_factor = 0;
  std::int64_t shuffle_merge_threshold = 0;

  std::string cluster;
  Scheduler scheduler{};
  int nodes = 1;
  int racks = 1;
  int node_memory_mb = 0;
  int min_allocation_mb = 1;
  int map_slots = 0;
  int reduce_slots = 0;

  std::optional<AttemptId> fatal_attempt = {};  // the one that failed the job
  std::int64_t sample_bytes = 0;                // zero unless the job was scaled up from a sample,
  std::int64_t full_bytes = 0;                  // to this
  bool is_grouped = false;
  std::string parent = {};  // the run that this is a what-if of,
  SimTime branched{};       // from this time on

  std::string note = {};  // the user's own

  Origin origin{};
  std::string job_id = {};       // of a real job, and
  std::string diagnostics = {};  // what Hadoop said of its end

  bool is_real() const { return origin != Origin::simulation; }
  bool is_imported() const { return origin == Origin::history || origin == Origin::console_log; }
  bool is_estimated() const { return full_bytes > 0; }
  Topology topology() const { return {nodes, racks}; }
  bool operator==(const RunInfo&) const = default;
};

struct CounterValue {
  Counter counter{};
  std::int64_t value = 0;
  bool operator==(const CounterValue&) const = default;
};

// One of the job's own.
struct UserCounter {
  std::string group;
  std::string name;
  std::int64_t value = 0;
  bool operator==(const UserCounter&) const = default;
};

enum class FileRole : std::uint8_t { input, side_file, intermediate, output };
constexpr auto enum_names(FileRole /*tag*/) {
  return name_list("input", "side_file", "intermediate", "output");
}

// What the job had to do with the HDFS file of the same id.
struct FileUse {
  FileRole role{};
  std::string name;          // within the job's input or output folder
  std::string content_hash;  // its name in the content store; empty until the run is saved
  bool operator==(const FileUse&) const = default;
};

// The machine that the node of the same id stands for.
struct RealHost {
  std::string name;
  std::string rack;  // empty if not known
  bool operator==(const RealHost&) const = default;
};

struct RealSetting {
  std::string name;
  std::string value;
  bool operator==(const RealSetting&) const = default;
};

struct AttemptCounter {
  AttemptId attempt = 0;
  Counter counter{};
  std::int64_t value = 0;
  bool operator==(const AttemptCounter&) const = default;
};

// What only a real job has.
struct RealFacts {
  std::vector<RealHost> hosts;
  std::vector<RealSetting> settings;
  std::vector<AttemptCounter> attempt_counters;  // attempt by attempt
  bool operator==(const RealFacts&) const = default;
};

// What a list of runs needs.
struct RunSummary {
  RunInfo info;
  std::vector<CounterValue> counters;      // those that Hadoop would print, in Hadoop 3's order
  std::vector<UserCounter> user_counters;  // by group and name
  std::vector<Finding> findings = {};
  bool operator==(const RunSummary&) const = default;

  // Adds the time, the counters and the findings of the next job of a chain, and takes its status.
  void add(const RunSummary& next);
};

// One job of a run.
struct Recording : RunSummary {
  Layout layout;
  std::vector<FileUse> file_uses;
  JobWork work;
  Timeline timeline;
  RealFacts real;
  bool operator==(const Recording&) const = default;
};

RunSummary summary_of(const std::vector<Recording>& jobs);

// The task that failed the job, if one did.
inline std::optional<TaskId> failed_task(const Recording& run) {
  return run.info.fatal_attempt ? run.timeline.attempts[*run.info.fatal_attempt].task : std::nullopt;
}

// "map 3", "reduce 0"
inline std::string task_name(const Recording& run, TaskId id) {
  const Task& task = run.work.tasks[id];
  return std::string(name_of(task.kind)) + " " + std::to_string(task.number);
}

// Its task's name, or what else it is for.
inline std::string attempt_name(const Recording& run, const Attempt& attempt) {
  if (attempt.task) return task_name(run, *attempt.task);
  return attempt.kind == TaskKind::master ? "application master"
                                          : "job " + std::string(name_of(attempt.kind));
}

}  // namespace mrlab
