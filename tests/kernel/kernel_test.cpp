#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernel/fair_share.h"
#include "kernel/random.h"

namespace mrlab {
namespace {

using namespace std::chrono_literals;

TEST(EventQueue, RunsByTimeThenByOrderOfAdding) {
  EventQueue events;
  std::string order;
  events.at(2s, [&] { order += 'd'; });
  events.at(1s, [&] {
    order += 'a';
    events.before_time_advances([&] { order += '|'; });
    events.after(0s, [&] { order += 'c'; });
  });
  events.at(1s, [&] { order += 'b'; });
  while (events.step()) {
  }
  EXPECT_EQ(order, "abc|d");
  EXPECT_EQ(events.now(), 2s);
}

struct Arrival {
  double at;
  Demand demand;
};

std::vector<double> finish_times(const std::vector<double>& capacities,
                                 const std::vector<Arrival>& arrivals) {
  EventQueue events;
  FairShare shared(events, [](ResourceId /*resource*/, double load) { EXPECT_LE(load, 1 + 1e-9); });
  for (const double capacity : capacities) shared.add_resource(capacity);
  std::vector<double> times(arrivals.size(), -1);
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    events.at(from_seconds(arrivals[i].at),
              [&, i] { shared.start(arrivals[i].demand, [&, i] { times[i] = to_seconds(events.now()); }); });
  }
  while (events.step()) {
  }
  return times;
}

// The definition: all rates rise together, and each stops at its own limit or when a resource of its is full.
std::vector<double> max_min_rates(std::vector<double> spare, const std::vector<const Demand*>& demands) {
  std::vector<double> rates(demands.size());
  std::vector<std::size_t> rising(demands.size());
  std::iota(rising.begin(), rising.end(), 0);
  while (!rising.empty()) {
    std::vector<int> users(spare.size());
    double rise = INFINITY;
    for (const std::size_t i : rising) {
      rise = std::min(rise, demands[i]->max_rate - rates[i]);
      for (const ResourceId resource : demands[i]->path) ++users[resource];
    }
    for (std::size_t r = 0; r < spare.size(); ++r)
      rise = users[r] > 0 ? std::min(rise, spare[r] / users[r]) : rise;
    for (std::size_t r = 0; r < spare.size(); ++r) spare[r] -= rise * users[r];
    std::erase_if(rising, [&](std::size_t i) {
      rates[i] += rise;
      return rates[i] >= demands[i]->max_rate - 1e-12 ||
             std::ranges::any_of(demands[i]->path, [&](ResourceId r) { return spare[r] < 1e-12; });
    });
  }
  return rates;
}

std::vector<double> naive_finish_times(const std::vector<double>& capacities, std::vector<Arrival> arrivals) {
  std::vector<double> times(arrivals.size(), -1);
  for (double now = 0; std::ranges::count(times, -1) > 0;) {
    double wait = INFINITY;
    std::vector<std::size_t> active;
    std::vector<const Demand*> demands;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (arrivals[i].at > now + 1e-12) {
        wait = std::min(wait, arrivals[i].at - now);
      } else if (times[i] < 0) {
        active.push_back(i);
        demands.push_back(&arrivals[i].demand);
      }
    }
    const std::vector<double> rates = max_min_rates(capacities, demands);
    for (std::size_t k = 0; k < active.size(); ++k) wait = std::min(wait, demands[k]->amount / rates[k]);
    now += wait;
    for (std::size_t k = 0; k < active.size(); ++k) {
      arrivals[active[k]].demand.amount -= rates[k] * wait;
      if (demands[k]->amount < 1e-9) times[active[k]] = now;
    }
  }
  return times;
}

TEST(FairShare, AFlowHeldBackElsewhereLeavesItsShareToOthers) {
  // The first flow gets 2 from the narrow link, so the second gets 8 of the wide one: 16 / 8 = 2 s.
  // The first is no faster for that: 20 / 2 = 10 s.
  EXPECT_EQ(finish_times({2, 10}, {{0, {{0, 1}, 20}}, {0, {{1}, 16}}}), (std::vector<double>{10, 2}));
}

TEST(FairShare, ThreadsShareCoresButNeverUseTwo) {
  // Four threads on two cores run at half speed until two end at 2 s. The others have 1 s of work left.
  const std::vector<Arrival> threads = {
      {0, {{0}, 1, 1}}, {0, {{0}, 1, 1}}, {0, {{0}, 2, 1}}, {0, {{0}, 2, 1}}};
  EXPECT_EQ(finish_times({2}, threads), (std::vector<double>{2, 2, 3, 3}));
}

TEST(FairShare, FollowsCancelsNewCapacitiesAndUsage) {
  EventQueue events;
  FairShare shared(events, [](ResourceId /*resource*/, double /*load*/) {});
  shared.add_resource(12);
  const FairShare::Handle heavy = shared.start({{0}, 100, unlimited, {2}}, [] { ADD_FAILURE(); });
  SimTime end{};
  shared.start({{0}, 28}, [&] { end = events.now(); });
  // Both go at 4 for a second. Then the one that is left goes at 12 for another, and at 3 for its last 12.
  events.at(1s, [&] {
    EXPECT_DOUBLE_EQ(shared.fraction_left(heavy), 0.96);
    shared.cancel(heavy);
  });
  events.at(2s, [&] { shared.set_capacity(0, 6, 3); });
  while (events.step()) {
  }
  EXPECT_EQ(end, 6s);
}

TEST(FairShare, AgreesWithTheDefinitionOnRandomFlows) {
  Random random(1, "fair share");
  for (int round = 0; round < 3000; ++round) {
    std::vector<double> capacities(1 + random.below(8));
    for (double& capacity : capacities) capacity = (1 + random.below(20)) * (random.below(3) == 0 ? 4 : 1);
    std::vector<Arrival> arrivals(1 + random.below(25));
    for (auto& [at, demand] : arrivals) {
      at = random.below(6);
      demand.amount = random.below(40);
      if (random.below(3) <= round % 3) demand.max_rate = 0.5 + random.below(4);
      for (int hop = random.below(3); hop >= 0; --hop)
        demand.path.push_back(random.below(static_cast<int>(capacities.size())));
    }
    const std::vector<double> expected = naive_finish_times(capacities, arrivals);
    const std::vector<double> actual = finish_times(capacities, arrivals);
    for (std::size_t i = 0; i < arrivals.size(); ++i)
      ASSERT_NEAR(actual[i], expected[i], 1e-5) << "round " << round;
  }
}

}  // namespace
}  // namespace mrlab
