#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "base/numbers.h"
#include "scheduler/heartbeats.h"
#include "scheduler/job_state.h"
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
    world_.after(world_.cluster.submit_seconds, [this] {
      is_submitted_ = true;
      wake();
    });
  }

  bool is_awake() const override {
    return master_ && world_.is_running(*master_) && world_.is_connected(attempt(*master_).node);
  }
  bool hears(NodeId node) const override { return is_awake() && world_.is_connected(node); }
  bool has_unplaced(TaskKind kind) const override {
    return kind == TaskKind::map ? pending_maps_.count() > 0 : reduces_granted_ < job_.reduces_to_run();
  }

  void wake() override {
    if (is_submitted_) heartbeats_.wake_all();
    if (!unreported_.empty()) world_.after(0, [this] { take_reports(); });
  }

  bool can_go_on() const override {
    const int room = settings_.node_memory_mb - master_mb_;
    const bool needs_maps = job_.finished(TaskKind::map) < job_.maps_to_run();
    const bool fits = job_.all_tasks_finished() || ((!needs_maps || map_mb_ <= room) &&
                                                    (job_.reduces_to_run() == 0 || reduce_mb_ <= room));
    return job_.usable_nodes() > (fits ? 0 : 1);
  }

  void node_usable(NodeId node, bool is_usable) override {
    if (!is_usable) take_back_grants([node](const Attempt& granted) { return granted.node == node; });
    reserve(node, is_usable ? -settings_.node_memory_mb : settings_.node_memory_mb);
    wake();
  }

  void attempt_ended(AttemptId id) override {
    unreported_.push_back(id);
    take_reports();
  }

  void attempt_settled(AttemptId id) override {
    const Attempt& settled = attempt(id);
    release(settled);
    settled.outcome == Outcome::succeeded ? heartbeats_.wake(settled.node) : wake();
    id == master_ ? master_ended() : end_if_done();
  }

 private:
  const Attempt& attempt(AttemptId id) const { return world_.timeline.attempts[id]; }

  // The end of the master's own container is reported by its node.
  void take_reports() {
    for (const AttemptId id : std::exchange(unreported_, {})) {
      const NodeId node = attempt(id).node;
      const bool gets_through = id == master_ ? world_.is_connected(node) : hears(node);
      gets_through ? job_.take_report(id) : unreported_.push_back(id);
    }
  }

  void on_node_heartbeat(NodeId node) {
    if (!master_) {
      if (free_mb_[node] >= master_mb_) start_master(node);
      return;
    }
    if (!maps_requested_ || job_.all_tasks_finished()) return;
    // A grant that is not for nearby data ends the heartbeat.
    for (int granted = 0; granted < most_containers_per_heartbeat; ++granted) {
      if (grant_retry(node) || grant_reduce(node) || !grant_nearby_map(node)) break;
    }
    if (find_retry(node, false) != job_.retries().end() || wants_reduce(node) || wants_map(node))
      heartbeats_.wake(node);
  }

  Attempt grant(TaskKind kind, std::optional<TaskId> task, NodeId node, int memory_mb, SimTime requested) {
    free_mb_[node] -= memory_mb;
    if (kind != TaskKind::map) reserve(node, memory_mb);
    return {kind, task, node, 0, memory_mb, {}, 0, requested, {}, {}};
  }

  void release(const Attempt& holder) {
    free_mb_[holder.node] += holder.memory_mb;
    if (holder.kind != TaskKind::map) reserve(holder.node, -holder.memory_mb);
  }

  // Containers that will not be launched are asked for again.
  void take_back_grants(const std::function<bool(const Attempt&)>& is_void) {
    for (const Attempt& granted : std::exchange(granted_, {})) {
      if (!is_void(granted)) {
        granted_.push_back(granted);
        continue;
      }
      release(granted);
      if (job_.is_wanted(*granted.task))
        job_.retries().push_back({granted.kind, *granted.task, granted.requested});
      wake();
    }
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
    if (nodes_open_to_maps_ > (closes_node ? 1 : 0)) return false;
    return job_.is_waiting(TaskKind::map) ||
           (!world_.work.failures.empty() && job_.finished(TaskKind::map) < world_.work.maps);
  }

  int memory_for(TaskKind kind) const { return kind == TaskKind::map ? map_mb_ : reduce_mb_; }

  std::deque<JobState::Retry>::iterator find_retry(NodeId node, bool spares_maps) {
    if (free_mb_[node] < std::min(map_mb_, reduce_mb_)) return job_.retries().end();
    return std::ranges::find_if(job_.retries(), [&](const JobState::Retry& waiting) {
      return memory_for(waiting.kind) <= free_mb_[node] && job_.may_run_on(waiting.task, node) &&
             (waiting.kind == TaskKind::map || !spares_maps || !would_starve_maps(node));
    });
  }

  bool grant_retry(NodeId node) {
    const auto retry = find_retry(node, true);
    if (retry == job_.retries().end()) return false;
    granted_.push_back(grant(retry->kind, retry->task, node, memory_for(retry->kind), retry->requested));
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
    master_ = job_.begin_attempt(grant(TaskKind::master, {}, node, master_mb_, master_requested_));
    play_stage(world_, *master_, Stage::starting(world_.cluster.master_start_seconds), [this] {
      if (job_.is_doomed(*master_)) {
        job_.end_attempt(*master_, Mishap::injected);
        return;
      }
      managing_ = world_.begin_span(*master_, Phase::manage);
      job_.mark_running();
      request([this] {
        maps_requested_ = world_.now();
        wake();
      });
      on_master_heartbeat();
      end_if_done();
    });
  }

  // The next master recovers the finished tasks from the job's history. One that was lost with its node does
  // not count against the limit.
  void master_ended() {
    const AttemptId ended = *std::exchange(master_, std::nullopt);
    managing_.reset();
    maps_requested_.reset();
    master_requested_ = world_.now();
    if (attempt(ended).outcome == Outcome::succeeded) {
      job_.end();
    } else if (attempt(ended).outcome == Outcome::failed && ++master_failures_ == settings_.master_attempts) {
      job_.fail(ended);
    } else {
      take_back_grants([](const Attempt& /*granted*/) { return true; });
      for (const AttemptId id : std::set(job_.open_attempts()))
        job_.give_up(id, job_.is_usable(attempt(id).node) ? Mishap::master_lost : Mishap::node_lost);
    }
  }

  // Hadoop's master decides what it needs just after a heartbeat, and so sends that only with the next.
  void request(Action send) {
    const double delay = world_.cluster.request_delay_seconds;
    delay > 0 ? world_.after(*master_, delay, std::move(send)) : send();
  }

  void on_master_heartbeat() {
    world_.after(*master_, world_.cluster.heartbeat_seconds, [this] { on_master_heartbeat(); });
    if (!is_awake()) return;
    take_back_grants([this](const Attempt& granted) { return !job_.is_wanted(*granted.task); });
    for (const Attempt& granted : std::exchange(granted_, {}))
      world_.is_connected(granted.node) ? play_attempt(world_, job_, granted) : granted_.push_back(granted);
    request([this, wanted = reduces_wanted()] {
      if (wanted <= count_of(reduce_requests_)) return;
      reduce_requests_.resize(wanted, world_.now());
      heartbeats_.wake_all();
    });
    if (nodes_open_to_maps_ == 0 && job_.is_waiting(TaskKind::map)) preempt_a_reducer();
  }

  // Only lost nodes or lost map outputs can lead here.
  void preempt_a_reducer() {
    const auto newest_first = std::views::reverse(job_.open_attempts());
    const auto reducer = std::ranges::find_if(newest_first, [this](AttemptId id) {
      return attempt(id).kind == TaskKind::reduce && world_.is_running(id);
    });
    if (reducer != newest_first.end()) job_.give_up(*reducer, Mishap::preempted);
  }

  // Until every map has a container, reducers get a share that grows with the maps' progress, and what the
  // maps cannot use.
  int reduces_wanted() const {
    if (!job_.is_past_slow_start()) return 0;
    if (pending_maps_.count() == 0) return job_.reduces_to_run();
    const double total_mb = static_cast<double>(settings_.node_memory_mb) * job_.usable_nodes() - master_mb_;
    const int finished = job_.finished(TaskKind::map);
    const double share = std::min<double>(ratio(finished, world_.work.maps), settings_.reduce_ramp_up);
    const double unused_mb = total_mb - static_cast<double>(world_.work.maps - finished) * map_mb_;
    return static_cast<int>(
        std::min<double>(job_.reduces_to_run(), std::max(total_mb * share, unused_mb) / reduce_mb_));
  }

  void end_if_done() {
    if (!managing_ || !world_.is_running(*master_) || !job_.all_tasks_finished()) return;
    world_.end_span(*std::exchange(managing_, std::nullopt));
    const SpanId span = world_.begin_span(*master_, Phase::commit);
    world_.after(*master_, world_.cluster.job_commit_seconds, [this, span] {
      world_.when(
          *master_, [this] { return is_awake(); },
          [this, span] {
            world_.end_span(span);
            job_.end_attempt(*master_);
          });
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
  std::optional<SpanId> managing_;
  SimTime master_requested_{};
  int master_failures_ = 0;
  bool is_submitted_ = false;
  std::vector<AttemptId> unreported_;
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
