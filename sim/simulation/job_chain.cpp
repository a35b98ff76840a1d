#include "simulation/job_chain.h"

#include <chrono>
#include <utility>

#include "base/environment.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "recording/counting.h"
#include "scale/estimate.h"
#include "scale/key_census.h"
#include "scheduler/schedule.h"

namespace mrlab {
namespace {

std::int64_t bytes_of(std::span<const Split> splits) {
  std::int64_t bytes = 0;
  for (const Split& split : splits) bytes += split.length;
  return bytes;
}

}  // namespace

JobChain::JobChain(const Scenario& scenario, Hdfs hdfs, const Host& host, Monitor& monitor)
    : scenario_(scenario),
      hdfs_(std::move(hdfs)),
      host_(host),
      monitor_(monitor),
      start_ms_(now_ms()),
      next_start_ms_(start_ms_) {
  if (std::ssize(scenario.faults) > limits::faults)
    fail("there are over {} faults, which is the limit", with_commas(limits::faults));
  for (const Fault& fault : scenario.faults) check_fault(fault, scenario.cluster.topology());
  if (scenario.stands_for > 0) full_.emplace(scenario.cluster.topology(), scenario.seed, scenario.stands_for);
}

JobSettings JobChain::settings_of_next(const Configuration& configuration) const {
  if (jobs_.size() == limits::jobs)
    fail("{} runs over {} jobs, which is the limit", scenario_.job, limits::jobs);
  JobSettings settings = JobSettings::from(configuration);
  settings.check();
  check_job_fits(scenario_.cluster, settings);
  return settings;
}

const Recording& JobChain::run(ChainedJob job) {
  for (auto& [block, nodes] : std::exchange(moved_replicas_, {}))
    (full_ ? full_->hdfs() : hdfs_).set_replicas(block, std::move(nodes));
  KeyCensus census;
  std::vector<Split> full_splits;
  if (full_) {
    full_->catch_up(hdfs_, job.splits);
    full_splits = full_->splits_for(hdfs_.layout(), job.splits, job.settings, job.label.api);
    job.start_attempt = census.watch(std::move(job.start_attempt));
  }
  JobResult result =
      execute_job({job.start_attempt, job.settings, job.all_settings, job.label.api,
                   job.label.has_combiner && scenario_.use_combiner, job.splits, scenario_.followed_keys},
                  host_, monitor_);
  if (job.commit) job.commit(result, job.settings);
  for (Remark& remark : result.remarks) remarks_.emplace_back(std::move(remark)).job = count_of(jobs_);

  // A job that fails on its sample, or has no input, is played as it is.
  if (!full_ || result.work.failed_task() || full_splits.empty()) return play(job, std::move(result), hdfs_);
  full_->catch_up(hdfs_);
  Recording& recording =
      play(job, estimate_job(result, census.growth(), std::move(full_splits), job.settings, job.label.api),
           full_->hdfs());
  full_->hand_back(hdfs_, result, job.output_folder, job.settings,
                   recording.info.status == Status::succeeded);
  recording.info.sample_bytes = bytes_of(job.splits);
  recording.info.full_bytes = std::max<std::int64_t>(bytes_of(recording.work.splits), 1);
  return recording;
}

Recording& JobChain::play(const ChainedJob& job, JobResult result, Hdfs& hdfs) {
  const bool is_grouped = needs_grouping(result.work, job.settings);
  Schedule schedule =
      schedule_job({scenario_.cluster, job.settings, result, job.output_folder,
                    static_cast<std::uint64_t>(scenario_.seed), scenario_.faults, elapsed_, is_grouped},
                   hdfs, monitor_);
  if (!full_ || result.work.is_estimated()) moved_replicas_ = std::move(schedule.moved_replicas);
  Recording recording;
  recording.timeline = std::move(schedule.timeline);
  recording.work = std::move(result.work);
  recording.layout = hdfs.layout();
  recording.info = describe(job.label, job.settings, recording);
  recording.info.status = schedule.has_succeeded ? Status::succeeded : Status::failed;
  recording.info.fatal_attempt = schedule.fatal_attempt;
  recording.info.is_grouped = is_grouped;
  recording.counters = job_counters(recording);
  recording.user_counters = user_counters(recording);
  elapsed_ += recording.info.duration;
  next_start_ms_ += std::chrono::ceil<std::chrono::seconds>(recording.info.duration).count() * 1000;
  return jobs_.emplace_back(std::move(recording));
}

FinishedRun JobChain::finish(const std::function<FileUse(FileId, const HdfsFile&)>& use_of) {
  if (full_ && !jobs_.empty()) full_->catch_up(hdfs_);
  if (!jobs_.empty())
    jobs_.back().layout = (jobs_.back().info.is_estimated() ? full_->hdfs() : hdfs_).layout();
  for (Recording& job : jobs_) {
    for (const HdfsFile& file : job.layout.files)
      job.file_uses.push_back(use_of(count_of(job.file_uses), file));
  }
  return {.jobs = std::move(jobs_), .contents = hdfs_.contents(), .remarks = std::move(remarks_)};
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
          .reduce_slots = settings.reduce_slots,
          .parent = scenario_.parent,
          .branched = scenario_.branched};
}

}  // namespace mrlab
