#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "scheduler/heartbeats.h"
#include "scheduler/masters.h"
#include "scheduler/pending_maps.h"
#include "scheduler/stage.h"
#include "scheduler/task_attempt.h"

namespace mrlab {
namespace {

constexpr int most_containers_per_heartbeat = 100;

// The master asks for containers on its own heartbeat, the ResourceManager grants them on the nodes'
// heartbeats, and the master launches them on its next.
class YarnMaster : public Master {
 public:
  YarnMaster(World& world, JobState& job)
      : world_(world),
        job_(job),
        settings_(world.settings),
        map_mb_(settings_.container_mb(settings_.map_memory_mb)),
        reduce_mb_(settings_.container_mb(settings_.reduce_memory_mb)),
        master_mb_(settings_.container_mb(settings_.master_memory_mb)),
        heartbeats_(world, [this](NodeId node) { on_node_heartbeat(node); }),
        pending_maps_(world.topology, std::span(world.work.splits).first(job.maps_to_run())),
        free_mb_(world.cluster.nodes, settings_.node_memory_mb),
        unreserved_mb_(free_mb_),
        nodes_open_to_maps_(world.cluster.nodes) {}

  void submit() override {
    world_.after(world_.cluster.submit_seconds, [this] { heartbeats_.wake_all(); });
  }

 private:
  void on_node_heartbeat(NodeId node) {
    if (!master_) {
      start_master(node);
      return;
    }
    if (!maps_requested_) return;
    // A grant that is not for nearby data ends the heartbeat.
    for (int granted = 0; granted < most_containers_per_heartbeat; ++granted) {
      if (grant_retry(node) || grant_reduce(node) || !grant_nearby_map(node)) break;
    }
    if (!job_.retries().empty() || wants_reduce(node) || wants_map(node)) heartbeats_.wake(node);
  }

  Attempt grant(TaskKind kind, std::optional<TaskId> task, NodeId node, int memory_mb, SimTime requested) {
    free_mb_[node] -= memory_mb;
    if (kind != TaskKind::map) reserve(node, memory_mb);
    return {kind, task, node, 0, memory_mb, {}, 0, requested, {}, {}};
  }

  // Reducers and the master keep their memory until the maps are done.
  void reserve(NodeId node, int memory_mb) {
    nodes_open_to_maps_ -= static_cast<int>(unreserved_mb_[node] >= map_mb_);
    unreserved_mb_[node] -= memory_mb;
    nodes_open_to_maps_ += static_cast<int>(unreserved_mb_[node] >= map_mb_);
  }

  bool wants_map(NodeId node) const { return pending_maps_.count() > 0 && free_mb_[node] >= map_mb_; }
  bool wants_reduce(NodeId node) const {
    return reduces_granted_ < count_of(reduce_requests_) && free_mb_[node] >= reduce_mb_;
  }

  // Where Hadoop would grant such a reducer and later preempt it for the starving maps, mrlab holds it back.
  bool would_starve_maps(NodeId node) const {
    const bool closes_node = unreserved_mb_[node] >= map_mb_ && unreserved_mb_[node] - reduce_mb_ < map_mb_;
    const bool maps_may_wait =
        pending_maps_.count() > 0 ||
        (!world_.work.failures.empty() && count_of(job_.finished_maps()) < world_.work.maps);
    return closes_node && nodes_open_to_maps_ == 1 && maps_may_wait;
  }

  bool grant_retry(NodeId node) {
    const auto retry = std::ranges::find_if(job_.retries(), [&](const Attempt& waiting) {
      return waiting.memory_mb <= free_mb_[node] &&
             (waiting.kind == TaskKind::map || !would_starve_maps(node));
    });
    if (retry == job_.retries().end()) return false;
    granted_.push_back(grant(retry->kind, retry->task, node, retry->memory_mb, retry->requested));
    granted_.back().number = retry->number;
    job_.retries().erase(retry);
    return true;
  }

  bool grant_reduce(NodeId node) {
    if (!wants_reduce(node) || would_starve_maps(node)) return false;
    const int partition = reduces_granted_++;
    granted_.push_back(grant(TaskKind::reduce, world_.work.reduce_task(partition), node, reduce_mb_,
                             reduce_requests_[partition]));
    return true;
  }

  // Delay scheduling: the job lets some offers pass in the hope of a node that has its data.
  bool grant_nearby_map(NodeId node) {
    if (!wants_map(node)) return false;
    const auto [map, locality] = pending_maps_.best_for(node);
    const int nodes = world_.cluster.nodes;
    const int offers = missed_offers_ + 1;
    const bool is_nearby =
        locality == Locality::node ||
        (locality == Locality::rack && offers > std::min(nodes, settings_.node_locality_delay));
    const double patience = std::min<double>(
        nodes, pending_maps_.count() * std::min(1.0, ratio(pending_maps_.places_wanted(), nodes)));
    if (is_nearby || offers > patience) {
      pending_maps_.remove(map);
      granted_.push_back(grant(TaskKind::map, map, node, map_mb_, *maps_requested_));
      granted_.back().missed_offers = missed_offers_;
    }
    missed_offers_ = is_nearby ? 0 : offers;
    return is_nearby;
  }

  void start_master(NodeId node) {
    master_ = job_.begin_attempt(grant(TaskKind::master, {}, node, master_mb_, {}));
    play_stage(world_, *master_, Stage::computing(Phase::start, world_.cluster.master_start_seconds), [this] {
      managing_ = world_.begin_span(*master_, Phase::manage);
      maps_requested_ = world_.now();
      job_.mark_running();
      heartbeats_.wake_all();
      on_master_heartbeat();
      end_if_done();
    });
  }

  void on_master_heartbeat() {
    for (const Attempt& attempt : std::exchange(granted_, {})) {
      play_attempt(world_, job_, attempt, [this](AttemptId id) { on_attempt_ended(id); });
    }
    if (const int wanted = reduces_wanted(); wanted > count_of(reduce_requests_)) {
      reduce_requests_.resize(wanted, world_.now());
      heartbeats_.wake_all();
    }
    world_.after(world_.cluster.heartbeat_seconds, [this] { on_master_heartbeat(); });
  }

  // Until every map has a container, reducers get a share that grows with the maps' progress, and what the
  // maps cannot use.
  int reduces_wanted() const {
    if (!job_.is_past_slow_start()) return 0;
    if (pending_maps_.count() == 0) return job_.reduces_to_run();
    const double total_mb = static_cast<double>(settings_.node_memory_mb) * world_.cluster.nodes - master_mb_;
    const int finished = count_of(job_.finished_maps());
    const double share = std::min<double>(ratio(finished, world_.work.maps), settings_.reduce_ramp_up);
    const double unused_mb = total_mb - static_cast<double>(world_.work.maps - finished) * map_mb_;
    return static_cast<int>(
        std::min<double>(job_.reduces_to_run(), std::max(total_mb * share, unused_mb) / reduce_mb_));
  }

  void on_attempt_ended(AttemptId id) {
    const Attempt& attempt = world_.timeline.attempts[id];
    free_mb_[attempt.node] += attempt.memory_mb;
    if (attempt.kind == TaskKind::reduce) reserve(attempt.node, -attempt.memory_mb);
    attempt.failure ? heartbeats_.wake_all() : heartbeats_.wake(attempt.node);
    job_.task_ended(id);
    end_if_done();
  }

  void end_if_done() {
    if (!job_.all_tasks_finished()) return;
    world_.end_span(managing_);
    play_stage(world_, *master_, Stage::waiting(Phase::commit, world_.cluster.commit_seconds), [this] {
      job_.end_attempt(*master_);
      job_.end();
    });
  }

  World& world_;
  JobState& job_;
  const JobSettings& settings_;
  int map_mb_;
  int reduce_mb_;
  int master_mb_;
  Heartbeats heartbeats_;
  PendingMaps pending_maps_;

  std::vector<int> free_mb_;
  std::vector<int> unreserved_mb_;
  int nodes_open_to_maps_;
  int missed_offers_ = 0;

  std::optional<AttemptId> master_;
  SpanId managing_ = 0;
  std::optional<SimTime> maps_requested_;
  std::vector<SimTime> reduce_requests_;
  int reduces_granted_ = 0;
  std::vector<Attempt> granted_;
};

}  // namespace

std::unique_ptr<Master> make_yarn_master(World& world, JobState& job) {
  return std::make_unique<YarnMaster>(world, job);
}

}  // namespace mrlab
