#pragma once

#include <string>
#include <vector>

#include "cluster/fault.h"
#include "recording/replay.h"

namespace mrlab::viz {

// Something that could be done to a node. Its fault has no time yet.
struct WhatIf {
  std::string label;
  Fault fault;
};

// Those that make sense for the node as it is at `time`.
std::vector<WhatIf> what_ifs(const Replay& replay, NodeId node, SimTime time);

// "dead", "5× slower"; empty for a node that is well.
std::string describe(const NodeHealth& health);

}  // namespace mrlab::viz
