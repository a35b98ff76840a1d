#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "hdfs/layout.h"

// What running a job's code on its data came to. There is no time here: the scheduler adds that.
// docs/recording.md explains every field.
namespace mrlab {

using TaskId = int;
using OperationId = int;
using CallId = int;
using PairId = int;

// `org.apache.hadoop.mapreduce`, or the older `org.apache.hadoop.mapred`.
enum class Api : std::uint8_t { mapreduce, mapred };
constexpr auto enum_names(Api /*tag*/) { return name_list("new", "old"); }

// Only maps and reduces do work on data; the others are the scheduler's.
enum class TaskKind : std::uint8_t { map, reduce, master, setup, cleanup };
constexpr auto enum_names(TaskKind /*tag*/) {
  return name_list("map", "reduce", "master", "setup", "cleanup");
}

struct Split {
  FileId file = 0;
  std::int64_t offset = 0;
  std::int64_t length = 0;
  std::vector<NodeId> hosts;
  std::int64_t serialized_size = 0;
  // For a split that is not one range of one file. The range is then its first, or empty.
  std::string description = {};
  std::vector<BlockId> further_blocks = {};
  bool operator==(const Split&) const = default;
};

// Maps come first, so a map's id is its number and the index of its split.
struct Task {
  TaskKind kind{};
  int number = 0;
  OperationId first_operation = 0;  // its operations are consecutive, in the order they ran
  int operation_count = 0;          // zero if the job failed before the task could finish
  std::string log = {};             // the end of what it printed

  bool has_finished() const { return operation_count > 0; }
  bool operator==(const Task&) const = default;
};

// The name of the file that the task writes, if it writes one.
std::string part_name(Api api, const Task& task);

enum class OperationKind : std::uint8_t {
  map,  // map() over the input that fills one spill; the spill is the next operation
  spill,
  merge_pass,    // merges files so that few enough are left for the last pass
  final_merge,   // writes one partition of a map's output
  memory_merge,  // moves fetched segments to disk, during the shuffle
  disk_merge,    // merges a reducer's files, during the shuffle
  memory_flush,  // moves the remaining fetched segments to disk, after the shuffle
  reduce,        // the last merge pass, and reduce()
};
constexpr auto enum_names(OperationKind /*tag*/) {
  return name_list("map", "spill", "merge_pass", "final_merge", "memory_merge", "disk_merge", "memory_flush",
                   "reduce");
}

enum class SpillCause : std::uint8_t { threshold, no_room, oversized_record, end_of_input };
constexpr auto enum_names(SpillCause /*tag*/) {
  return name_list("threshold", "no_room", "oversized_record", "end_of_input");
}

struct Operation {
  TaskId task = 0;
  OperationKind kind{};
  int number = 0;  // among the task's operations of this kind
  std::optional<int> partition;
  std::optional<SpillCause> cause;
  std::optional<OperationId> merged_by;
  int inputs = 0;  // files or segments merged
  std::int64_t records_in = 0;
  std::int64_t records_out = 0;
  std::int64_t bytes_in = 0;
  std::int64_t bytes_out = 0;
  std::int64_t line_bytes = 0;
  std::int64_t calls = 0;           // of the combiner or the reducer
  std::int64_t counted_values = 0;  // what those calls add to Hadoop's input counter
  std::int64_t spilled_records = 0;
  std::int64_t disk_read = 0;
  std::int64_t disk_written = 0;

  bool ran_combiner() const { return calls > 0 && kind != OperationKind::reduce; }
  bool is_during_shuffle() const {
    return kind == OperationKind::memory_merge || kind == OperationKind::disk_merge;
  }
  bool operator==(const Operation&) const = default;
};

// A partition of a spill that holds records.
struct SpillPart {
  OperationId spill = 0;
  int partition = 0;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
  std::optional<OperationId> merged_by;
  bool operator==(const SpillPart&) const = default;
};

// One map's output for one reducer.
struct Segment {
  TaskId map = 0;
  int partition = 0;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
  std::optional<OperationId> merged_by;
  bool to_disk = false;  // too large for the reducer's memory
  bool operator==(const Segment&) const = default;
};

// In place of segments, work that is estimated has each map's whole output, and each reducer's share of that.
struct MapTotal {
  std::int64_t records = 0;
  std::int64_t bytes = 0;
  bool operator==(const MapTotal&) const = default;
};
struct ReducerShare {
  double from = 0;  // the shares of the reducers before it
  double to = 0;
  bool to_disk = false;

  // The reducers' parts add up to the whole exactly.
  std::int64_t of(std::int64_t whole) const {
    const auto amount = static_cast<double>(whole);
    return static_cast<std::int64_t>(amount * to) - static_cast<std::int64_t>(amount * from);
  }
  bool operator==(const ReducerShare&) const = default;
};

// One of a spill's commonest keys.
struct KeyCount {
  OperationId spill = 0;
  std::string key;
  int partition = 0;
  std::int64_t count = 0;
  bool operator==(const KeyCount&) const = default;
};

// One call of map(), the combiner or reduce().
struct Call {
  OperationId operation = 0;
  std::int64_t position = 0;  // among all the calls of its operation; for map(), calls and pairs
  std::string key;            // for map(), empty where it is the offset
  std::string value;          // the line, or the first few values
  std::int64_t values = 0;    // how many it was given
  std::int64_t counted_values = 0;
  std::int64_t offset = 0;  // of the line in its file; -1 if not known
  std::int64_t length = 0;  // of the line, with its terminator
  // Not a real call: it stands for the task as a whole, when no one record is known to have caused a pair.
  bool is_whole_task = false;
  std::optional<FileId> file = {};  // of the line, where the split spans several
  bool operator==(const Call&) const = default;
};

// A key and value that a call emitted. It stays the same pair through spills, merges and the shuffle,
// until another call uses it.
struct Pair {
  CallId made_by = 0;
  OperationId operation = 0;
  std::int64_t position = 0;
  std::string key;
  std::string value;
  std::int64_t bytes = 0;
  std::optional<int> partition;  // none for job output
  std::optional<std::int32_t> hash_code;
  std::optional<std::int64_t> sorted_position;  // in its spill, before combining
  std::optional<CallId> used_by;
  std::optional<std::int64_t> used_position;  // among that call's values
  bool operator==(const Pair&) const = default;
};

// How often a map emitted a key that was asked for with --follow.
struct FollowedKey {
  TaskId map = 0;
  std::string key;
  std::int64_t emitted = 0;
  bool operator==(const FollowedKey&) const = default;
};

// An attempt of the task that failed.
struct Failure {
  TaskId task = 0;
  std::string cause;
  std::string log;
  bool operator==(const Failure&) const = default;
};

// What a task added to one of the job's own counters or, beyond its operations, to one of Hadoop's.
struct UserCount {
  TaskId task = 0;
  std::string group;
  std::string name;
  std::int64_t amount = 0;
  bool operator==(const UserCount&) const = default;
};

struct JobWork {
  int maps = 0;
  int reduces = 0;
  bool has_every_record = true;
  std::vector<Split> splits;
  std::vector<Task> tasks;
  std::vector<Operation> operations;
  std::vector<SpillPart> spill_parts;
  std::vector<Segment> segments;  // partition by partition
  std::vector<MapTotal> map_totals;
  std::vector<ReducerShare> reducer_shares;
  std::vector<KeyCount> top_keys;
  std::vector<Call> calls;  // task by task, in the order they happened; so are the pairs
  std::vector<Pair> pairs;
  std::vector<FollowedKey> followed_keys;
  std::vector<Failure> failures;  // task by task
  std::vector<UserCount> user_counts;

  // The task whose last attempt failed, and the job with it. Those after it were not run.
  std::optional<TaskId> failed_task() const {
    if (failures.empty() || tasks[failures.back().task].has_finished()) return std::nullopt;
    return failures.back().task;
  }

  TaskId reduce_task(int partition) const { return maps + partition; }
  std::span<const Operation> operations_of(TaskId task) const {
    return std::span(operations).subspan(tasks[task].first_operation, tasks[task].operation_count);
  }
  // For a call of map().
  FileId file_of(const Call& line) const {
    return line.file.value_or(splits[operations[line.operation].task].file);
  }
  int segment_index(TaskId map, int partition) const { return partition * maps + map; }
  // Whether it was scaled up from a sample.
  bool is_estimated() const { return !map_totals.empty(); }
  Segment segment(TaskId map, int partition) const {
    if (!is_estimated()) return segments[segment_index(map, partition)];
    const ReducerShare& share = reducer_shares[partition];
    return {map, partition,    share.of(map_totals[map].records), share.of(map_totals[map].bytes),
            {},  share.to_disk};
  }
  bool operator==(const JobWork&) const = default;
};

}  // namespace mrlab
