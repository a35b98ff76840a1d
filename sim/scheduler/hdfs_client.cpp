#include "scheduler/hdfs_client.h"

#include <algorithm>
#include <utility>

#include "hdfs/placement.h"

namespace mrlab {
namespace {

// Before each new round over a block's nodes, Hadoop waits 3 s for every failed round, and a random part of
// that and 3 s more. This takes the mean.
constexpr int most_retried_rounds = 3;
constexpr double retry_window_seconds = 3;

}  // namespace

HdfsClient::HdfsClient(World& world, NameNode& name_node, AttemptId attempt,
                       std::function<void(BlockId)> on_missing)
    : world_(world),
      name_node_(name_node),
      attempt_(attempt),
      node_(world.timeline.attempts[attempt].node),
      on_missing_(std::move(on_missing)) {}

void HdfsClient::move(const BlockPart& part, SpanId span, double max_rate, Action done) {
  const bool is_read = part.kind == TransferKind::read;
  (is_read ? reading_ : writing_) = {part, span, max_rate, std::move(done)};
  if (is_read && open_block_ == part.block) {
    read_from_open_replica();
    return;
  }
  world_.when(
      attempt_, [this] { return world_.is_connected(node_); },
      [this, is_read] { is_read ? read() : begin_write(); });
}

void HdfsClient::play(Request& request, NodeId source, const std::vector<NodeId>& targets, Demand demand,
                      const Action& done, Action broken) {
  demand.max_rate = request.max_rate;
  const BlockPart& part = request.part;
  request.transfer =
      world_.transfer({request.span, part.kind, source, targets, part.block, {}, part.bytes, {}, {}}, 0,
                      std::move(demand), done, [&request, broken = std::move(broken)](std::int64_t left) {
                        request.part.bytes = left;
                        request.transfer.reset();
                        broken();
                      });
}

double HdfsClient::bytes_left(TransferKind kind) const {
  const Request& request = kind == TransferKind::read ? reading_ : writing_;
  return request.transfer ? world_.bytes_left(*request.transfer) : static_cast<double>(request.part.bytes);
}

void HdfsClient::read() {
  const BlockId block = reading_.part.block;
  std::vector<NodeId> nodes = name_node_.locations(block);
  std::erase_if(nodes, [this](NodeId node) { return bad_nodes_.contains(node); });
  if (!nodes.empty()) {
    open_block_ = block;
    open_replica_ = nearest_replica(world_.topology, nodes, node_, world_.replica_choice);
    read_from_open_replica();
  } else if (failed_rounds_ == most_retried_rounds) {
    on_missing_(block);
  } else {
    bad_nodes_.clear();
    world_.after(attempt_, retry_window_seconds * (1.5 * failed_rounds_++ + 0.5),
                 [this] { give_up_replica(); });
  }
}

void HdfsClient::read_from_open_replica() {
  const SimTime since = world_.now();
  const BlockId block = reading_.part.block;
  const auto connected = [this, block] {
    if (name_node_.is_corrupt(block, open_replica_)) {
      name_node_.report_corrupt(block, open_replica_, attempt_);
      give_up_replica();
      return;
    }
    play(reading_, open_replica_, {node_},
         world_.hardware.read(open_replica_, node_, static_cast<double>(reading_.part.bytes)), reading_.done,
         [this] { read_from_open_replica(); });
  };
  world_.when(
      attempt_, [this] { return world_.can_reach(open_replica_, node_); }, connected, timeout(),
      [this, block, since] {
        world_.note({IncidentKind::read_failed, open_replica_, block, attempt_}, since);
        bad_nodes_.insert(open_replica_);
        give_up_replica();
      });
}

void HdfsClient::give_up_replica() {
  open_block_.reset();
  world_.when(attempt_, [this] { return world_.is_connected(node_); }, [this] { read(); });
}

// The block was given nodes when its file was made, which will do unless that was for another attempt.
void HdfsClient::begin_write() {
  std::vector<NodeId> nodes = world_.hdfs.layout().blocks[writing_.part.block].replicas;
  const auto is_out = [this](NodeId node) { return name_node_.is_dead(node) || bad_nodes_.contains(node); };
  if (nodes.front() != node_ || std::ranges::any_of(nodes, is_out))
    nodes = name_node_.choose_pipeline(node_, bad_nodes_);
  pipelines_.emplace_back(writing_.part.block, std::move(nodes));
  write();
}

void HdfsClient::write() {
  const SimTime since = world_.now();
  const auto first_silent = [this] {
    return std::ranges::find_if(pipelines_.back().second,
                                [this](NodeId node) { return !world_.can_reach(node_, node); });
  };
  const auto connected = [this] {
    const std::vector<NodeId>& pipeline = pipelines_.back().second;
    play(writing_, node_, pipeline,
         world_.hardware.write(node_, pipeline, static_cast<double>(writing_.part.bytes)), writing_.done,
         [this] { write(); });
  };
  world_.when(
      attempt_, [this, first_silent] { return first_silent() == pipelines_.back().second.end(); }, connected,
      timeout(),
      [this, first_silent, since] {
        const auto silent = first_silent();
        world_.note({IncidentKind::pipeline_broken, *silent, writing_.part.block, attempt_}, since);
        bad_nodes_.insert(*silent);
        pipelines_.back().second.erase(silent);
        write();
      });
}

void HdfsClient::commit() {
  for (const auto& [block, nodes] : pipelines_) name_node_.add_block(block, nodes);
}

}  // namespace mrlab
