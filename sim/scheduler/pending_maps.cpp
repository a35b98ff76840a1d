#include "scheduler/pending_maps.h"

#include <algorithm>

#include "base/numbers.h"

namespace mrlab {

PendingMaps::PendingMaps(const Topology& topology, std::span<const Split> splits)
    : topology_(topology),
      splits_(splits),
      is_placed_(splits.size()),
      by_node_(topology.nodes()),
      by_rack_(topology.racks()) {
  for (TaskId map = 0; map < count_of(splits); ++map) {
    for (Queue* queue : queues_of(map)) {
      queue->maps.push_back(map);
      if (queue->pending++ == 0 && queue != &anywhere_) ++places_wanted_;
    }
  }
}

PendingMaps::Choice PendingMaps::best_for(NodeId node) {
  if (by_node_[node].pending > 0) return {front(by_node_[node]), Locality::node};
  Queue& rack = by_rack_[topology_.rack_of(node)];
  return rack.pending > 0 ? Choice{front(rack), Locality::rack}
                          : Choice{front(anywhere_), Locality::off_rack};
}

void PendingMaps::remove(TaskId map) {
  is_placed_[map] = true;
  for (Queue* queue : queues_of(map)) {
    if (--queue->pending == 0 && queue != &anywhere_) --places_wanted_;
  }
}

TaskId PendingMaps::front(Queue& queue) const {
  while (is_placed_[queue.maps[queue.first]]) ++queue.first;
  return queue.maps[queue.first];
}

std::vector<PendingMaps::Queue*> PendingMaps::queues_of(TaskId map) {
  std::vector<Queue*> queues = {&anywhere_};
  for (const NodeId host : splits_[map].hosts) {
    queues.push_back(&by_node_[host]);
    Queue* rack = &by_rack_[topology_.rack_of(host)];
    if (std::ranges::find(queues, rack) == queues.end()) queues.push_back(rack);
  }
  return queues;
}

}  // namespace mrlab
