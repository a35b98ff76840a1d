#pragma once

#include <cstdint>
#include <vector>

#include "base/buckets.h"
#include "recording/recording.h"

namespace mrlab {

struct NodeHealth {
  bool is_dead = false;
  bool is_cut_off = false;
  bool is_expired = false;  // the scheduler has written it off
  double processor_slowdown = 1;
  double disk_slowdown = 1;

  bool is_silent() const { return is_dead || is_cut_off; }
  bool is_slow() const { return processor_slowdown > 1 || disk_slowdown > 1; }
  bool operator==(const NodeHealth&) const = default;
};

enum class ReplicaHealth : std::uint8_t { absent, sound, copied, corrupt };

// What a run's incidents had made of its nodes and replicas by any moment.
class Health {
 public:
  struct Change {
    SimTime at;
    NodeHealth health;
  };

  explicit Health(const Recording& run);

  // In order. Before the first, the node is well.
  const std::vector<Change>& changes_of(NodeId node) const { return changes_[node]; }
  NodeHealth of_node(NodeId node, SimTime time) const;
  // `run` is the one that this was made from. A replica that was there from the start, or was written by the
  // job, counts as present at any time.
  ReplicaHealth of_replica(const Recording& run, BlockId block, NodeId node, SimTime time) const;

 private:
  void apply(const Incident& incident, NodeId node);

  std::vector<std::vector<Change>> changes_;
  Buckets incidents_of_block_;
};

}  // namespace mrlab
