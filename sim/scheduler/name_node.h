#pragma once

#include <map>
#include <set>
#include <vector>

#include "scheduler/world.h"

namespace mrlab {

// Keeps track of replicas while nodes come and go, and has lost ones copied again.
class NameNode {
 public:
  explicit NameNode(World& world);

  // Those that it knows nothing against.
  std::vector<NodeId> locations(BlockId block) const;
  bool is_dead(NodeId node) const { return is_dead_[node]; }
  std::vector<NodeId> choose_pipeline(NodeId writer, const std::set<NodeId>& excluded);
  // A block of a committed file.
  void add_block(BlockId block, const std::vector<NodeId>& nodes);

  // `since` is the node's last heartbeat.
  void declare_dead(NodeId node, SimTime since);
  void take_back(NodeId node);

  // Only a reader's checksum shows it.
  void corrupt(BlockId block, NodeId node);
  bool is_corrupt(BlockId block, NodeId node) const { return corrupt_.contains({block, node}); }
  void report_corrupt(BlockId block, NodeId node, std::optional<AttemptId> reader);

  // Ends the copies whose nodes have lost each other.
  void health_changed();
  std::map<BlockId, std::vector<NodeId>> moved_replicas() const;

 private:
  struct Copy {
    NodeId source;
    NodeId target;
    SimTime start;
    FairShare::Handle flow;
  };

  int wanted(BlockId block) const;
  void review(BlockId block);
  void plan_copies();
  void start_copies();
  bool start_copy(BlockId block);
  void end_copy(BlockId block);

  World& world_;
  Random random_;
  std::vector<std::vector<NodeId>> holders_;  // dead ones too; none for a block that is not committed
  std::set<std::pair<BlockId, NodeId>> corrupt_;
  std::vector<bool> is_dead_;
  std::set<BlockId> needy_;
  std::set<BlockId> missing_;
  std::map<BlockId, Copy> copies_;
  std::vector<int> streams_;
  BlockId first_output_block_;
  bool is_planned_ = false;
};

}  // namespace mrlab
