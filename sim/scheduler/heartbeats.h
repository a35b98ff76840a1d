#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "scheduler/world.h"

namespace mrlab {

// Each node's heartbeat, at its own random offset. A beat that could change nothing is not simulated, so a
// master wakes a node whenever its next beat may matter.
class Heartbeats {
 public:
  Heartbeats(World& world, std::function<void(NodeId)> on_beat)
      : world_(world),
        on_beat_(std::move(on_beat)),
        period_(from_seconds(world.cluster.heartbeat_seconds)),
        is_awake_(world.cluster.nodes) {
    Random random(world.request.seed, "heartbeat");
    for (NodeId node = 0; node < world.cluster.nodes; ++node) {
      offsets_.push_back(from_seconds(world.cluster.heartbeat_seconds * random.fraction()));
    }
  }

  void wake(NodeId node) {
    if (is_awake_[node]) return;
    is_awake_[node] = true;
    world_.events.at(next_tick(world_.now(), period_, offsets_[node]), [this, node] {
      is_awake_[node] = false;
      are_all_awake_ = false;
      if (world_.is_connected(node)) on_beat_(node);
    });
  }

  void wake_all() {
    if (std::exchange(are_all_awake_, true)) return;
    for (NodeId node = 0; node < world_.cluster.nodes; ++node) wake(node);
  }

 private:
  World& world_;
  std::function<void(NodeId)> on_beat_;
  SimTime period_;
  std::vector<SimTime> offsets_;
  std::vector<bool> is_awake_;
  bool are_all_awake_ = false;
};

}  // namespace mrlab
