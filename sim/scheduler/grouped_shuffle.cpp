#include <algorithm>
#include <map>
#include <utility>

#include "base/numbers.h"
#include "scheduler/shuffle.h"

namespace mrlab {
namespace {

// A batch has up to this share of the maps, and waits for half as many while more are to come.
constexpr int batches = 12;

// A batch is received by one flow on the reducer's own devices, no faster than its connections could be
// opened, while the job's map servers send it. The next may be received before the last has all been sent.
class GroupedShuffle : public Shuffle {
 public:
  using Shuffle::Shuffle;

 private:
  struct Batch {
    std::vector<int> outputs;
    std::int64_t bytes = 0;
    std::int64_t remote = 0;
    std::int64_t off_rack = 0;
    std::int64_t to_disk = 0;
    TransferId transfer = 0;
    int sides_left = 2;
  };

  void polled(int /*first*/) override { start_batch(); }

  int backlog() const { return outputs_known_ - next_output_ + count_of(regained_); }

  void start_batch() {
    const int maps = world_.work.maps;
    const auto most = static_cast<int>(divide_up(maps, batches));
    const int to_come = maps - job_.finished(TaskKind::map);
    if (is_receiving_ || backlog() == 0 || (backlog() < most / 2 && backlog() < to_come)) return;
    const double connections_per_output = count_connections() / backlog();
    const auto batch = std::make_shared<Batch>();
    std::map<NodeId, std::vector<int>> silent;
    while (backlog() > 0 && count_of(batch->outputs) < most) {
      const int index = regained_.empty() ? next_output_++ : take_regained();
      if (!is_needed(index)) continue;
      const NodeId source = output(index).node;
      job_.can_fetch(source, node_) ? add(index, *batch) : silent[source].push_back(index);
    }
    for (const auto& [node, outputs] : silent) wait_for(node, outputs);
    if (!batch->outputs.empty()) receive(batch, connections_per_output * count_of(batch->outputs));
  }

  int take_regained() {
    const int index = regained_.back();
    regained_.pop_back();
    return index;
  }

  // The backlog lies about evenly on the nodes.
  double count_connections() const {
    const double outputs = backlog();
    const double nodes = world_.cluster.nodes;
    return outputs <= nodes ? outputs * (1 - outputs / nodes / 4)
                            : std::max(nodes * (1 - nodes / outputs / 4), outputs / most_outputs_per_fetch);
  }

  void add(int index, Batch& batch) {
    const Segment segment = segment_of(index);
    const NodeId source = output(index).node;
    is_taken_[segment.map] = true;
    batch.outputs.push_back(index);
    batch.bytes += segment.bytes;
    if (source != node_) batch.remote += segment.bytes;
    if (source < rack_begin_ || source >= rack_end_) batch.off_rack += segment.bytes;
    if (segment.to_disk) batch.to_disk += segment.bytes;
    job_.map_servers().ask(source, segment.bytes, source != node_,
                           source < rack_begin_ || source >= rack_end_);
  }

  void wait_for(NodeId node, const std::vector<int>& outputs) {
    const auto regain = [this, outputs] {
      regained_.insert(regained_.end(), outputs.begin(), outputs.end());
    };
    connect(node, outputs, regain,
            [this, regain](double penalty) { world_.after(attempt_, penalty, regain); });
  }

  void receive(const std::shared_ptr<Batch>& batch, double connections) {
    const ClusterSpec& cluster = world_.cluster;
    const double fetchers = std::clamp<double>(connections, 1, world_.settings.parallel_copies);
    const auto bytes = static_cast<double>(std::max<std::int64_t>(batch->bytes, 1));
    // As a flow it counts for each of its fetchers.
    Demand demand{{}, bytes / fetchers};
    add_use(demand, node_device(node_, DeviceKind::link_in),
            std::max(1.0, static_cast<double>(batch->remote)));
    add_use(demand, rack_device(world_.topology, rack_, DeviceKind::uplink_in),
            static_cast<double>(batch->off_rack));
    add_use(demand, node_device(node_, DeviceKind::disk), static_cast<double>(batch->to_disk));
    const double one_fetcher =
        std::min(world_.timeline.devices[node_device(node_, DeviceKind::disk)].capacity,
                 world_.timeline.devices[node_device(node_, DeviceKind::link_in)].capacity);
    demand.max_rate = bytes / (connections * cluster.fetch_latency_seconds + bytes / one_fetcher);

    batch->transfer = world_.begin_transfer({.span = span_,
                                             .kind = TransferKind::fetch,
                                             .source = output(batch->outputs.back()).node,
                                             .targets = {node_},
                                             .block = {},
                                             .maps = {},
                                             .bytes = batch->bytes,
                                             .grouped_maps = count_of(batch->outputs)});
    is_receiving_ = true;
    job_.map_servers().when_sent(attempt_, [this, batch] { end_side(*batch); });
    world_.use(attempt_, std::move(demand), [this, batch] {
      is_receiving_ = false;
      start_batch();
      end_side(*batch);
    });
  }

  void end_side(Batch& batch) {
    if (--batch.sides_left > 0) return;
    world_.end_transfer(batch.transfer);
    for (const int index : batch.outputs) fetched(index);
    merge_or_finish();
  }

  RackId rack_ = world_.topology.rack_of(node_);
  NodeId rack_begin_ = world_.topology.first_node(rack_);
  NodeId rack_end_ = world_.topology.first_node(rack_ + 1);
  int next_output_ = 0;
  std::vector<int> regained_;  // outputs to try again
  bool is_receiving_ = false;
};

}  // namespace

std::unique_ptr<Shuffle> make_grouped_shuffle(World& world, JobState& job, AttemptId attempt, Action done) {
  return std::make_unique<GroupedShuffle>(world, job, attempt, std::move(done));
}

}  // namespace mrlab
