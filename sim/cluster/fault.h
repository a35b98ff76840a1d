#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "cluster/topology.h"
#include "kernel/time.h"

namespace mrlab {

enum class FaultKind : std::uint8_t {
  kill,
  revive,
  slow,
  slow_processor,
  slow_disk,
  cut,
  reconnect,
  fail,
  corrupt
};
constexpr auto enum_names(FaultKind /*tag*/) {
  return name_list("kill", "revive", "slow", "slow-processor", "slow-disk", "cut", "reconnect", "fail",
                   "corrupt");
}

// Something that is done to the cluster. docs/faults.md says which fields each kind has.
struct Fault {
  FaultKind kind{};
  std::optional<SimTime> at = {};  // since the run's first job was submitted
  std::optional<SimTime> lasts = {};
  std::optional<NodeId> node = {};
  std::optional<RackId> rack = {};
  int count = 1;  // of random nodes, of a task's attempts, or of a block's replicas
  double factor = 1;
  std::string task = {};  // "map 3", "reduce 0" or "master"
  std::string file = {};
  int block = 0;
  std::string origin = {};  // goes before a complaint: "file:line: " or "--kill: "

  bool is_slowdown() const { return kind >= FaultKind::slow && kind <= FaultKind::slow_disk; }
};

inline constexpr double latest_fault_seconds = 1e6;
inline constexpr double largest_slowdown = 1000;

// The number after `word` in a name such as "node3" or "map 3".
std::optional<int> number_in(std::string_view name, std::string_view word);

// Fails for a node or a rack that the cluster lacks.
void check_fault(const Fault& fault, const Topology& topology);

}  // namespace mrlab
