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

// A task that a failed job never ran has one attempt that says so, with no spans.
enum class Outcome : std::uint8_t { succeeded, failed, never_started };
constexpr auto enum_names(Outcome /*tag*/) { return name_list("succeeded", "failed", "never_started"); }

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
  bool operator==(const Transfer&) const = default;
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
  SimTime end{};
  bool operator==(const Timeline&) const = default;
};

}  // namespace mrlab
