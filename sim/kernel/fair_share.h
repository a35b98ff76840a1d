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

// Work that uses several resources at one rate: a transfer over a disk and links, or a thread on a processor.
struct Demand {
  std::vector<ResourceId> path;  // not empty; a resource named twice is used twice
  double amount = 0;
  double max_rate = std::numeric_limits<double>::infinity();
};

// Shares resources among concurrent demands, max-min fairly, and says when each is done.
class FairShare {
 public:
  // Told whenever the rate through a resource may have changed.
  using LoadListener = std::function<void(ResourceId, double fraction_of_capacity)>;

  FairShare(EventQueue& events, LoadListener listener) : events_(events), listener_(std::move(listener)) {}

  // `capacity` is in amount per second.
  ResourceId add_resource(double capacity);
  void start(Demand demand, Action done);

 private:
  using FlowId = int;
  struct Flow {
    Demand demand;  // its amount is what remained at `settled`
    Action done;
    std::uint64_t order = 0;
    double rate = 0;
    SimTime settled{};
    SimTime finish{};
    std::uint64_t visited = 0;
    bool fixed = false;
  };
  struct Resource {
    double capacity = 0;
    std::vector<FlowId> flows;
    std::uint64_t visited = 0;
    double spare = 0;
    int unfixed = 0;
  };

  void mark_changed(const Demand& demand);
  void rebalance();
  void gather_affected();
  void fill_rates();
  void fix_rate(FlowId id, double rate);
  void arm_alarm();
  void finish_due_flows();

  EventQueue& events_;
  LoadListener listener_;
  std::vector<Resource> resources_;
  std::vector<Flow> flows_;
  std::vector<FlowId> unused_ids_;
  std::set<std::tuple<SimTime, std::uint64_t, FlowId>> finishes_;
  std::vector<ResourceId> changed_;
  // The connected component that one rebalance() solves.
  std::vector<ResourceId> affected_resources_;
  std::vector<FlowId> affected_flows_;
  std::uint64_t started_ = 0;
  std::uint64_t epoch_ = 0;
  SimTime alarm_ = SimTime::max();
};

}  // namespace mrlab
