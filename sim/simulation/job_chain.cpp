#include "simulation/job_chain.h"

#include <chrono>
#include <utility>

#include "base/environment.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "recording/counting.h"
#include "scheduler/schedule.h"

namespace mrlab {

JobChain::JobChain(const Scenario& scenario, Hdfs hdfs, const Host& host, Monitor& monitor)
    : scenario_(scenario),
      hdfs_(std::move(hdfs)),
      host_(host),
      monitor_(monitor),
      start_ms_(now_ms()),
      next_start_ms_(start_ms_) {}

JobSettings JobChain::settings_of_next(const Configuration& configuration) const {
  if (jobs_.size() == limits::jobs)
    fail("{} runs over {} jobs, which is the limit", scenario_.job, limits::jobs);
  JobSettings settings = JobSettings::from(configuration);
  settings.check();
  check_job_fits(scenario_.cluster, settings);
  return settings;
}

const Recording& JobChain::run(ChainedJob job) {
  JobResult result =
      execute_job({job.start_attempt, job.settings, job.all_settings, job.label.api,
                   job.label.has_combiner && scenario_.use_combiner, job.splits, scenario_.followed_keys},
                  host_, monitor_);
  if (job.commit) job.commit(result, job.settings);
  Recording recording;
  recording.timeline = schedule_job({scenario_.cluster, job.settings, result, job.output_folder,
                                     static_cast<std::uint64_t>(scenario_.seed)},
                                    hdfs_, monitor_);
  recording.work = std::move(result.work);
  recording.layout = hdfs_.layout();
  recording.info = describe(job.label, job.settings, recording);
  recording.counters = job_counters(recording);
  recording.user_counters = user_counters(recording.work);
  next_start_ms_ += std::chrono::ceil<std::chrono::seconds>(recording.info.duration).count() * 1000;
  return jobs_.emplace_back(std::move(recording));
}

FinishedRun JobChain::finish(const std::function<FileUse(FileId, const HdfsFile&)>& use_of) {
  if (!jobs_.empty()) jobs_.back().layout = hdfs_.layout();
  for (Recording& job : jobs_) {
    for (const HdfsFile& file : job.layout.files)
      job.file_uses.push_back(use_of(count_of(job.file_uses), file));
  }
  return {std::move(jobs_), hdfs_.contents()};
}

UserCounts counts_for_program(const Recording& job) {
  UserCounts counts;
  for (const auto& [counter, value] : job.counters) counts[{"", std::string(name_of(counter))}] = value;
  for (const UserCounter& counter : job.user_counters) counts[{counter.group, counter.name}] = counter.value;
  return counts;
}

RunInfo JobChain::describe(const JobLabel& job, const JobSettings& settings,
                           const Recording& recording) const {
  return {.name = scenario_.name,
          .created_ms = next_start_ms_,
          .status = recording.work.failed_task() ? Status::failed : Status::succeeded,
          .duration = recording.timeline.end,
          .title = scenario_.title,
          .description = scenario_.description,
          .seed = scenario_.seed,
          .recipe = recipe_of(scenario_),
          .job = job.name.empty() ? scenario_.job : job.name,
          .map_source = job.sources[0],
          .combine_source = job.sources[1],
          .reduce_source = job.sources[2],
          .api = job.api,
          .has_combiner = job.has_combiner,
          .uses_combiner = job.has_combiner && scenario_.use_combiner,
          .maps = recording.work.maps,
          .reduces = recording.work.reduces,
          .has_every_record = recording.work.has_every_record,
          .sort_buffer_size = settings.sort_buffer_size,
          .spill_threshold = settings.spill_threshold(),
          .sort_factor = settings.sort_factor,
          .shuffle_merge_threshold = settings.shuffle_merge_threshold(),
          .cluster = scenario_.cluster.name,
          .scheduler = scenario_.cluster.scheduler,
          .nodes = scenario_.cluster.nodes,
          .racks = scenario_.cluster.topology().racks(),
          .node_memory_mb = settings.node_memory_mb,
          .min_allocation_mb = settings.min_allocation_mb,
          .map_slots = settings.map_slots,
          .reduce_slots = settings.reduce_slots};
}

}  // namespace mrlab
