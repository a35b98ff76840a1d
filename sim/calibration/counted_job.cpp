#include "calibration/counted_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "history/kept_settings.h"
#include "recording/counting.h"
#include "scale/estimate.h"
#include "scale/task_plans.h"
#include "scheduler/schedule.h"

namespace mrlab::calibration {
namespace {

using enum Counter;

constexpr int most_tasks = 2'000;
constexpr std::int64_t empty_segment = 6;

// Not every output format counts what it writes.
std::int64_t written_by(const Counts& counts) {
  return std::max(counts[bytes_written], counts[hdfs_bytes_written]);
}

class CountedMap : public MapProfile {
 public:
  CountedMap(const Counts& counts, bool has_reducers) : counts_(counts), has_reducers_(has_reducers) {}

  Operation mapping(double /*input_bytes*/) const override {
    Operation map;
    map.records_in = counts_[map_input_records];
    map.records_out = pairs();
    map.bytes_in = counts_[bytes_read] > 0 ? counts_[bytes_read] : counts_[hdfs_bytes_read];
    map.bytes_out = has_reducers_ ? counts_[map_output_bytes] : written_by(counts_);
    return map;
  }
  double pair_size() const override { return ratio(counts_[map_output_bytes], pairs()); }
  bool combines() const override { return counts_[combine_input_records] > 0; }
  std::int64_t keys_in(std::int64_t some) const override { return file_of(some).records; }
  std::int64_t empty_segment_bytes() const override { return empty_segment; }

  // If the combiner ran again in the merge, what it was given there is what the spills held.
  Amount file_of(std::int64_t some) const override {
    const std::int64_t combined_again = counts_[combine_input_records] - pairs();
    const std::int64_t in_output =
        std::max<std::int64_t>(counts_[combine_output_records] - combined_again, 1);
    const std::int64_t in_spills = combined_again > 0 ? combined_again : in_output;
    const std::int64_t records = some == pairs() ? in_output : scaled(in_spills, ratio(some, pairs()));
    const double size =
        counts_[materialized_bytes] > 0 ? ratio(counts_[materialized_bytes], in_output) : pair_size() + 2;
    return {records, scaled(records, size)};
  }

 private:
  std::int64_t pairs() const { return counts_[map_output_records]; }

  const Counts& counts_;
  bool has_reducers_;
};

// By task.
std::vector<Counts> counts_of_tasks(const Recording& real) {
  const std::string name = in_quotes(real.info.name);
  if (!real.info.is_real())
    fail("{} is a simulated run; import a real job's history, or use run --on hadoop", name);
  if (real.info.origin == Origin::console_log)
    fail("{} is a console log, which has no tasks' times; import its .jhist file", name);
  if (real.info.status != Status::succeeded)
    fail("{} did not succeed, so its times say little about the cluster", name);
  if (real.info.maps == 0 || count_of(real.work.tasks) > most_tasks)
    fail("{} must have a map, and at most {} tasks", name, with_commas(most_tasks));
  std::vector<Counts> counts(real.work.tasks.size());
  for (AttemptId id = 0; id < count_of(real.timeline.attempts); ++id) {
    const Attempt& attempt = real.timeline.attempts[id];
    if (attempt.task && (attempt.outcome == Outcome::succeeded || attempt.given_up))
      counts[*attempt.task] = reported_counts(real, id);
  }
  if (const auto lacking = std::ranges::find(counts, Counts()); lacking != counts.end())
    fail("the history of {} has no counters for {}", name,
         task_name(real, static_cast<TaskId>(lacking - counts.begin())));
  return counts;
}

}  // namespace

CountedJob::CountedJob(const Recording& real)
    : settings_(JobSettings::from(history::configuration_of(real))) {
  const std::vector<Counts> counts = counts_of_tasks(real);
  JobWork& work = result_.work;
  work.maps = real.info.maps;
  work.reduces = settings_.reduces = real.info.reduces;
  work.has_every_record = false;
  for (int map = 0; map < work.maps; ++map) add_map(map, counts[map]);
  add_reducers(std::span(counts).subspan(work.maps));
}

void CountedJob::add_task(TaskKind kind, int number, std::span<const Operation> operations,
                          std::int64_t output_bytes) {
  append_task(result_.work, kind, number, operations);
  std::vector<PartFile>& files = result_.files.emplace_back();
  if (output_bytes > 0)
    files.push_back({part_name(Api::mapreduce, result_.work.tasks.back()), hollow_content(output_bytes)});
}

// Each map gets an input file of its own.
void CountedJob::add_map(int number, const Counts& counts) {
  const CountedMap map(counts, settings_.reduces > 0);
  const MapPlan plan = plan_map(map, settings_, 0);
  result_.work.splits.push_back({number, 0, map.mapping(0).bytes_in, {}});
  result_.work.map_totals.push_back(plan.output);
  add_task(TaskKind::map, number, plan.operations, written_by(counts));
}

void CountedJob::add_reducers(std::span<const Counts> all) {
  JobWork& work = result_.work;
  std::int64_t total = 0;
  for (const Counts& counts : all) total += counts[reduce_shuffle_bytes] + 1;
  std::int64_t before = 0;
  for (const Counts& counts : all) {
    ReducerShare share{ratio(before, total), ratio(before + counts[reduce_shuffle_bytes] + 1, total)};
    before += counts[reduce_shuffle_bytes] + 1;
    share.to_disk = share.of(work.map_totals.front().bytes) > settings_.largest_segment_in_memory();
    std::vector<Operation> operations = plan_reduce(settings_, work.map_totals, share.to - share.from);
    Operation& reducing = operations.back();
    reducing.records_in = counts[reduce_input_records];
    reducing.calls = counts[reduce_input_groups];
    reducing.records_out = counts[reduce_output_records];
    reducing.bytes_out = written_by(counts);
    add_task(TaskKind::reduce, count_of(work.reducer_shares), operations, written_by(counts));
    work.reducer_shares.push_back(share);
  }
}

Timeline CountedJob::play(const ClusterSpec& cluster, const JobSettings& site, std::uint64_t seed) const {
  JobSettings settings = settings_;
  settings.node_memory_mb = site.node_memory_mb;
  settings.max_allocation_mb = std::max(settings.max_allocation_mb, site.node_memory_mb);
  check_job_fits(cluster, settings);
  JobResult job = result_;
  Hdfs hdfs(cluster.topology(), seed);
  for (Split& split : job.work.splits) {
    hdfs.create(fmt::format("/input/{}", split.file), hollow_content(split.length),
                std::max<std::int64_t>(split.length, 1), settings.replication);
    // A map that reads only the note of its split, as TeraGen's does, may run anywhere.
    if (split.length > 1024) split.hosts = hdfs.layout().blocks.back().replicas;
  }
  Monitor monitor;
  return schedule_job({cluster, settings, job, "/output", seed, {}, {}, needs_grouping(job.work, settings)},
                      hdfs, monitor)
      .timeline;
}

}  // namespace mrlab::calibration
