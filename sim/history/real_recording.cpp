#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "history/advice.h"
#include "history/kept_settings.h"
#include "history/real_timeline.h"
#include "recording/counting.h"
#include "recording/validate.h"
#include "scenario/scenario.h"

namespace mrlab::history {
namespace {

constexpr std::int64_t longest_job_days = 366;
// Sums of so many cannot overflow.
constexpr std::int64_t largest_count = std::numeric_limits<std::int64_t>::max() / 1024;

// Makes the job's figures agree with its attempts, and fails if they are beyond the limits.
void settle(RealJob& job) {
  // One that was killed before it had a container has no start.
  std::erase_if(job.attempts, [](const RealAttempt& attempt) { return attempt.start_ms == 0; });
  job.end_ms = std::max(job.end_ms, job.submit_ms);
  for (const RealAttempt& attempt : job.attempts) {
    if (attempt.kind == TaskKind::map) job.maps = std::max(job.maps, attempt.task + 1);
    if (attempt.kind == TaskKind::reduce) job.reduces = std::max(job.reduces, attempt.task + 1);
    job.end_ms =
        std::max({job.end_ms, attempt.start_ms, job.status == Status::succeeded ? 0 : attempt.end_ms});
  }
  if (job.maps > limits::maps || job.reduces > limits::reduces) {
    fail("{} has over {} maps or {} reducers, which is the limit", job.id, with_commas(limits::maps),
         with_commas(limits::reduces));
  }
  if (job.end_ms - job.submit_ms > longest_job_days * 86'400'000)
    fail("{} takes over {} days, so its times must be wrong", job.id, longest_job_days);
}

// Rack by rack. A console log names none, and gets one without a name. A split's hosts do not count: they may
// run no tasks, or be the same machines by other names.
std::vector<RealHost> hosts_of(const RealJob& job) {
  std::map<std::string, std::string> racks;
  for (const RealHost& host : job.hosts) racks[host.name] = host.rack;
  for (const RealAttempt& attempt : job.attempts) {
    if (racks[attempt.host].empty()) racks[attempt.host] = attempt.rack;
  }
  if (std::ssize(racks) > limits::nodes)
    fail("{} names over {} nodes, which is the limit", job.id, with_commas(limits::nodes));
  std::vector<RealHost> hosts;
  hosts.reserve(racks.size());
  for (const auto& [name, rack] : racks) hosts.push_back({name, rack});
  std::ranges::stable_sort(hosts, {}, &RealHost::rack);
  hosts.resize(std::max<std::size_t>(hosts.size(), 1));
  return hosts;
}

void add_tasks(const RealJob& job, Recording& recording) {
  recording.layout.files.push_back({"job.split", 0, 1, 0});
  recording.file_uses.push_back({FileRole::intermediate, "job.split", {}});
  JobWork& work = recording.work;
  work.maps = job.maps;
  work.reduces = job.reduces;
  work.has_every_record = false;
  work.splits.resize(job.maps, {.hosts = {}, .description = "a split that is not known"});
  std::map<std::string_view, NodeId> nodes;
  for (const RealHost& host : recording.real.hosts) nodes.emplace(host.name, count_of(nodes));
  for (const auto& [map, hosts] : job.split_hosts) {
    for (const std::string& host : std::set(hosts.begin(), hosts.end())) {
      if (map < job.maps && nodes.contains(host)) work.splits[map].hosts.push_back(nodes.at(host));
    }
  }
  for (int map = 0; map < job.maps; ++map) work.tasks.push_back({TaskKind::map, map});
  for (int reduce = 0; reduce < job.reduces; ++reduce) work.tasks.push_back({TaskKind::reduce, reduce});
}

// For a history without totals: what its attempts add up to.
std::map<Counter, std::int64_t> summed_counters(const Recording& recording) {
  std::map<Counter, std::int64_t> totals;
  Counts launches;
  for (const Attempt& attempt : recording.timeline.attempts) {
    if (attempt.is_placeholder()) continue;
    count_launch(attempt, launches);
    count_setback(attempt, launches);
  }
  for (std::size_t index = 0; index < launches.values.size(); ++index) {
    if (launches.values[index] > 0) totals[static_cast<Counter>(index)] = launches.values[index];
  }
  for (const auto& [attempt, counter, value] : recording.real.attempt_counters) {
    if (recording.timeline.attempts[attempt].outcome == Outcome::succeeded) totals[counter] += value;
  }
  return totals;
}

void add_counters(const RealJob& job, Recording& recording) {
  std::int64_t room = largest_count;
  for (const AttemptCounter& entry : recording.real.attempt_counters) {
    if (entry.value < 0 || entry.value > room) fail("{} has a counter that cannot be right", job.id);
    room -= entry.value / 64;
  }
  for (const auto& [counter, value] :
       job.counters.known.empty() ? summed_counters(recording) : job.counters.known)
    recording.counters.push_back({counter, value});
  for (const auto& [name, value] : job.counters.others)
    recording.user_counters.push_back({name.first, name.second, value});
}

// Not a name that would be taken for a run's id or for a path.
std::string run_name_for(const RealJob& job) {
  const bool will_do = job.name.find_first_not_of("0123456789") != std::string::npos && job.name != "last" &&
                       job.name.size() <= 60 && job.name.find('/') == std::string::npos;
  return will_do ? job.name : job.id;
}

// Only what is known, so that a comparison shows no more.
std::string recipe_for(const Recording& recording) {
  return fmt::format("[cluster]\nbase = \"hadoop{}\"\n{}",
                     recording.info.scheduler == Scheduler::yarn ? 3 : 1,
                     settings_as_toml(configuration_of(recording)));
}

void describe_code(Recording& recording) {
  RunInfo& info = recording.info;
  const auto class_of = [&](const char* new_key, const char* old_key) {
    const std::string name = setting_of(recording, new_key) + setting_of(recording, old_key);
    return name.empty() ? "" : "// " + name + "\n";
  };
  info.map_source = class_of("mapreduce.job.map.class", "mapred.mapper.class");
  info.combine_source = class_of("mapreduce.job.combine.class", "mapred.combiner.class");
  info.reduce_source = class_of("mapreduce.job.reduce.class", "mapred.reducer.class");
  info.api = setting_of(recording, "mapred.mapper.class").empty() ? Api::mapreduce : Api::mapred;
  const auto combined =
      std::ranges::find(recording.counters, Counter::combine_input_records, &CounterValue::counter);
  info.has_combiner = info.uses_combiner =
      !info.combine_source.empty() || (combined != recording.counters.end() && combined->value > 0);
}

RunInfo info_for(const RealJob& job, const JobSettings& settings, std::span<const RealHost> hosts) {
  std::set<std::string_view> racks;
  for (const RealHost& host : hosts) {
    if (!host.rack.empty()) racks.insert(host.rack);
  }
  RunInfo info;
  info.name = run_name_for(job);
  info.created_ms = job.submit_ms;
  info.status = job.status;
  info.duration = std::chrono::milliseconds(job.end_ms - job.submit_ms);
  info.title = info.job = job.name.empty() ? job.id : job.name;
  info.description = fmt::format("{}", fmt::join(job.flaws, " "));
  info.maps = job.maps;
  info.reduces = job.reduces;
  info.has_every_record = false;
  info.sort_buffer_size = settings.sort_buffer_size;
  info.spill_threshold = settings.spill_threshold();
  info.sort_factor = settings.sort_factor;
  info.shuffle_merge_threshold = settings.shuffle_merge_threshold();
  info.cluster = "real";
  info.scheduler = job.scheduler;
  info.nodes = count_of(hosts);
  info.racks = Topology(info.nodes, count_of(racks)).racks();
  info.node_memory_mb = settings.node_memory_mb;
  info.min_allocation_mb = settings.min_allocation_mb;
  info.origin = job.origin;
  info.job_id = job.id;
  info.diagnostics = job.diagnostics;
  return info;
}

// Their capacities are not known.
void add_devices(Recording& recording) {
  using enum DeviceKind;
  for (NodeId node = 0; node < recording.info.nodes; ++node) {
    for (const DeviceKind kind : {processor, disk, link_out, link_in})
      recording.timeline.devices.push_back({kind, node});
  }
  for (RackId rack = 0; rack < recording.info.racks; ++rack) {
    for (const DeviceKind kind : {uplink_out, uplink_in}) recording.timeline.devices.push_back({kind, rack});
  }
}

}  // namespace

Recording recording_of(RealJob job) {
  settle(job);
  withhold_secrets(job);
  Recording recording;
  recording.real.hosts = hosts_of(job);
  recording.real.settings = kept_settings(job.configuration);
  const JobSettings settings = JobSettings::from(configuration_of(recording));
  recording.info = info_for(job, settings, recording.real.hosts);
  recording.info.recipe = recipe_for(recording);
  recording.timeline.end = recording.info.duration;
  add_tasks(job, recording);
  add_devices(recording);
  add_timeline(job, settings, recording);
  add_counters(job, recording);
  describe_code(recording);
  if (job.status == Status::succeeded) recording.findings = advice_for(recording);
  if (job.status == Status::failed) recording.findings = {finding_on_failure(recording)};
  validate(recording);
  return recording;
}

}  // namespace mrlab::history
