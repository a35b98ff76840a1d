#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cluster/device.h"
#include "kernel/time.h"
#include "mapreduce/work.h"

// When and where a job's work happened. docs/recording.md explains every field.
namespace mrlab {

using AttemptId = int;
using SpanId = int;
using TransferId = int;

enum class Phase : std::uint8_t { start, map, spill, merge, shuffle, reduce, commit, manage };
constexpr auto enum_names(Phase /*tag*/) {
  return name_list("start", "map", "spill", "merge", "shuffle", "reduce", "commit", "manage");
}

// A task that a failed job never ran has one attempt that says so, with no spans. Only a real job's can be
// unknown.
enum class Outcome : std::uint8_t { succeeded, failed, never_started, killed, unknown };
constexpr auto enum_names(Outcome /*tag*/) {
  return name_list("succeeded", "failed", "never_started", "killed", "unknown");
}

// Why an attempt was started.
enum class Purpose : std::uint8_t { first, retry, backup };
constexpr auto enum_names(Purpose /*tag*/) { return name_list("first", "retry", "backup"); }

// Why an attempt failed or was killed, if not through the job's own code.
enum class Mishap : std::uint8_t {
  injected,
  missing_block,
  shuffle_stalled,
  timed_out,
  unfetchable,  // it had finished
  result_lost,  // likewise; this one and those below kill
  node_lost,
  master_lost,
  outrun,
  preempted,
  job_ended,
};
constexpr auto enum_names(Mishap /*tag*/) {
  return name_list("injected", "missing_block", "shuffle_stalled", "timed_out", "unfetchable", "result_lost",
                   "node_lost", "master_lost", "outrun", "preempted", "job_ended");
}

// One use of a container or a slot.
struct Attempt {
  TaskKind kind{};
  std::optional<TaskId> task;  // for maps and reduces
  NodeId node = 0;
  int row = 0;  // the lowest that no other attempt on its node had when it started
  int memory_mb = 0;
  std::optional<Locality> locality;  // for maps
  int missed_offers = 0;
  SimTime requested{};
  SimTime start{};
  SimTime end{};
  int number = 0;  // among its task's
  Outcome outcome{};
  std::optional<int> failure = {};  // an index in the work's failures
  Purpose purpose{};
  std::optional<Mishap> mishap = {};
  std::optional<BlockId> missing_block = {};
  std::optional<SimTime> given_up = {};  // when the master wrote it off, if that was after its end

  // Whether it got to its end, even if its result was lost afterwards.
  bool has_finished() const {
    return outcome == Outcome::succeeded || mishap == Mishap::unfetchable || mishap == Mishap::result_lost;
  }
  // Whether it only stands for a task that never ran, or of which a real job's history says nothing.
  bool is_placeholder() const {
    return outcome == Outcome::never_started || (outcome == Outcome::unknown && memory_mb == 0);
  }
  bool operator==(const Attempt&) const = default;
};

// An attempt's spans follow each other without a gap, apart from background ones.
struct Span {
  AttemptId attempt = 0;
  Phase phase{};
  std::optional<OperationId> operation;
  bool in_background = false;
  SimTime start{};
  SimTime end{};
  SimTime processor_time{};
  bool is_cut_short = false;
  // How far its operation had got at the first fault within it. That keeps earlier records in their places.
  std::optional<SimTime> fault_time = {};
  double done_at_fault = 0;
  bool operator==(const Span&) const = default;
};

enum class TransferKind : std::uint8_t { read, fetch, write };
constexpr auto enum_names(TransferKind /*tag*/) { return name_list("read", "fetch", "write"); }

struct Transfer {
  SpanId span = 0;
  TransferKind kind{};
  NodeId source = 0;
  std::vector<NodeId> targets;   // a write's pipeline, else one node
  std::optional<BlockId> block;  // for reads and writes
  std::vector<TaskId> maps;      // for fetches
  std::int64_t bytes = 0;
  SimTime start{};
  SimTime end{};
  bool is_cut_short = false;  // `bytes` is then what had arrived
  // A grouped fetch has this in place of `maps`, and its source is only one of many.
  int grouped_maps = 0;

  bool is_whole_fetch() const { return kind == TransferKind::fetch && !is_cut_short; }
  int map_count() const { return grouped_maps + static_cast<int>(maps.size()); }
  bool operator==(const Transfer&) const = default;
};

enum class IncidentKind : std::uint8_t {
  node_died,
  node_returned,
  node_slowed,
  processor_slowed,
  disk_slowed,
  rack_cut,
  rack_reconnected,
  replica_corrupted,
  node_expired,
  datanode_dead,
  corruption_found,
  read_failed,
  pipeline_broken,
  fetch_failed,
  replica_copied,
  block_missing,
};
constexpr auto enum_names(IncidentKind /*tag*/) {
  return name_list("node_died", "node_returned", "node_slowed", "processor_slowed", "disk_slowed", "rack_cut",
                   "rack_reconnected", "replica_corrupted", "node_expired", "datanode_dead",
                   "corruption_found", "read_failed", "pipeline_broken", "fetch_failed", "replica_copied",
                   "block_missing");
}

// A fault, or something that Hadoop did about one.
struct Incident {
  IncidentKind kind{};
  NodeId node = 0;  // for a rack, its first
  std::optional<BlockId> block = {};
  std::optional<AttemptId> attempt = {};  // that met it
  std::optional<NodeId> source = {};      // of a copy
  double amount = 0;                      // a slowdown, or a number of blocks or of map outputs
  SimTime since{};                        // when the wait or the copy that ends here began
  SimTime at{};
  bool operator==(const Incident&) const = default;
};

// Holds until the device's next load.
struct Load {
  DeviceId device = 0;
  SimTime at{};
  int percent = 0;
  bool operator==(const Load&) const = default;
};

// The job's progress, from 0 to 1, as its tasks have reported it.
struct Progress {
  SimTime at{};
  double map = 0;
  double reduce = 0;
  bool operator==(const Progress&) const = default;
};

// Each list is in order of start.
struct Timeline {
  std::vector<Device> devices;
  std::vector<Attempt> attempts;
  std::vector<Span> spans;
  std::vector<Transfer> transfers;
  std::vector<Load> loads;
  std::vector<Progress> progress;
  std::vector<Incident> incidents;  // in order of `at`
  SimTime end{};
  bool operator==(const Timeline&) const = default;
};

}  // namespace mrlab
