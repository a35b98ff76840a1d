#include "scheduler/world.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"

namespace mrlab {
namespace {

// A grouped run samples its loads, the more rarely the more nodes it has and the longer it has run.
constexpr double shortest_sample_seconds = 0.1;
constexpr double node_samples_in_time_so_far = 40'000;

}  // namespace

World::World(const ScheduleRequest& job_request, Hdfs& file_system)
    : request(job_request),
      cluster(request.cluster),
      settings(request.settings),
      work(request.job.work),
      hdfs(file_system),
      topology(cluster.topology()),
      resources(events, [this](ResourceId device, double fraction) { note_load(device, fraction); }),
      hardware(cluster, resources, request.is_grouped),
      replica_choice(request.seed, "replica"),
      fetch_choice(request.seed, "fetch"),
      is_up_(cluster.nodes, 1),
      is_connected_(is_up_),
      is_cut_off_(topology.racks()),
      load_percent_(hardware.devices().size()),
      written_percent_(load_percent_) {
  timeline.devices = hardware.devices();
}

void World::note(Incident incident, std::optional<SimTime> since) {
  incident.since = std::max(since.value_or(now()), SimTime());
  incident.at = now();
  timeline.incidents.push_back(incident);
}

AttemptId World::begin(const Attempt& attempt) {
  timeline.attempts.push_back(attempt);
  timeline.attempts.back().start = now();
  activities_.emplace_back();
  return count_of(activities_) - 1;
}

void World::keep_while_running(AttemptId attempt, std::shared_ptr<void> object) {
  activities_[attempt].kept = std::move(object);
}

void World::stop(AttemptId attempt) {
  Activity activity = std::exchange(activities_[attempt], {false, {}, {}, {}, {}});
  timeline.attempts[attempt].end = now();
  for (const TransferId id : activity.transfers) cut_short(id);
  for (const FairShare::Handle flow : activity.flows) resources.cancel(flow);
  for (const SpanId span : activity.spans) {
    timeline.spans[span].end = now();
    timeline.spans[span].is_cut_short = true;
    watched_.erase(span);
  }
  // The caller may be one of its methods.
  after(0, [kept = std::move(activity.kept)] {});
}

void World::after(AttemptId attempt, double seconds, Action action) {
  after(seconds, [this, attempt, action = std::move(action)] {
    if (is_running(attempt)) action();
  });
}

FairShare::Handle World::use(AttemptId attempt, Demand demand, Action done) {
  return activities_[attempt].flows.emplace_back(resources.start(std::move(demand), std::move(done)));
}

void World::when(AttemptId attempt, Condition condition, Action action, double timeout, Action timed_out) {
  if (condition()) {
    action();
    return;
  }
  const int id = waits_begun_++;
  waits_.emplace(id, Wait{attempt, std::move(condition), std::move(action)});
  if (timeout == unlimited) return;
  after(attempt, timeout, [this, id, timed_out = std::move(timed_out)] {
    if (waits_.erase(id) > 0) timed_out();
  });
}

SpanId World::begin_span(AttemptId attempt, Phase phase, std::optional<OperationId> operation) {
  const bool in_background = operation && work.operations[*operation].is_during_shuffle();
  activities_[attempt].spans.push_back(count_of(timeline.spans));
  timeline.spans.push_back({attempt, phase, operation, in_background, now(), now(), {}});
  return count_of(timeline.spans) - 1;
}

void World::end_span(SpanId span) {
  timeline.spans[span].end = now();
  std::erase(activities_[timeline.spans[span].attempt].spans, span);
  watched_.erase(span);
}

void World::watch_span(SpanId span, std::function<double()> fraction_done) {
  watched_[span] = std::move(fraction_done);
}

void World::before_fault() {
  for (const auto& [span, fraction_done] : std::exchange(watched_, {})) {
    timeline.spans[span].fault_time = now();
    timeline.spans[span].done_at_fault = fraction_done();
  }
}

TransferId World::begin_transfer(Transfer transfer) {
  const TransferId id = count_of(timeline.transfers);
  transfer.start = now();
  timeline.transfers.push_back(std::move(transfer));
  activities_[attempt_of(id)].transfers.push_back(id);
  return id;
}

void World::end_transfer(TransferId id) {
  timeline.transfers[id].end = now();
  std::erase(activities_[attempt_of(id)].transfers, id);
  moving_.erase(id);
}

TransferId World::transfer(Transfer transfer, double latency, Demand demand, Action done, OnBreak broken) {
  const TransferId id = begin_transfer(std::move(transfer));
  moving_[id].broken = std::move(broken);
  after(latency, [this, id, demand = std::move(demand), done = std::move(done)]() mutable {
    const auto moving = moving_.find(id);
    if (moving == moving_.end()) return;
    moving->second.flow = resources.start(std::move(demand), [this, id, done = std::move(done)] {
      end_transfer(id);
      done();
    });
  });
  return id;
}

double World::bytes_left(TransferId id) const {
  const auto moving = moving_.find(id);
  const bool has_begun = moving != moving_.end() && moving->second.flow.order != 0;
  const double left = has_begun ? resources.fraction_left(moving->second.flow) : 1;
  return static_cast<double>(timeline.transfers[id].bytes) * left;
}

std::int64_t World::cut_short(TransferId id) {
  Transfer& transfer = timeline.transfers[id];
  const std::int64_t left = std::llround(std::ceil(bytes_left(id)));
  if (moving_.contains(id)) resources.cancel(moving_[id].flow);
  transfer.bytes -= left;
  transfer.is_cut_short = true;
  end_transfer(id);
  return left;
}

bool World::is_whole(const Transfer& transfer) const {
  return std::ranges::all_of(transfer.targets,
                             [&](NodeId target) { return can_reach(transfer.source, target); });
}

void World::set_up(NodeId node, bool is_up) {
  is_up_[node] = static_cast<char>(is_up);
  is_connected_[node] = static_cast<char>(is_up && !is_cut_off(topology.rack_of(node)));
}

void World::set_cut_off(RackId rack, bool is_cut_off) {
  is_cut_off_[rack] = is_cut_off;
  for (NodeId node = topology.first_node(rack); node < topology.first_node(rack + 1); ++node)
    set_up(node, is_up(node));
}

// Each action may end or begin others, so the place is found afresh after it.
void World::health_changed() {
  for (auto next = moving_.begin(); next != moving_.end();) {
    const TransferId id = next->first;
    if (!is_whole(timeline.transfers[id])) {
      const OnBreak broken = std::move(next->second.broken);
      broken(cut_short(id));
    }
    next = moving_.upper_bound(id);
  }
  for (auto next = waits_.begin(); next != waits_.end();) {
    const int id = next->first;
    if (!is_running(next->second.attempt)) {
      waits_.erase(next);
    } else if (next->second.condition()) {
      waits_.extract(next).mapped().action();
    }
    next = waits_.upper_bound(id);
  }
}

void World::note_load(DeviceId device, double fraction) {
  load_percent_[device] = static_cast<int>(std::lround(fraction * 100));
  if (!request.is_grouped) {
    write_load(device);
  } else if (!std::exchange(is_sample_planned_, true)) {
    after(std::max(shortest_sample_seconds, to_seconds(now()) * cluster.nodes / node_samples_in_time_so_far),
          [this] {
            is_sample_planned_ = false;
            for (DeviceId each = 0; each < count_of(load_percent_); ++each) write_load(each);
          });
  }
}

void World::write_load(DeviceId device) {
  const int percent = load_percent_[device];
  if (std::exchange(written_percent_[device], percent) != percent)
    timeline.loads.push_back({device, now(), percent});
}

}  // namespace mrlab
