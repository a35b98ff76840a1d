#pragma once

#include <span>
#include <vector>

#include "cluster/topology.h"
#include "mapreduce/work.h"

namespace mrlab {

// The maps that have not been placed yet, by where their input lies.
class PendingMaps {
 public:
  struct Choice {
    TaskId map;
    Locality locality;
  };

  // `splits` must outlive this.
  PendingMaps(const Topology& topology, std::span<const Split> splits);

  int count() const { return anywhere_.pending; }
  // How many nodes and racks some pending map would like.
  int places_wanted() const { return places_wanted_; }
  // The lowest-numbered of the maps whose input is nearest to `node`. Some map must be pending.
  Choice best_for(NodeId node);
  void remove(TaskId map);

 private:
  struct Queue {
    std::vector<TaskId> maps;
    std::size_t first = 0;  // those before it have been placed
    int pending = 0;
  };

  TaskId front(Queue& queue) const;
  std::vector<Queue*> queues_of(TaskId map);

  Topology topology_;
  std::span<const Split> splits_;
  std::vector<bool> is_placed_;
  std::vector<Queue> by_node_;
  std::vector<Queue> by_rack_;
  Queue anywhere_;
  int places_wanted_ = 0;
};

}  // namespace mrlab
