#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "scheduler/heartbeats.h"
#include "scheduler/masters.h"
#include "scheduler/pending_maps.h"
#include "scheduler/task_attempt.h"

namespace mrlab {
namespace {

// A TaskTracker reports its ended tasks on a heartbeat, and is given new ones in the reply. The job begins
// with a setup task and ends with a cleanup task.
class SlotMaster : public Master {
 public:
  SlotMaster(World& world, JobState& job)
      : world_(world),
        job_(job),
        heartbeats_(world, [this](NodeId node) { on_heartbeat(node); }),
        pending_maps_(world.topology, std::span(world.work.splits).first(job.maps_to_run())),
        trackers_(world.cluster.nodes) {}

  void submit() override {
    world_.after(world_.cluster.submit_seconds, [this] {
      job_.mark_running();
      heartbeats_.wake_all();
    });
  }

 private:
  struct Tracker {
    int maps = 0;
    int reduces = 0;
    std::vector<AttemptId> ended;
  };

  void on_heartbeat(NodeId node) {
    for (const AttemptId id : std::exchange(trackers_[node].ended, {})) take_report(id);
    if (!std::exchange(setup_launched_, true)) launch(TaskKind::setup, {}, node, {});
    if (!maps_requested_) return;
    if (job_.all_tasks_finished() && !std::exchange(cleanup_launched_, true)) {
      launch(TaskKind::cleanup, {}, node, world_.now());
    }
    if (!reduces_requested_ && job_.is_past_slow_start()) {
      reduces_requested_ = world_.now();
      heartbeats_.wake_all();
    }
    assign_retries(node);
    assign_maps(node);
    if (wants_reduce(node)) {
      ++trackers_[node].reduces;
      launch(TaskKind::reduce, world_.work.reduce_task(reduces_launched_++), node, *reduces_requested_);
    }
    if (wants_map(node) || wants_reduce(node)) heartbeats_.wake(node);
  }

  void take_report(AttemptId id) {
    const Attempt& attempt = world_.timeline.attempts[id];
    if (attempt.kind == TaskKind::setup) {
      maps_requested_ = world_.now();
      heartbeats_.wake_all();
    } else if (attempt.kind == TaskKind::cleanup) {
      job_.end();
    } else {
      --(attempt.kind == TaskKind::map ? trackers_[attempt.node].maps : trackers_[attempt.node].reduces);
      job_.task_ended(id);
    }
  }

  // A small job is spread out: no tracker takes more than its share of the unfinished tasks.
  std::int64_t usable_slots(int slots, int unfinished) const {
    return std::min<std::int64_t>(slots, divide_up(unfinished, world_.cluster.nodes));
  }
  bool wants_map(NodeId node) const {
    const int unfinished = world_.work.maps - count_of(job_.finished_maps());
    return pending_maps_.count() > 0 &&
           trackers_[node].maps < usable_slots(world_.settings.map_slots, unfinished);
  }
  bool wants_reduce(NodeId node) const {
    const int unfinished = world_.work.reduces - job_.finished_reduces();
    return reduces_requested_ && reduces_launched_ < job_.reduces_to_run() &&
           trackers_[node].reduces < usable_slots(world_.settings.reduce_slots, unfinished);
  }

  // A failure has just freed a slot of its kind on this node.
  void assign_retries(NodeId node) {
    for (const Attempt& retry : std::exchange(job_.retries(), {})) {
      ++(retry.kind == TaskKind::map ? trackers_[node].maps : trackers_[node].reduces);
      launch(retry.kind, retry.task, node, retry.requested, retry.number);
    }
  }

  // The JobTracker never waits for a better node, but gives out only one off-rack map a heartbeat.
  void assign_maps(NodeId node) {
    while (wants_map(node)) {
      const auto [map, locality] = pending_maps_.best_for(node);
      pending_maps_.remove(map);
      ++trackers_[node].maps;
      launch(TaskKind::map, map, node, *maps_requested_);
      if (locality == Locality::off_rack) return;
    }
  }

  void launch(TaskKind kind, std::optional<TaskId> task, NodeId node, SimTime requested, int number = 0) {
    play_attempt(world_, job_, {kind, task, node, 0, 0, {}, 0, requested, {}, {}, number},
                 [this, node](AttemptId id) {
                   trackers_[node].ended.push_back(id);
                   heartbeats_.wake(node);
                 });
  }

  World& world_;
  JobState& job_;
  Heartbeats heartbeats_;
  PendingMaps pending_maps_;
  std::vector<Tracker> trackers_;
  bool setup_launched_ = false;
  bool cleanup_launched_ = false;
  std::optional<SimTime> maps_requested_;
  std::optional<SimTime> reduces_requested_;
  int reduces_launched_ = 0;
};

}  // namespace

std::unique_ptr<Master> make_slot_master(World& world, JobState& job) {
  return std::make_unique<SlotMaster>(world, job);
}

}  // namespace mrlab
