#pragma once

#include <cstdint>

#include "base/enum_names.h"
#include "cluster/topology.h"

namespace mrlab {

using DeviceId = int;

enum class DeviceKind : std::uint8_t { processor, disk, link_out, link_in, uplink_out, uplink_in };
constexpr auto enum_names(DeviceKind /*tag*/) {
  return name_list("processor", "disk", "link_out", "link_in", "uplink_out", "uplink_in");
}

struct Device {
  DeviceKind kind{};
  int owner = 0;        // a rack for uplinks, else a node
  double capacity = 0;  // cores, or bytes a second
  bool operator==(const Device&) const = default;
};

// Devices are numbered node by node, then rack by rack.
constexpr DeviceId node_device(NodeId node, DeviceKind kind) { return node * 4 + static_cast<int>(kind); }
inline DeviceId rack_device(const Topology& topology, RackId rack, DeviceKind kind) {
  return topology.nodes() * 4 + rack * 2 + (kind == DeviceKind::uplink_in ? 1 : 0);
}

}  // namespace mrlab
