#include "scheduler/shuffle.h"

#include <algorithm>

#include "base/numbers.h"
#include "scheduler/stage.h"

namespace mrlab {
namespace {

constexpr int most_outputs_per_fetch = 20;

}  // namespace

Shuffle::Shuffle(World& world, const JobState& job, AttemptId attempt, Action done)
    : world_(world),
      job_(job),
      attempt_(attempt),
      node_(world.timeline.attempts[attempt].node),
      partition_(*world.timeline.attempts[attempt].task - world.work.maps),
      span_(world.begin_span(attempt, Phase::shuffle)),
      done_(std::move(done)),
      idle_fetchers_(world.settings.parallel_copies),
      next_merge_(world.work.tasks[world.work.reduce_task(partition_)].first_operation) {
  for (TaskId map = 0; map < world.work.maps; ++map)
    ++segments_awaited_[*world.work.segment(map, partition_).merged_by];
  world.after(world.cluster.phase_warm_up_seconds, [this] { poll(); });
}

double Shuffle::fraction_fetched() const { return ratio(maps_fetched_, world_.work.maps); }

void Shuffle::poll() {
  for (const auto& [map, node] : job_.finished_maps().subspan(maps_known_)) {
    Host& host = hosts_[node];
    if (host.waiting.empty() && !host.is_busy) ready_hosts_.push_back(node);
    host.waiting.push_back(map);
  }
  maps_known_ = count_of(job_.finished_maps());
  if (maps_known_ < world_.work.maps) world_.after(world_.cluster.shuffle_poll_seconds, [this] { poll(); });
  start_fetches();
  merge_or_finish();
}

void Shuffle::start_fetches() {
  for (; idle_fetchers_ > 0 && !ready_hosts_.empty(); --idle_fetchers_) {
    std::swap(ready_hosts_[world_.fetch_choice.below(count_of(ready_hosts_))], ready_hosts_.back());
    fetch_from(ready_hosts_.back());
    ready_hosts_.pop_back();
  }
}

void Shuffle::fetch_from(NodeId node) {
  Host& host = hosts_[node];
  host.is_busy = true;
  const auto taken_end = host.waiting.begin() + std::min(count_of(host.waiting), most_outputs_per_fetch);
  const std::vector<TaskId> maps(host.waiting.begin(), taken_end);
  host.waiting.erase(host.waiting.begin(), taken_end);

  std::int64_t bytes = 0;
  std::int64_t bytes_to_disk = 0;
  for (const TaskId map : maps) {
    const Segment& segment = world_.work.segment(map, partition_);
    bytes += segment.bytes;
    if (segment.to_disk) bytes_to_disk += segment.bytes;
  }
  Demand demand = world_.hardware.read(node, node_, static_cast<double>(bytes));
  if (bytes_to_disk * 2 > bytes) demand.path.push_back(node_device(node_, DeviceKind::disk));
  world_.transfer({span_, TransferKind::fetch, node, {node_}, {}, maps, bytes, {}, {}},
                  world_.cluster.fetch_latency_seconds, std::move(demand),
                  [this, node, maps] { fetched(node, maps); });
}

void Shuffle::fetched(NodeId node, const std::vector<TaskId>& maps) {
  maps_fetched_ += count_of(maps);
  for (const TaskId map : maps) --segments_awaited_[*world_.work.segment(map, partition_).merged_by];
  hosts_[node].is_busy = false;
  if (!hosts_[node].waiting.empty()) ready_hosts_.push_back(node);
  ++idle_fetchers_;
  start_fetches();
  merge_or_finish();
}

void Shuffle::merge_or_finish() {
  if (is_merging_) return;
  if (!world_.work.operations[next_merge_].is_during_shuffle()) {
    if (maps_fetched_ < world_.work.maps) return;
    world_.end_span(span_);
    done_();
  } else if (segments_awaited_[next_merge_] == 0) {
    is_merging_ = true;
    play_stage(world_, attempt_, Stage::of_operation(world_, next_merge_++), [this] {
      is_merging_ = false;
      merge_or_finish();
    });
  }
}

}  // namespace mrlab
