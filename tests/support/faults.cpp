#include "support/faults.h"

#include <array>

#include "base/numbers.h"

namespace mrlab::test {
namespace {

Fault random_task_fault(Fault fault, const Recording& calm, Random& random) {
  const bool has_master = calm.info.scheduler == Scheduler::yarn;
  const TaskId task = random.below(count_of(calm.work.tasks));
  fault.task = has_master && random.below(4) == 0 ? "master" : task_name(calm, task);
  if (random.below(2) == 0) return fault;
  fault.at.reset();
  fault.count = random.pick(std::array{1, 1, 2, 3, 4});
  return fault;
}

std::optional<Fault> random_corruption(Fault fault, const Recording& calm, Random& random) {
  const Split split = random.pick(calm.work.splits);
  if (split.length == 0) return std::nullopt;
  const HdfsFile& file = calm.layout.files[split.file];
  fault.file = file.path;
  fault.block = file.block_at(split.offset) - file.first_block;
  fault.count = 1 + random.below(3);
  fault.at = *fault.at / 3;
  return fault;
}

std::optional<Fault> random_fault(const Recording& calm, Random& random) {
  using enum FaultKind;
  Fault fault{random.pick(std::array{kill, kill, kill, revive, slow, slow_processor, slow_disk, cut,
                                     reconnect, FaultKind::fail, corrupt})};
  const int later = random.below(5) == 0 ? 700 : 0;
  fault.at = from_seconds(random.fraction() * (to_seconds(calm.timeline.end) + later));
  if (fault.kind == FaultKind::fail) return random_task_fault(fault, calm, random);
  if (fault.kind == corrupt) return random_corruption(fault, calm, random);
  if (fault.kind == cut || fault.kind == reconnect) {
    fault.rack = random.below(calm.info.racks);
  } else {
    // Nodes that do something are the likelier.
    fault.node = random.pick(calm.timeline.attempts).node;
    if (random.below(3) == 0) fault.node = random.below(calm.info.nodes);
  }
  if (fault.is_slowdown()) fault.factor = random.pick(std::array{2, 10, 40});
  if (fault.kind != revive && fault.kind != reconnect && random.below(2) == 0)
    fault.lasts = from_seconds(random.pick(std::array{0.2, 5.0, 100.0, 615.0, 900.0}));
  return fault;
}

}  // namespace

void add_random_faults(Scenario& scenario, const Recording& calm, Random& random) {
  for (int left = 1 + random.below(5); left > 0; --left) {
    if (const std::optional<Fault> fault = random_fault(calm, random)) scenario.faults.push_back(*fault);
  }
  for (const char* setting :
       {"mapreduce.task.timeout=20000", "yarn.nm.liveness-monitor.expiry-interval-ms=40000",
        "dfs.namenode.heartbeat.recheck-interval=1000", "mapreduce.reduce.shuffle.connect.timeout=3000"}) {
    if (random.below(4) == 0) scenario.configuration.set(setting);
  }
}

Scenario random_faulty_scenario(Random& random) {
  Scenario scenario = random_scenario(random);
  if (random.below(6) == 0) scenario.configuration.set("mrlab.shuffle.model=grouped");
  add_random_faults(scenario, simulate(scenario).last(), random);
  return scenario;
}

Scenario without_backups(Scenario scenario) {
  scenario.configuration.set("mapreduce.map.speculative=false");
  scenario.configuration.set("mapreduce.reduce.speculative=false");
  return scenario;
}

Scenario with_faults(Scenario scenario, const std::string& toml) {
  for (const Fault& fault : parse_scenario(toml, "faults.toml").faults) scenario.faults.push_back(fault);
  return scenario;
}

}  // namespace mrlab::test
