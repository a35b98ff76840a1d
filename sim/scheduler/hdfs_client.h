#pragma once

#include <functional>
#include <set>
#include <vector>

#include "scheduler/name_node.h"

namespace mrlab {

// Some bytes of a block, to be read or written.
struct BlockPart {
  TransferKind kind{};
  BlockId block = 0;
  std::int64_t bytes = 0;
};

// One attempt's reading and writing of HDFS, round the nodes that do not answer.
class HdfsClient {
 public:
  // `on_missing` is told of a block that no node will give. Must stay where it is while the attempt runs.
  HdfsClient(World& world, NameNode& name_node, AttemptId attempt, std::function<void(BlockId)> on_missing);

  // One read and one write may be under way at a time.
  void move(const BlockPart& part, SpanId span, double max_rate, Action done);
  // Of the read or the write under way.
  double bytes_left(TransferKind kind) const;
  // Tells the NameNode of the blocks that were written.
  void commit();

 private:
  struct Request {
    BlockPart part;
    SpanId span = 0;
    double max_rate = 0;
    Action done;
    std::optional<TransferId> transfer = {};
  };

  void read();
  void read_from_open_replica();
  void give_up_replica();
  void begin_write();
  void write();
  void play(Request& request, NodeId source, const std::vector<NodeId>& targets, Demand demand,
            const Action& done, Action broken);
  double timeout() const { return world_.settings.hdfs_timeout_ms / 1000.0; }

  World& world_;
  NameNode& name_node_;
  AttemptId attempt_;
  NodeId node_;
  std::function<void(BlockId)> on_missing_;
  std::set<NodeId> bad_nodes_;

  Request reading_;
  std::optional<BlockId> open_block_;
  NodeId open_replica_ = 0;
  int failed_rounds_ = 0;

  Request writing_;
  std::vector<std::pair<BlockId, std::vector<NodeId>>> pipelines_;
};

}  // namespace mrlab
