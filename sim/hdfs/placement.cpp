#include "hdfs/placement.h"

#include <algorithm>
#include <ranges>

#include "base/numbers.h"

namespace mrlab {
namespace {

// A uniform choice among the allowed nodes of [first, end). A few blind draws spare large clusters the scan.
template <class Allowed>
std::optional<NodeId> choose(NodeId first, NodeId end, Random& random, const Allowed& allowed) {
  for (int draw = 0; draw < 8; ++draw) {
    const NodeId node = first + random.below(end - first);
    if (allowed(node)) return node;
  }
  std::vector<NodeId> candidates;
  for (NodeId node = first; node < end; ++node) {
    if (allowed(node)) candidates.push_back(node);
  }
  if (candidates.empty()) return std::nullopt;
  return random.pick(candidates);
}

int rack_cap(int replicas, int racks) {
  if (racks == 1) return replicas;
  const int cap = (replicas - 1) / racks + 2;
  return cap == replicas ? cap - 1 : cap;
}

}  // namespace

std::vector<NodeId> place_replicas(const Topology& topology, int replication, std::optional<NodeId> writer,
                                   Random& random) {
  std::vector<NodeId> chosen = {writer ? *writer : random.below(topology.nodes())};
  add_replicas(
      topology, std::min(replication, topology.nodes()), [](NodeId /*node*/) { return true; }, random,
      chosen);
  return chosen;
}

void add_replicas(const Topology& topology, int wanted, const std::function<bool(NodeId)>& is_usable,
                  Random& random, std::vector<NodeId>& chosen) {
  const auto in_rack_of = [&](NodeId node) {
    return std::ranges::count(chosen, topology.rack_of(node), [&](NodeId n) { return topology.rack_of(n); });
  };
  const auto is_unused = [&](NodeId node) {
    return is_usable(node) && std::ranges::find(chosen, node) == chosen.end();
  };
  const auto is_within_cap = [&](NodeId node) {
    return is_unused(node) && in_rack_of(node) < rack_cap(wanted, topology.racks());
  };

  while (count_of(chosen) < wanted) {
    std::optional<NodeId> next;
    if (chosen.size() <= 2 && in_rack_of(chosen[0]) == std::ssize(chosen) && topology.racks() > 1) {
      next = choose(0, topology.nodes(), random,
                    [&](NodeId node) { return is_usable(node) && in_rack_of(node) == 0; });
    } else if (chosen.size() == 2) {
      const RackId rack = topology.rack_of(chosen[1]);
      next = choose(topology.first_node(rack), topology.first_node(rack + 1), random, is_unused);
    }
    if (!next) next = choose(0, topology.nodes(), random, is_within_cap);
    // With racks out of use, the cap gives way.
    if (!next && std::ranges::any_of(std::views::iota(0, topology.nodes()), std::not_fn(is_usable)))
      next = choose(0, topology.nodes(), random, is_unused);
    if (!next) break;
    chosen.push_back(*next);
  }
}

Locality best_locality(const Topology& topology, std::span<const NodeId> replicas, NodeId reader) {
  Locality best = Locality::off_rack;
  for (const NodeId replica : replicas) best = std::min(best, topology.locality(replica, reader));
  return best;
}

NodeId nearest_replica(const Topology& topology, std::span<const NodeId> replicas, NodeId reader,
                       Random& random) {
  const Locality best = best_locality(topology, replicas, reader);
  std::vector<NodeId> nearest;
  std::ranges::copy_if(replicas, std::back_inserter(nearest),
                       [&](NodeId replica) { return topology.locality(replica, reader) == best; });
  return random.pick(nearest);
}

}  // namespace mrlab
