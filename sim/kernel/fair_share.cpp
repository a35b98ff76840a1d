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

}  // namespace

ResourceId FairShare::add_resource(double capacity) {
  resources_.emplace_back().capacity = capacity;
  return count_of(resources_) - 1;
}

void FairShare::start(Demand demand, Action done) {
  if (unused_ids_.empty()) {
    unused_ids_.push_back(count_of(flows_));
    flows_.emplace_back();
  }
  const FlowId id = unused_ids_.back();
  unused_ids_.pop_back();
  for (const ResourceId resource : demand.path) resources_[resource].flows.push_back(id);
  mark_changed(demand);
  flows_[id] = {.demand = std::move(demand), .done = std::move(done), .order = started_++};
}

void FairShare::mark_changed(const Demand& demand) {
  if (changed_.empty()) events_.before_time_advances([this] { rebalance(); });
  changed_.insert(changed_.end(), demand.path.begin(), demand.path.end());
}

void FairShare::rebalance() {
  gather_affected();
  fill_rates();
  for (const ResourceId id : affected_resources_) {
    listener_(id, 1 - resources_[id].spare / resources_[id].capacity);
  }
  arm_alarm();
}

void FairShare::gather_affected() {
  ++epoch_;
  affected_resources_.clear();
  affected_flows_.clear();
  while (!changed_.empty()) {
    const ResourceId id = changed_.back();
    changed_.pop_back();
    Resource& resource = resources_[id];
    if (std::exchange(resource.visited, epoch_) == epoch_) continue;
    resource.spare = resource.capacity;
    resource.unfixed = count_of(resource.flows);
    affected_resources_.push_back(id);
    for (const FlowId flow_id : resource.flows) {
      Flow& flow = flows_[flow_id];
      if (std::exchange(flow.visited, epoch_) == epoch_) continue;
      flow.fixed = false;
      affected_flows_.push_back(flow_id);
      changed_.insert(changed_.end(), flow.demand.path.begin(), flow.demand.path.end());
    }
  }
}

// Progressive filling: the tightest constraint, a resource's equal share or a flow's own limit, fixes its
// flows first. Fixing only raises other shares, so a stale heap entry is merely too low, and is put back.
void FairShare::fill_rates() {
  using Share = std::pair<double, ResourceId>;
  const auto share_of = [this](ResourceId id) { return resources_[id].spare / resources_[id].unfixed; };
  std::priority_queue<Share, std::vector<Share>, std::greater<>> tightest;
  for (const ResourceId id : affected_resources_) {
    if (resources_[id].unfixed > 0) tightest.emplace(share_of(id), id);
  }
  std::ranges::sort(affected_flows_, {},
                    [this](FlowId id) { return std::pair(flows_[id].demand.max_rate, id); });

  auto slowest = affected_flows_.begin();
  while (!tightest.empty()) {
    const auto [share, id] = tightest.top();
    if (slowest != affected_flows_.end() && flows_[*slowest].demand.max_rate <= share) {
      fix_rate(*slowest, flows_[*slowest].demand.max_rate);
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
  for (const ResourceId resource : flow.demand.path) {
    resources_[resource].spare -= rate;
    --resources_[resource].unfixed;
  }
  if (rate == flow.rate) return;

  const SimTime now = events_.now();
  flow.demand.amount = std::max(0.0, flow.demand.amount - flow.rate * to_seconds(now - flow.settled));
  const double seconds = flow.demand.amount / rate;
  if (to_seconds(now) + seconds > longest_run_seconds) {
    fail("the job would run for more than a simulated year; check the cluster's speeds");
  }
  finishes_.erase({flow.finish, flow.order, id});
  flow.rate = rate;
  flow.settled = now;
  flow.finish = now + std::chrono::ceil<SimTime>(std::chrono::duration<double>(seconds));
  finishes_.emplace(flow.finish, flow.order, id);
}

void FairShare::arm_alarm() {
  if (finishes_.empty()) return;
  const SimTime first = std::get<SimTime>(*finishes_.begin());
  if (first >= alarm_) return;
  alarm_ = first;
  events_.at(first, [this, first] {
    if (alarm_ != first) return;
    alarm_ = SimTime::max();
    finish_due_flows();
    if (changed_.empty()) arm_alarm();
  });
}

void FairShare::finish_due_flows() {
  while (!finishes_.empty() && std::get<SimTime>(*finishes_.begin()) <= events_.now()) {
    const FlowId id = std::get<FlowId>(*finishes_.begin());
    finishes_.erase(finishes_.begin());
    const Flow flow = std::move(flows_[id]);
    for (const ResourceId resource : flow.demand.path) std::erase(resources_[resource].flows, id);
    mark_changed(flow.demand);
    unused_ids_.push_back(id);
    flow.done();
  }
}

}  // namespace mrlab
