#include "recording/health.h"

#include <algorithm>

namespace mrlab {

using enum IncidentKind;

Health::Health(const Recording& run)
    : changes_(run.info.nodes),
      incidents_of_block_(count_of(run.layout.blocks), run.timeline.incidents, &Incident::block) {
  const Topology topology = run.info.topology();
  for (const Incident& incident : run.timeline.incidents) {
    const bool is_of_rack = incident.kind == rack_cut || incident.kind == rack_reconnected;
    const NodeId end =
        is_of_rack ? topology.first_node(topology.rack_of(incident.node) + 1) : incident.node + 1;
    for (NodeId node = incident.node; node < end; ++node) apply(incident, node);
  }
}

void Health::apply(const Incident& incident, NodeId node) {
  const NodeHealth before = of_node(node, incident.at);
  NodeHealth health = before;
  const IncidentKind kind = incident.kind;
  if (kind == node_died || kind == node_returned) health.is_dead = kind == node_died;
  if (kind == rack_cut || kind == rack_reconnected) health.is_cut_off = kind == rack_cut;
  if (kind == node_slowed || kind == processor_slowed) health.processor_slowdown = incident.amount;
  if (kind == node_slowed || kind == disk_slowed) health.disk_slowdown = incident.amount;
  health.is_expired = (health.is_expired || kind == node_expired) && health.is_silent();
  if (health != before) changes_[node].push_back({incident.at, health});
}

NodeHealth Health::of_node(NodeId node, SimTime time) const {
  const auto after = std::ranges::upper_bound(changes_[node], time, {}, &Change::at);
  return after == changes_[node].begin() ? NodeHealth() : (after - 1)->health;
}

ReplicaHealth Health::of_replica(const Recording& run, BlockId block, NodeId node, SimTime time) const {
  ReplicaHealth health = std::ranges::count(run.layout.blocks[block].replicas, node) > 0
                             ? ReplicaHealth::sound
                             : ReplicaHealth::absent;
  for (const int id : incidents_of_block_[block]) {
    const Incident& incident = run.timeline.incidents[id];
    if (incident.node != node || incident.at > time) continue;
    if (incident.kind == replica_copied) health = ReplicaHealth::copied;
    if (incident.kind == replica_corrupted) health = ReplicaHealth::corrupt;
    if (incident.kind == corruption_found) health = ReplicaHealth::absent;
  }
  return health;
}

}  // namespace mrlab
