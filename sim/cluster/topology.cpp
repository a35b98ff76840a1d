#include "cluster/topology.h"

#include <algorithm>

namespace mrlab {
namespace {

constexpr int most_nodes_in_rack = 40;

}  // namespace

Topology::Topology(int nodes, int racks)
    : nodes_(nodes),
      racks_(std::clamp(racks, (nodes + most_nodes_in_rack - 1) / most_nodes_in_rack, nodes)) {}

Locality Topology::locality(NodeId a, NodeId b) const {
  if (a == b) return Locality::node;
  return rack_of(a) == rack_of(b) ? Locality::rack : Locality::off_rack;
}

std::string node_name(NodeId node) { return "node" + std::to_string(node + 1); }

std::string rack_name(RackId rack) { return "rack" + std::to_string(rack + 1); }

}  // namespace mrlab
