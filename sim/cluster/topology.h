#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.h"

namespace mrlab {

using NodeId = int;
using RackId = int;

// How near two nodes are, nearest first.
enum class Locality : std::uint8_t { node, rack, off_rack };
constexpr auto enum_names(Locality /*tag*/) { return name_list("data-local", "rack-local", "off-rack"); }

// Nodes in racks of near-equal size; each rack holds consecutive nodes.
class Topology {
 public:
  // Uses more racks than asked when one would hold over 40 nodes, and fewer when one would be empty.
  Topology(int nodes, int racks);

  int nodes() const { return nodes_; }
  int racks() const { return racks_; }
  RackId rack_of(NodeId node) const { return node * racks_ / nodes_; }
  // The first node of `rack`; for racks(), one past the last node.
  NodeId first_node(RackId rack) const { return (rack * nodes_ + racks_ - 1) / racks_; }
  Locality locality(NodeId a, NodeId b) const;

 private:
  int nodes_;
  int racks_;
};

std::string node_name(NodeId node);
std::string rack_name(RackId rack);

}  // namespace mrlab
