#include <algorithm>
#include <map>
#include <utility>

#include "base/numbers.h"
#include "scheduler/shuffle.h"

namespace mrlab {
namespace {

class ExactShuffle : public Shuffle {
 public:
  using Shuffle::Shuffle;

 private:
  struct Host {
    std::vector<int> waiting;
    bool is_busy = false;
  };

  void polled(int first) override {
    for (int index = first; index < outputs_known_; ++index) add_waiting(index);
    // An output whose map was on its way from an earlier attempt may be needed after all.
    for (const int index : std::exchange(doubles_, {})) add_waiting(index);
    start_fetches();
  }

  void add_waiting(int index) {
    if (output(index).is_lost) return;
    if (is_taken_[output(index).map]) {
      if (!is_done()) doubles_.push_back(index);
      return;
    }
    Host& host = hosts_[output(index).node];
    if (host.waiting.empty() && !host.is_busy) ready_hosts_.push_back(output(index).node);
    host.waiting.push_back(index);
  }

  void start_fetches() {
    while (busy_fetchers_ < world_.settings.parallel_copies && !ready_hosts_.empty()) {
      std::swap(ready_hosts_[world_.fetch_choice.below(count_of(ready_hosts_))], ready_hosts_.back());
      const NodeId node = ready_hosts_.back();
      ready_hosts_.pop_back();
      if (next_outputs(node).empty()) continue;
      ++busy_fetchers_;
      hosts_[node].is_busy = true;
      connect_to(node);
    }
  }

  std::vector<int> next_outputs(NodeId node) {
    std::vector<int>& waiting = hosts_[node].waiting;
    std::erase_if(waiting, [this](int index) { return !is_needed(index); });
    return {waiting.begin(), waiting.begin() + std::min(count_of(waiting), most_outputs_per_fetch)};
  }

  void connect_to(NodeId node) {
    connect(
        node, next_outputs(node), [this, node] { fetch_from(node); },
        [this, node](double penalty) {
          --busy_fetchers_;
          world_.after(attempt_, penalty, [this, node] { free_host(node); });
          start_fetches();
        });
  }

  void fetch_from(NodeId node) {
    const std::vector<int> outputs = next_outputs(node);
    if (outputs.empty()) {
      --busy_fetchers_;
      free_host(node);
      return;
    }
    std::vector<TaskId> maps;
    std::int64_t bytes = 0;
    std::int64_t bytes_to_disk = 0;
    for (const int index : outputs) {
      const Segment segment = segment_of(index);
      maps.push_back(segment.map);
      is_taken_[segment.map] = true;
      bytes += segment.bytes;
      if (segment.to_disk) bytes_to_disk += segment.bytes;
    }
    Demand demand = world_.hardware.read(node, node_, static_cast<double>(bytes));
    if (bytes_to_disk * 2 > bytes) demand.path.push_back(node_device(node_, DeviceKind::disk));
    const auto done = [this, node, outputs] {
      for (const int index : outputs) fetched(index);
      --busy_fetchers_;
      free_host(node);
      merge_or_finish();
    };
    const auto broken = [this, node, outputs](std::int64_t /*left*/) {
      for (const int index : outputs) is_taken_[output(index).map] = false;
      std::vector<int>& waiting = hosts_[node].waiting;
      std::erase_if(waiting, [&](int index) { return std::ranges::count(outputs, index) > 0; });
      waiting.insert(waiting.begin(), outputs.begin(), outputs.end());
      connect_to(node);
    };
    world_.transfer({span_, TransferKind::fetch, node, {node_}, {}, std::move(maps), bytes, {}, {}},
                    world_.cluster.fetch_latency_seconds, std::move(demand), done, broken);
  }

  void free_host(NodeId node) {
    hosts_[node].is_busy = false;
    if (!next_outputs(node).empty()) ready_hosts_.push_back(node);
    start_fetches();
  }

  int busy_fetchers_ = 0;
  std::map<NodeId, Host> hosts_;
  std::vector<NodeId> ready_hosts_;  // idle, with output waiting
  std::vector<int> doubles_;
};

}  // namespace

std::unique_ptr<Shuffle> make_exact_shuffle(World& world, JobState& job, AttemptId attempt, Action done) {
  return std::make_unique<ExactShuffle>(world, job, attempt, std::move(done));
}

}  // namespace mrlab
