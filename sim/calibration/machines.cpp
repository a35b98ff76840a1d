#include "calibration/machines.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/numbers.h"
#include "history/kept_settings.h"

namespace mrlab::calibration {
namespace {

// The most that the job had at once on any one node.
int peak_memory_mb(const Recording& job) {
  std::map<std::pair<NodeId, SimTime>, int> changes;
  for (const Attempt& attempt : job.timeline.attempts) {
    changes[{attempt.node, attempt.start}] += attempt.memory_mb;
    changes[{attempt.node, attempt.end}] -= attempt.memory_mb;
  }
  int held = 0;
  int peak = 0;
  for (const auto& [when, change] : changes) peak = std::max(peak, held += change);
  return peak;
}

// Whether a map had to wait for another to end, so that the nodes were full.
bool has_waves(const Recording& job) {
  SimTime first_end = job.timeline.end;
  SimTime last_start{};
  for (const Attempt& attempt : job.timeline.attempts) {
    if (attempt.kind != TaskKind::map || attempt.number > 0 || attempt.outcome != Outcome::succeeded)
      continue;
    first_end = std::min(first_end, attempt.end);
    last_start = std::max(last_start, attempt.start);
  }
  return last_start > first_end;
}

// An imported configuration is the client's, which need not know the nodes.
int node_memory_of(const Recording& job) {
  if (job.info.origin == Origin::hadoop) return job.info.node_memory_mb;
  return has_waves(job) ? peak_memory_mb(job) : 0;
}

Settings shared_settings(std::span<const Recording> jobs) {
  Settings shared;
  for (const auto& [key, value] : jobs.front().real.settings) {
    const bool is_the_clusters = key.starts_with("yarn.") || key.starts_with("dfs.") ||
                                 key.ends_with(".memory.mb") || key.ends_with(".opts") ||
                                 key.ends_with(".speculative");
    const auto agrees = [&, &key = key, &value = value](const Recording& job) {
      return history::setting_of(job, key) == value;
    };
    if (is_the_clusters && std::ranges::all_of(jobs, agrees)) shared[key] = value;
  }
  return shared;
}

}  // namespace

Machines machines_of(std::span<const Recording> jobs) {
  std::set<std::string> hosts;
  std::set<std::string> racks;
  int most_tasks = 1;
  int memory_mb = 0;
  int least_memory_mb = 0;
  for (const Recording& job : jobs) {
    for (const RealHost& host : job.real.hosts) {
      hosts.insert(host.name);
      if (!host.rack.empty()) racks.insert(host.rack);
    }
    for (const Attempt& attempt : job.timeline.attempts) most_tasks = std::max(most_tasks, attempt.row + 1);
    memory_mb = std::max(memory_mb, node_memory_of(job));
    least_memory_mb = std::max(least_memory_mb, peak_memory_mb(job));
  }
  Machines machines{std::min(count_of(hosts), limits::nodes), std::max(count_of(racks), 1), most_tasks,
                    shared_settings(jobs)};
  machines.settings["yarn.nodemanager.resource.memory-mb"] =
      std::to_string(std::max(memory_mb > 0 ? memory_mb : jobs.front().info.node_memory_mb, least_memory_mb));
  return machines;
}

}  // namespace mrlab::calibration
