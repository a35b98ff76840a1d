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
constexpr double rounding_error = 1e-6;
constexpr double spare_when_nearly_full = 0.1;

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
  mark_changed(id, true);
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
    // A flow without a limit goes as fast as one of its resources lets it.
    mark_changed(resource, demand.max_rate == unlimited || demand.path.size() == 1);
  }
  Flow& flow = flows_[id] = {.demand = std::move(demand), .done = std::move(done), .order = ++started_};
  flow.left = flow.demand.amount;
  flow.in_rounds = resources_[flow.demand.path.front()].in_rounds;
  flow.in_rounds ? start_between_rounds(id) : changes_.started.push_back(id);
  return {id, started_};
}

double FairShare::fraction_left(Handle handle) const {
  return is_flowing(handle) ? ratio(left_of(flows_[handle.flow]), flows_[handle.flow].demand.amount) : 0;
}

void FairShare::cancel(Handle handle) {
  if (is_flowing(handle)) remove(handle.flow);
}

void FairShare::mark_changed(ResourceId id, bool may_hold_back) {
  if (resources_[id].in_rounds) {
    changes_in_round_.shared.push_back(id);
    plan_round();
    return;
  }
  (may_hold_back ? changes_.shared : changes_.loaded).push_back(id);
  if (std::exchange(is_rebalance_planned_, true)) return;
  events_.before_time_advances([this] {
    is_rebalance_planned_ = false;
    rebalance(changes_);
  });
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
  rebalance(changes_in_round_);
  for (FlowId id = 0; id < count_of(flows_); ++id) {
    if (is_in_rounds(flows_[id]) && !flows_[id].is_listed) list_finish(id);
  }
  arm_alarm();
}

// A resource that is not full holds no flow back, so a change does not spread through it. Without that, the
// uplinks would make each change one of the whole cluster. If such a resource fills after all, the flows are
// gathered again, more widely.
void FairShare::rebalance(Changes& changes) {
  const auto has_filled = [this](ResourceId id) {
    const Resource& resource = resources_[id];
    return !resource.is_whole && resource.room < resource.capacity * rounding_error;
  };
  for (const double least_spare : {spare_when_nearly_full, spare_when_nearly_full, unlimited}) {
    gather_affected(changes, least_spare);
    fill_rates();
    const std::size_t before = changes.shared.size();
    std::ranges::copy_if(affected_resources_, std::back_inserter(changes.shared), has_filled);
    if (changes.shared.size() == before) break;
  }
  changes.started.clear();
  changes.loaded.clear();
  changes.shared.clear();
  for (const FlowId id : affected_flows_) {
    if (flows_[id].next_rate != flows_[id].rate) set_rate(id, flows_[id].next_rate);
  }
  for (const ResourceId id : affected_resources_) {
    Resource& resource = resources_[id];
    resource.spare = resource.room;
    listener_(id, 1 - resource.spare / resource.capacity);
  }
  arm_alarm();
}

// Takes the new flows and those of the shared resources, and goes on through those that have less than this
// share spare.
void FairShare::gather_affected(const Changes& changes, double least_spare) {
  ++epoch_;
  affected_resources_.clear();
  affected_flows_.clear();
  waiting_ = changes.shared;
  for (const ResourceId id : changes.loaded) visit(id);
  for (const FlowId id : changes.started) {
    if (flows_[id].order != 0 && !flows_[id].in_rounds) add_affected(id, least_spare);
  }
  while (!waiting_.empty()) {
    Resource& resource = visit(waiting_.back());
    waiting_.pop_back();
    if (std::exchange(resource.is_whole, true)) continue;
    for (const FlowId flow : resource.flows) add_affected(flow, least_spare);
    resource.room = resource.capacity;
  }
}

FairShare::Resource& FairShare::visit(ResourceId id) {
  Resource& resource = resources_[id];
  if (std::exchange(resource.visited, epoch_) == epoch_) return resource;
  resource.is_whole = false;
  resource.room = resource.spare;
  resource.unfixed = 0;
  resource.unfixed_usage = 0;
  affected_resources_.push_back(id);
  return resource;
}

void FairShare::add_affected(FlowId id, double least_spare) {
  Flow& flow = flows_[id];
  if (std::exchange(flow.visited, epoch_) == epoch_) return;
  flow.fixed = false;
  flow.limit = flow.demand.max_rate;
  affected_flows_.push_back(id);
  for (std::size_t index = 0; index < flow.demand.path.size(); ++index) {
    Resource& resource = visit(flow.demand.path[index]);
    if (resource.unfixed++ == 0 && resource.spare < least_spare * resource.capacity)
      waiting_.push_back(flow.demand.path[index]);
    resource.unfixed_usage += flow.demand.usage_at(index);
    resource.room += flow.rate * flow.demand.usage_at(index);
    flow.limit = std::min(flow.limit, resource.max_rate);
  }
}

// Progressive filling: the tightest constraint, a resource's equal share or a flow's own limit, fixes its
// flows first. Fixing only raises other shares, so a stale heap entry is merely too low, and is put back.
void FairShare::fill_rates() {
  using Share = std::pair<double, int>;
  const auto share_of = [this](ResourceId id) { return resources_[id].room / resources_[id].unfixed_usage; };
  std::vector<Share> shares;
  shares.reserve(affected_resources_.size());
  for (const ResourceId id : affected_resources_) {
    if (resources_[id].is_whole && resources_[id].unfixed > 0) shares.emplace_back(share_of(id), id);
  }
  std::priority_queue tightest(std::greater{}, std::move(shares));
  std::vector<Share> limits;
  for (const FlowId id : affected_flows_) {
    if (flows_[id].limit < unlimited) limits.emplace_back(flows_[id].limit, id);
  }
  std::ranges::sort(limits);

  auto slowest = limits.begin();
  for (unfixed_flows_ = count_of(affected_flows_); unfixed_flows_ > 0;) {
    const auto [share, id] = tightest.empty() ? Share(unlimited, 0) : tightest.top();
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
  flow.next_rate = rate;
  --unfixed_flows_;
  for (std::size_t index = 0; index < flow.demand.path.size(); ++index) {
    Resource& resource = resources_[flow.demand.path[index]];
    resource.room -= rate * flow.demand.usage_at(index);
    resource.unfixed_usage -= flow.demand.usage_at(index);
    --resource.unfixed;
  }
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
    mark_changed(flow.demand.path[index],
                 resource.flows.empty() || resource.spare < resource.capacity * rounding_error);
    resource.spare += flow.rate * flow.demand.usage_at(index);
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
    if (!is_rebalance_planned_) arm_alarm();
  });
}

}  // namespace mrlab
