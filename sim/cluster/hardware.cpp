#include "cluster/hardware.h"

namespace mrlab {

using enum DeviceKind;

Hardware::Hardware(const ClusterSpec& spec, FairShare& resources, bool in_rounds)
    : resources_(resources), topology_(spec.topology()) {
  constexpr double bytes_per_mbit = 1e6 / 8;
  for (NodeId node = 0; node < topology_.nodes(); ++node) {
    devices_.push_back({processor, node, static_cast<double>(spec.cores)});
    devices_.push_back({disk, node, spec.disk_mb_per_second * (1 << 20)});
    for (const DeviceKind link : {link_out, link_in}) {
      devices_.push_back({link, node, spec.link_mbit_per_second * bytes_per_mbit});
    }
  }
  for (RackId rack = 0; rack < topology_.racks(); ++rack) {
    for (const DeviceKind uplink : {uplink_out, uplink_in}) {
      devices_.push_back({uplink, rack, spec.uplink_mbit_per_second * bytes_per_mbit});
    }
  }
  for (const Device& device : devices_)
    resources.add_resource(device.capacity, in_rounds && device.kind != processor);
}

void Hardware::slow_down(DeviceId device, double factor) {
  resources_.set_capacity(device, devices_[device].capacity / factor,
                          devices_[device].kind == processor ? 1 / factor : unlimited);
}

Demand Hardware::compute(NodeId node, double seconds) {
  return {.path = {node_device(node, processor)}, .amount = seconds, .max_rate = 1};
}

Demand Hardware::use_disk(NodeId node, double bytes) {
  return {.path = {node_device(node, disk)}, .amount = bytes};
}

Demand Hardware::read(NodeId from, NodeId to, double bytes) const {
  Demand demand = use_disk(from, bytes);
  add_route(from, to, demand);
  return demand;
}

Demand Hardware::write(NodeId writer, std::span<const NodeId> pipeline, double bytes) const {
  Demand demand{.path = {}, .amount = bytes};
  NodeId sender = writer;
  for (const NodeId node : pipeline) {
    add_route(sender, node, demand);
    demand.path.push_back(node_device(node, disk));
    sender = node;
  }
  return demand;
}

void Hardware::add_route(NodeId from, NodeId to, Demand& demand) const {
  const Locality locality = topology_.locality(from, to);
  if (locality == Locality::node) return;
  demand.path.push_back(node_device(from, link_out));
  demand.path.push_back(node_device(to, link_in));
  if (locality == Locality::rack) return;
  demand.path.push_back(rack_device(topology_, topology_.rack_of(from), uplink_out));
  demand.path.push_back(rack_device(topology_, topology_.rack_of(to), uplink_in));
}

}  // namespace mrlab
