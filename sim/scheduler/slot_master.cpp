#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "scheduler/heartbeats.h"
#include "scheduler/job_state.h"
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
      is_submitted_ = true;
      job_.mark_running();
      wake();
    });
  }

  bool is_awake() const override { return true; }
  bool hears(NodeId node) const override { return world_.is_connected(node); }
  void wake() override {
    if (is_submitted_) heartbeats_.wake_all();
  }
  void node_usable(NodeId /*node*/, bool /*is_usable*/) override { wake(); }
  bool can_go_on() const override { return job_.usable_nodes() > 0; }
  bool has_unplaced(TaskKind kind) const override {
    return kind == TaskKind::map ? pending_maps_.count() > 0 : reduces_launched_ < job_.reduces_to_run();
  }

  void attempt_ended(AttemptId id) override {
    const NodeId node = world_.timeline.attempts[id].node;
    trackers_[node].ended.push_back(id);
    heartbeats_.wake(node);
  }

  void attempt_settled(AttemptId id) override {
    const Attempt& attempt = world_.timeline.attempts[id];
    const bool has_succeeded = attempt.outcome == Outcome::succeeded;
    if (attempt.task) {
      --slots_used(attempt.node, attempt.kind);
    } else if (!has_succeeded) {
      (attempt.kind == TaskKind::setup ? setup_launched_ : cleanup_launched_) = false;
    } else if (attempt.kind == TaskKind::setup) {
      maps_requested_ = world_.now();
    } else {
      job_.end();
    }
    if (!has_succeeded || !attempt.task) wake();
  }

 private:
  struct Tracker {
    int maps = 0;
    int reduces = 0;
    std::vector<AttemptId> ended;
  };

  void on_heartbeat(NodeId node) {
    for (const AttemptId id : std::exchange(trackers_[node].ended, {})) job_.take_report(id);
    if (job_.has_ended()) return;
    if (!std::exchange(setup_launched_, true)) launch(TaskKind::setup, {}, node, {});
    if (!maps_requested_) return;
    if (job_.all_tasks_finished() && !std::exchange(cleanup_launched_, true)) {
      for (const AttemptId id : std::set(job_.open_attempts())) job_.give_up(id, Mishap::job_ended);
      launch(TaskKind::cleanup, {}, node, world_.now());
    }
    if (job_.all_tasks_finished()) return;
    if (!reduces_requested_ && job_.is_past_slow_start()) {
      reduces_requested_ = world_.now();
      heartbeats_.wake_all();
    }
    assign_retries(node);
    assign_maps(node);
    if (wants_reduce(node)) {
      launch(TaskKind::reduce, world_.work.reduce_task(reduces_launched_++), node, *reduces_requested_);
    }
    if (wants_map(node) || wants_reduce(node)) heartbeats_.wake(node);
  }

  int& slots_used(NodeId node, TaskKind kind) {
    return kind == TaskKind::map ? trackers_[node].maps : trackers_[node].reduces;
  }

  // A small job is spread out: no tracker takes more than its share of the unfinished tasks.
  std::int64_t usable_slots(int slots, int unfinished) const {
    return std::min<std::int64_t>(slots, divide_up(unfinished, job_.usable_nodes()));
  }
  bool wants_map(NodeId node) const {
    const int unfinished = world_.work.maps - job_.finished(TaskKind::map);
    return pending_maps_.count() > 0 &&
           trackers_[node].maps < usable_slots(world_.settings.map_slots, unfinished);
  }
  bool wants_reduce(NodeId node) const {
    const int unfinished = world_.work.reduces - job_.finished(TaskKind::reduce);
    return reduces_requested_ && reduces_launched_ < job_.reduces_to_run() &&
           trackers_[node].reduces < usable_slots(world_.settings.reduce_slots, unfinished);
  }

  void assign_retries(NodeId node) {
    std::deque<JobState::Retry>& retries = job_.retries();
    for (auto next = retries.begin(); next != retries.end();) {
      const JobState::Retry retry = *next;
      const int slots =
          retry.kind == TaskKind::map ? world_.settings.map_slots : world_.settings.reduce_slots;
      if (slots_used(node, retry.kind) >= slots || !job_.may_run_on(retry.task, node)) {
        ++next;
        continue;
      }
      next = retries.erase(next);
      launch(retry.kind, retry.task, node, retry.requested);
    }
  }

  // The JobTracker never waits for a better node, but gives out only one off-rack map a heartbeat.
  void assign_maps(NodeId node) {
    while (wants_map(node)) {
      const auto [map, locality] = pending_maps_.best_for(node);
      pending_maps_.remove(map);
      launch(TaskKind::map, map, node, *maps_requested_);
      if (locality == Locality::off_rack) return;
    }
  }

  void launch(TaskKind kind, std::optional<TaskId> task, NodeId node, SimTime requested) {
    if (task) ++slots_used(node, kind);
    play_attempt(world_, job_, {kind, task, node, 0, 0, {}, 0, requested, {}, {}});
  }

  World& world_;
  JobState& job_;
  Heartbeats heartbeats_;
  PendingMaps pending_maps_;
  std::vector<Tracker> trackers_;
  bool is_submitted_ = false;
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
