#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cluster/topology.h"
#include "kernel/random.h"

namespace mrlab {

// HDFS's default policy: the writer (any node, for a client outside the cluster), another rack, a second
// node of that rack, then anywhere within a cap per rack. Never more replicas than nodes.
std::vector<NodeId> place_replicas(const Topology& topology, int replication, std::optional<NodeId> writer,
                                   Random& random);

// Goes on from the nodes already `chosen`, at least one, to as many as `wanted` if enough are usable.
void add_replicas(const Topology& topology, int wanted, const std::function<bool(NodeId)>& is_usable,
                  Random& random, std::vector<NodeId>& chosen);

// The replica that `reader` reads: the nearest, ties at random.
NodeId nearest_replica(const Topology& topology, std::span<const NodeId> replicas, NodeId reader,
                       Random& random);

// How near `reader` is to the nearest of `replicas`.
Locality best_locality(const Topology& topology, std::span<const NodeId> replicas, NodeId reader);

}  // namespace mrlab
