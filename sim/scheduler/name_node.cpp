#include "scheduler/name_node.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "hdfs/placement.h"

namespace mrlab {
namespace {

constexpr SimTime copy_interval = from_seconds(3);
constexpr int copies_per_live_node = 2;
constexpr int streams_per_source = 2;
constexpr int urgent_streams_per_source = 4;

}  // namespace

NameNode::NameNode(World& world)
    : world_(world),
      random_(world.request.seed, "repair"),
      is_dead_(world.cluster.nodes),
      streams_(world.cluster.nodes),
      first_output_block_(count_of(world.hdfs.layout().blocks)) {
  for (const Block& block : world.hdfs.layout().blocks) holders_.push_back(block.replicas);
}

std::vector<NodeId> NameNode::locations(BlockId block) const {
  if (block >= count_of(holders_)) return {};
  std::vector<NodeId> nodes = holders_[block];
  std::erase_if(nodes, [this](NodeId node) { return is_dead(node); });
  return nodes;
}

std::vector<NodeId> NameNode::choose_pipeline(NodeId writer, const std::set<NodeId>& excluded) {
  std::vector<NodeId> pipeline = {writer};
  add_replicas(
      world_.topology, std::min(world_.settings.replication, world_.cluster.nodes),
      [&](NodeId node) { return !is_dead(node) && !excluded.contains(node); }, random_, pipeline);
  return pipeline;
}

void NameNode::add_block(BlockId block, const std::vector<NodeId>& nodes) {
  holders_.resize(std::max(count_of(holders_), block + 1));
  holders_[block] = nodes;
  world_.hdfs.set_replicas(block, nodes);
  // A calm cluster has placed all that it can.
  if (!world_.request.faults.empty()) review(block);
}

int NameNode::wanted(BlockId block) const {
  return block < first_output_block_ ? count_of(world_.hdfs.layout().blocks[block].replicas)
                                     : std::min(world_.settings.replication, world_.cluster.nodes);
}

void NameNode::declare_dead(NodeId node, SimTime since) {
  is_dead_[node] = true;
  std::vector<BlockId> held;
  for (BlockId block = 0; block < count_of(holders_); ++block) {
    if (std::ranges::count(holders_[block], node) > 0) held.push_back(block);
  }
  world_.note({.kind = IncidentKind::datanode_dead, .node = node, .amount = static_cast<double>(held.size())},
              since);
  for (const BlockId block : held) review(block);
}

void NameNode::take_back(NodeId node) {
  is_dead_[node] = false;
  for (const BlockId block : std::exchange(missing_, {})) {
    locations(block).empty() ? void(missing_.insert(block)) : review(block);
  }
  plan_copies();
}

void NameNode::corrupt(BlockId block, NodeId node) {
  if (corrupt_.emplace(block, node).second) world_.note({IncidentKind::replica_corrupted, node, block});
}

void NameNode::report_corrupt(BlockId block, NodeId node, std::optional<AttemptId> reader) {
  if (std::erase(holders_[block], node) == 0) return;
  world_.note({IncidentKind::corruption_found, node, block, reader});
  review(block);
}

void NameNode::review(BlockId block) {
  const int count = count_of(locations(block));
  if (count == 0 && missing_.insert(block).second) world_.note({IncidentKind::block_missing, 0, block});
  if (count > 0 && count < wanted(block)) needy_.insert(block);
  plan_copies();
}

void NameNode::plan_copies() {
  if (needy_.empty() || std::exchange(is_planned_, true)) return;
  world_.events.at(next_tick(world_.now(), copy_interval), [this] {
    is_planned_ = false;
    start_copies();
  });
}

// The blocks with the fewest replicas go first. Those that cannot be helped now wait for a change.
void NameNode::start_copies() {
  std::vector<std::pair<int, BlockId>> by_urgency;
  std::erase_if(needy_, [&](BlockId block) {
    const int count = count_of(locations(block));
    if (count == 0 || count >= wanted(block)) return true;
    if (!copies_.contains(block)) by_urgency.emplace_back(count, block);
    return false;
  });
  std::ranges::sort(by_urgency);
  std::int64_t allowance = copies_per_live_node * std::ranges::count(is_dead_, false);
  for (const auto& [count, block] : by_urgency) {
    allowance -= start_copy(block) ? 1 : 0;
    if (allowance == 0) {
      plan_copies();
      return;
    }
  }
}

bool NameNode::start_copy(BlockId block) {
  const std::vector<NodeId> nodes = locations(block);
  const int most_streams = nodes.size() == 1 ? urgent_streams_per_source : streams_per_source;
  const auto source = std::ranges::find_if(
      nodes, [&](NodeId node) { return world_.is_connected(node) && streams_[node] < most_streams; });
  if (source == nodes.end()) return false;
  if (is_corrupt(block, *source)) {
    report_corrupt(block, *source, {});
    return false;
  }
  std::vector<NodeId> chosen = nodes;
  add_replicas(
      world_.topology, count_of(nodes) + 1, [this](NodeId node) { return world_.is_connected(node); },
      random_, chosen);
  if (chosen.size() == nodes.size()) return false;

  const NodeId target = chosen.back();
  Demand demand =
      world_.hardware.read(*source, target, static_cast<double>(world_.hdfs.layout().blocks[block].length));
  demand.path.push_back(node_device(target, DeviceKind::disk));
  ++streams_[*source];
  copies_[block] = {*source, target, world_.now(), world_.resources.start(std::move(demand), [this, block] {
                      const Copy copy = copies_[block];
                      holders_[block].push_back(copy.target);
                      corrupt_.erase({block, copy.target});
                      world_.note({IncidentKind::replica_copied, copy.target, block, {}, copy.source},
                                  copy.start);
                      end_copy(block);
                    })};
  return true;
}

void NameNode::end_copy(BlockId block) {
  const Copy copy = copies_.extract(block).mapped();
  world_.resources.cancel(copy.flow);
  --streams_[copy.source];
  plan_copies();
}

void NameNode::health_changed() {
  std::vector<BlockId> broken;
  for (const auto& [block, copy] : copies_) {
    if (!world_.can_reach(copy.source, copy.target)) broken.push_back(block);
  }
  for (const BlockId block : broken) end_copy(block);
  plan_copies();
}

std::map<BlockId, std::vector<NodeId>> NameNode::moved_replicas() const {
  std::map<BlockId, std::vector<NodeId>> moved;
  for (BlockId block = 0; block < count_of(holders_); ++block) {
    std::vector<NodeId> sound = holders_[block];
    std::erase_if(sound, [&](NodeId node) { return is_corrupt(block, node); });
    // The next job must not take a dead node's replica for one more that is wanted.
    while (count_of(sound) > wanted(block)) {
      const auto dead = std::ranges::find_if(sound, [this](NodeId node) { return is_dead(node); });
      sound.erase(dead == sound.end() ? dead - 1 : dead);
    }
    if (!(holders_[block].empty() && block >= first_output_block_) &&
        sound != world_.hdfs.layout().blocks[block].replicas)
      moved[block] = std::move(sound);
  }
  return moved;
}

}  // namespace mrlab
