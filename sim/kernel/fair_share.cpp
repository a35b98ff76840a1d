#include "kernel/fair_share.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "base/error.h"
#include "base/numbers.h"

namespace mrlab {
namespace {

constexpr double longest_run_seconds = 365.0 * 24 * 3600;
constexpr SimTime shortest_round = from_seconds(0.05);
constexpr int rounds_in_time_so_far = 250;

}  // namespace

ResourceId FairShare::add_resource(double capacity, bool in_rounds) {
  Resource& resource = resources_.emplace_back();
  resource.capacity = resource.spare = capacity;
  resource.in_rounds = in_rounds;
  return count_of(resources_) - 1;
}

void FairShare::set_capacity(ResourceId id, double capacity, double max_rate) {
  Resource& resource = resources_[id];
  resource.spare += capacity - std::exchange(resource.capacity, capacity);
  resource.max_rate = max_rate;
  mark_changed(id);
}

FairShare::Handle FairShare::start(Demand demand, Action done) {
  if (unused_ids_.empty()) {
    unused_ids_.push_back(count_of(flows_));
    flows_.emplace_back();
  }
  const FlowId id = unused_ids_.back();
  unused_ids_.pop_back();
  for (std::size_t index = 0; const ResourceId resource : demand.path) {
    resources_[resource].flows.push_back(id);
    resources_[resource].usage += demand.usage_at(index++);
    mark_changed(resource);
  }
  Flow& flow = flows_[id] = {.demand = std::move(demand), .done = std::move(done), .order = ++started_};
  flow.left = flow.demand.amount;
  flow.in_rounds = resources_[flow.demand.path.front()].in_rounds;
  if (flow.in_rounds) start_between_rounds(id);
  return {id, started_};
}

double FairShare::fraction_left(Handle handle) const {
  return is_flowing(handle) ? ratio(left_of(flows_[handle.flow]), flows_[handle.flow].demand.amount) : 0;
}

void FairShare::cancel(Handle handle) {
  if (is_flowing(handle)) remove(handle.flow);
}

void FairShare::mark_changed(ResourceId id) {
  if (resources_[id].in_rounds) {
    changed_in_round_.push_back(id);
    plan_round();
    return;
  }
  if (changed_.empty()) events_.before_time_advances([this] { rebalance(changed_); });
  changed_.push_back(id);
}

void FairShare::start_between_rounds(FlowId id) {
  const Demand& demand = flows_[id].demand;
  double rate = demand.max_rate;
  for (std::size_t index = 0; index < demand.path.size(); ++index) {
    const Resource& resource = resources_[demand.path[index]];
    rate = std::min({rate, resource.max_rate,
                     std::max(resource.spare / demand.usage_at(index), resource.capacity / resource.usage)});
  }
  for (std::size_t index = 0; index < demand.path.size(); ++index)
    resources_[demand.path[index]].spare -= rate * demand.usage_at(index);
  set_rate(id, rate);
  arm_alarm();
}

void FairShare::plan_round() {
  if (std::exchange(is_round_planned_, true)) return;
  next_round_ = events_.now() + std::max(shortest_round, events_.now() / rounds_in_time_so_far);
  events_.at(next_round_, [this] { play_round(); });
}

void FairShare::play_round() {
  is_round_planned_ = false;
  const auto is_in_rounds = [](const Flow& flow) { return flow.order != 0 && flow.in_rounds; };
  if (std::ranges::any_of(flows_, is_in_rounds)) plan_round();
  rebalance(changed_in_round_);
  for (FlowId id = 0; id < count_of(flows_); ++id) {
    if (is_in_rounds(flows_[id]) && !flows_[id].is_listed) list_finish(id);
  }
  arm_alarm();
}

void FairShare::rebalance(std::vector<ResourceId>& changed) {
  gather_affected(changed);
  fill_rates();
  for (const ResourceId id : affected_resources_) {
    listener_(id, 1 - resources_[id].spare / resources_[id].capacity);
  }
  arm_alarm();
}

void FairShare::gather_affected(std::vector<ResourceId>& changed) {
  ++epoch_;
  affected_resources_.clear();
  affected_flows_.clear();
  while (!changed.empty()) {
    const ResourceId id = changed.back();
    changed.pop_back();
    Resource& resource = resources_[id];
    if (std::exchange(resource.visited, epoch_) == epoch_) continue;
    resource.spare = resource.capacity;
    resource.unfixed = count_of(resource.flows);
    resource.unfixed_usage = resource.usage;
    affected_resources_.push_back(id);
    for (const FlowId flow_id : resource.flows) {
      Flow& flow = flows_[flow_id];
      if (std::exchange(flow.visited, epoch_) != epoch_) {
        flow.fixed = false;
        flow.limit = flow.demand.max_rate;
        affected_flows_.push_back(flow_id);
        changed.insert(changed.end(), flow.demand.path.begin(), flow.demand.path.end());
      }
      flow.limit = std::min(flow.limit, resource.max_rate);
    }
  }
}

// Progressive filling: the tightest constraint, a resource's equal share or a flow's own limit, fixes its
// flows first. Fixing only raises other shares, so a stale heap entry is merely too low, and is put back.
void FairShare::fill_rates() {
  using Share = std::pair<double, int>;
  const auto share_of = [this](ResourceId id) { return resources_[id].spare / resources_[id].unfixed_usage; };
  std::priority_queue<Share, std::vector<Share>, std::greater<>> tightest;
  for (const ResourceId id : affected_resources_) {
    if (resources_[id].unfixed > 0) tightest.emplace(share_of(id), id);
  }
  std::vector<Share> limits;
  for (const FlowId id : affected_flows_) {
    if (flows_[id].limit < unlimited) limits.emplace_back(flows_[id].limit, id);
  }
  std::ranges::sort(limits);

  auto slowest = limits.begin();
  while (!tightest.empty()) {
    const auto [share, id] = tightest.top();
    if (slowest != limits.end() && slowest->first <= share) {
      fix_rate(slowest->second, slowest->first);
      ++slowest;
      continue;
    }
    tightest.pop();
    if (resources_[id].unfixed == 0) continue;
    if (share_of(id) > share) {
      tightest.emplace(share_of(id), id);
    } else {
      for (const FlowId flow : resources_[id].flows) fix_rate(flow, share);
    }
  }
}

void FairShare::fix_rate(FlowId id, double rate) {
  Flow& flow = flows_[id];
  if (std::exchange(flow.fixed, true)) return;
  for (std::size_t index = 0; index < flow.demand.path.size(); ++index) {
    Resource& resource = resources_[flow.demand.path[index]];
    resource.spare -= rate * flow.demand.usage_at(index);
    resource.unfixed_usage -= flow.demand.usage_at(index);
    --resource.unfixed;
  }
  if (rate != flow.rate) set_rate(id, rate);
}

double FairShare::left_of(const Flow& flow) const {
  return std::max(0.0, flow.left - flow.rate * to_seconds(events_.now() - flow.settled));
}

void FairShare::set_rate(FlowId id, double rate) {
  Flow& flow = flows_[id];
  const SimTime now = events_.now();
  flow.left = left_of(flow);
  const double seconds = flow.left / rate;
  if (to_seconds(now) + seconds > longest_run_seconds) {
    fail("the job would run for more than a simulated year; check the cluster's speeds");
  }
  if (std::exchange(flow.is_listed, false)) finishes_.erase({flow.finish, flow.order, id});
  flow.rate = rate;
  flow.settled = now;
  flow.finish = now + std::chrono::ceil<SimTime>(std::chrono::duration<double>(seconds));
  list_finish(id);
}

void FairShare::list_finish(FlowId id) {
  Flow& flow = flows_[id];
  flow.is_listed = !flow.in_rounds || flow.finish <= next_round_;
  if (flow.is_listed) finishes_.emplace(flow.finish, flow.order, id);
}

Action FairShare::remove(FlowId id) {
  Flow flow = std::exchange(flows_[id], {});
  if (flow.is_listed) finishes_.erase({flow.finish, flow.order, id});
  for (std::size_t index = 0; index < flow.demand.path.size(); ++index) {
    Resource& resource = resources_[flow.demand.path[index]];
    resource.flows.erase(std::ranges::find(resource.flows, id));
    resource.usage = resource.flows.empty() ? 0 : resource.usage - flow.demand.usage_at(index);
    resource.spare += flow.rate * flow.demand.usage_at(index);
    mark_changed(flow.demand.path[index]);
  }
  unused_ids_.push_back(id);
  return std::move(flow.done);
}

void FairShare::arm_alarm() {
  if (finishes_.empty()) return;
  const SimTime first = std::get<SimTime>(*finishes_.begin());
  if (first >= alarm_) return;
  alarm_ = first;
  events_.at(first, [this, first] {
    if (alarm_ != first) return;
    while (!finishes_.empty() && std::get<SimTime>(*finishes_.begin()) <= first)
      remove(std::get<FlowId>(*finishes_.begin()))();
    alarm_ = SimTime::max();
    if (changed_.empty()) arm_alarm();
  });
}

}  // namespace mrlab
