#pragma once

#include <span>
#include <vector>

#include "cluster/device.h"
#include "cluster/spec.h"
#include "kernel/fair_share.h"

namespace mrlab {

// The cluster's processors, disks and links as shared resources, and the ways that work takes through them.
class Hardware {
 public:
  // `resources` must be empty: a device's index is its ResourceId. Disks and links may be shared `in_rounds`.
  Hardware(const ClusterSpec& spec, FairShare& resources, bool in_rounds = false);

  // A processor or a disk takes `factor` times as long as it should.
  void slow_down(DeviceId device, double factor);

  const std::vector<Device>& devices() const { return devices_; }

  // One thread, which can use at most one core.
  static Demand compute(NodeId node, double seconds);
  static Demand use_disk(NodeId node, double bytes);
  // From the disk of `from` into the memory of `to`.
  Demand read(NodeId from, NodeId to, double bytes) const;
  // From the memory of `writer` along a pipeline, onto the disk of each of its nodes.
  Demand write(NodeId writer, std::span<const NodeId> pipeline, double bytes) const;

 private:
  void add_route(NodeId from, NodeId to, Demand& demand) const;

  FairShare& resources_;
  Topology topology_;
  std::vector<Device> devices_;
};

}  // namespace mrlab
