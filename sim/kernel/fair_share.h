#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <tuple>
#include <vector>

#include "kernel/event_queue.h"

namespace mrlab {

using ResourceId = int;

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// Work that uses several resources at one rate: a transfer over a disk and links, or a thread on a processor.
struct Demand {
  std::vector<ResourceId> path;  // not empty; a resource named twice is used twice
  double amount = 0;
  double max_rate = unlimited;
  // How much of each resource a unit of the amount takes, above zero. Empty for one of each.
  std::vector<double> usage = {};

  double usage_at(std::size_t index) const { return usage.empty() ? 1 : usage[index]; }
};

// Shares resources among concurrent demands, max-min fairly, and says when each is done.
class FairShare {
 public:
  // Told whenever the rate through a resource may have changed.
  using LoadListener = std::function<void(ResourceId, double fraction_of_capacity)>;
  struct Handle {
    int flow = 0;
    std::uint64_t order = 0;  // zero for no flow
  };

  FairShare(EventQueue& events, LoadListener listener) : events_(events), listener_(std::move(listener)) {}

  // `capacity` is in amount per second. Resources that are `in_rounds` are shared anew only now and then, a
  // small fraction of the time so far apart; until then a new flow gets what is spare, or an equal share. A
  // path must not mix the two kinds.
  ResourceId add_resource(double capacity, bool in_rounds = false);
  // No one flow through the resource goes faster than `max_rate`.
  void set_capacity(ResourceId id, double capacity, double max_rate = unlimited);

  Handle start(Demand demand, Action done);
  // Both also take a flow that has ended.
  double fraction_left(Handle handle) const;
  void cancel(Handle handle);

 private:
  using FlowId = int;
  struct Flow {
    Demand demand;
    Action done;
    std::uint64_t order = 0;
    double left = 0;  // at `settled`
    double rate = 0;
    double limit = 0;
    double next_rate = 0;
    SimTime settled{};
    SimTime finish{};
    std::uint64_t visited = 0;
    bool fixed = false;
    bool in_rounds = false;
    bool is_listed = false;  // in finishes_
  };
  struct Resource {
    double capacity = 0;
    double max_rate = unlimited;
    bool in_rounds = false;
    std::vector<FlowId> flows;
    std::uint64_t visited = 0;
    bool is_whole = false;  // all its flows are among the affected
    double spare = 0;
    double room = 0;   // what is left for the affected flows that have no rate yet
    double usage = 0;  // of all its flows
    int unfixed = 0;
    double unfixed_usage = 0;
  };

  bool is_flowing(Handle handle) const {
    return handle.order != 0 && flows_[handle.flow].order == handle.order;
  }
  // What has changed since the rates were last set.
  struct Changes {
    std::vector<FlowId> started;
    std::vector<ResourceId> loaded;  // only their load has changed, unless they fill
    std::vector<ResourceId> shared;  // their flows may get other rates
  };

  void mark_changed(ResourceId id, bool may_hold_back);
  void start_between_rounds(FlowId id);
  void plan_round();
  void play_round();
  void rebalance(Changes& changes);
  void gather_affected(const Changes& changes, double least_spare);
  void add_affected(FlowId id, double least_spare);
  Resource& visit(ResourceId id);
  void fill_rates();
  void fix_rate(FlowId id, double rate);
  void set_rate(FlowId id, double rate);
  void list_finish(FlowId id);
  double left_of(const Flow& flow) const;
  Action remove(FlowId id);
  void arm_alarm();

  EventQueue& events_;
  LoadListener listener_;
  std::vector<Resource> resources_;
  std::vector<Flow> flows_;
  std::vector<FlowId> unused_ids_;
  // Of the flows in rounds, only those that end before the next.
  std::set<std::tuple<SimTime, std::uint64_t, FlowId>> finishes_;
  Changes changes_;
  Changes changes_in_round_;
  // What one rebalance() solves.
  std::vector<ResourceId> waiting_;
  std::vector<ResourceId> affected_resources_;
  std::vector<FlowId> affected_flows_;
  int unfixed_flows_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t epoch_ = 0;
  SimTime alarm_ = SimTime::max();
  SimTime next_round_{};
  bool is_round_planned_ = false;
  bool is_rebalance_planned_ = false;
};

}  // namespace mrlab
