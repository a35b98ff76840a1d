#include "scheduler/map_servers.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"

namespace mrlab {
namespace {

// A round is longer the more nodes there are, and the longer the job has run.
constexpr double shortest_round_seconds = 0.05;
constexpr double node_rounds_in_time_so_far = 150'000;

}  // namespace

void add_use(Demand& demand, DeviceId device, double part) {
  if (part <= 0) return;
  demand.path.push_back(device);
  demand.usage.push_back(part / demand.amount);
}

void MapServers::when_sent(AttemptId attempt, Action action) {
  if (!rounds_.contains(open_round_)) {
    world_.after(std::max(shortest_round_seconds,
                          to_seconds(world_.now()) * world_.cluster.nodes / node_rounds_in_time_so_far),
                 [this] { close_round(); });
  }
  rounds_[open_round_].waiting.emplace_back(attempt, std::move(action));
}

void MapServers::close_round() {
  const int round = open_round_++;
  rounds_[round].senders = 1;
  for (NodeId node = 0; node < count_of(servers_); ++node) {
    Server& server = servers_[node];
    if (server.asked.all == 0) continue;
    ++rounds_[round].senders;
    server.queue.emplace_back(round, std::exchange(server.asked, {}));
    if (server.queue.size() == 1) send(node);
  }
  sent(round);
}

void MapServers::send(NodeId node) {
  const Bytes bytes = servers_[node].queue.front().second;
  Demand demand{{}, static_cast<double>(bytes.all)};
  add_use(demand, node_device(node, DeviceKind::disk), demand.amount);
  add_use(demand, node_device(node, DeviceKind::link_out), static_cast<double>(bytes.remote));
  add_use(demand, rack_device(world_.topology, world_.topology.rack_of(node), DeviceKind::uplink_out),
          static_cast<double>(bytes.off_rack));
  servers_[node].flow = world_.resources.start(std::move(demand), [this, node] {
    std::deque<std::pair<int, Bytes>>& queue = servers_[node].queue;
    const int round = queue.front().first;
    queue.pop_front();
    if (!queue.empty()) send(node);
    sent(round);
  });
}

void MapServers::sent(int round) {
  if (--rounds_[round].senders > 0) return;
  const auto ended = rounds_.extract(round);
  for (auto& [attempt, action] : ended.mapped().waiting) world_.after(attempt, 0, std::move(action));
}

void MapServers::forget(NodeId node) {
  const Server lost = std::exchange(servers_[node], {});
  world_.resources.cancel(lost.flow);
  for (const auto& [round, bytes] : lost.queue) sent(round);
}

void MapServers::health_changed() {
  for (NodeId node = 0; node < count_of(servers_); ++node) {
    const Server& server = servers_[node];
    if (!world_.is_connected(node) && (server.asked.all > 0 || !server.queue.empty())) forget(node);
  }
}

}  // namespace mrlab
