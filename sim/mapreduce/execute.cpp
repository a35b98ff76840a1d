#include "mapreduce/execute.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "mapreduce/map_task.h"
#include "mapreduce/reduce_task.h"

namespace mrlab {
namespace {

constexpr std::int64_t memory_for_sort_buffers = std::int64_t{480} << 20;
constexpr std::size_t heavy_keys_per_reducer = 12;

// With all keys distinct, a sort buffer takes up to 2.4 times Hadoop's; a small split cannot fill one.
int maps_at_once(const JobRequest& request, int threads) {
  if (request.splits.empty()) return 1;
  const std::int64_t each =
      std::min(request.settings.sort_buffer_size * 12 / 5, request.splits.front().length * 32 + (1 << 20));
  return static_cast<int>(std::clamp<std::int64_t>(memory_for_sort_buffers / each, 1, threads));
}

// For each reducer, the keys that the spills found commonest.
std::vector<std::vector<std::string>> heavy_keys_by_reducer(const std::vector<MapOutput>& outputs,
                                                            int reduces) {
  std::map<std::pair<int, std::string_view>, std::int64_t> totals;
  for (const MapOutput& output : outputs) {
    for (const HeavyKey& heavy : output.heavy_keys) totals[{heavy.partition, heavy.key}] += heavy.count;
  }
  std::vector<std::pair<std::pair<int, std::string_view>, std::int64_t>> ranked(totals.begin(), totals.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<std::vector<std::string>> keys(reduces);
  for (const auto& [place, count] : ranked) {
    if (keys[place.first].size() < heavy_keys_per_reducer) keys[place.first].emplace_back(place.second);
  }
  return keys;
}

// Adds the task's log to the job's, renumbering its operations.
void add_task(TaskLog& log, JobWork& work) {
  const TaskId id = count_of(work.tasks);
  const OperationId first = count_of(work.operations);
  const bool is_map = id < work.maps;
  const int number = is_map ? id : id - work.maps;
  work.tasks.push_back({is_map ? TaskKind::map : TaskKind::reduce, number, first, count_of(log.operations)});

  const auto renumber = [first](std::optional<OperationId>& operation) {
    if (operation) *operation += first;
  };
  for (Operation& operation : log.operations) {
    operation.task = id;
    renumber(operation.merged_by);
    work.operations.push_back(operation);
  }
  for (SpillPart& part : log.spill_parts) {
    part.spill += first;
    renumber(part.merged_by);
    work.spill_parts.push_back(part);
  }
  for (KeyCount& key : log.top_keys) {
    key.spill += first;
    work.top_keys.push_back(std::move(key));
  }
  for (TaskId map = 0; !is_map && map < work.maps; ++map)
    renumber(work.segments[work.segment_index(map, number)].merged_by);
}

}  // namespace

void check_job_size(int maps, int reduces) {
  const std::int64_t segments = std::int64_t{maps} * reduces;
  if (segments > limits::segments) {
    fail("{} and {} make {} segments to shuffle, and the limit is {}", counted(maps, "map"),
         counted(reduces, "reducer"), with_commas(segments), with_commas(limits::segments));
  }
}

JobResult execute_job(const JobRequest& request, const Hdfs& hdfs, const Host& host, Monitor& monitor) {
  JobResult result;
  JobWork& work = result.work;
  work.splits = request.splits;
  work.maps = count_of(work.splits);
  work.reduces = request.settings.reduces;
  check_job_size(work.maps, work.reduces);
  std::int64_t input_bytes = 0;
  for (const Split& split : work.splits) input_bytes += split.length;

  JobContext job{request.code,
                 request.settings,
                 request.api,
                 request.use_combiner && request.code.has_combiner(),
                 monitor,
                 std::make_shared<Spool>(host.scratch_folder, host.spool_memory),
                 {work.maps + work.reduces, input_bytes, request.followed_keys}};
  std::deque<TaskContext> tasks;
  while (count_of(tasks) < work.maps + work.reduces) tasks.emplace_back(job);

  monitor.begin("mapping", input_bytes);
  std::vector<MapOutput> outputs(work.maps);
  parallel_for(work.maps, maps_at_once(request, host.threads),
               [&](TaskId map) { outputs[map] = run_map_task(tasks[map], hdfs, work.splits[map]); });
  for (TaskId map = 0; work.reduces == 0 && map < work.maps; ++map) {
    result.parts.push_back({part_name(request.api, {TaskKind::map, map}), outputs[map].part_file});
  }

  std::int64_t shuffled_records = 0;
  work.segments.reserve(static_cast<std::size_t>(work.maps) * work.reduces);
  for (int partition = 0; partition < work.reduces; ++partition) {
    for (TaskId map = 0; map < work.maps; ++map) {
      const SortedRun& run = outputs[map].partitions[partition];
      work.segments.push_back({map, partition, run.records, run.bytes, {}, false});
      shuffled_records += run.records;
    }
    result.parts.push_back({part_name(request.api, {TaskKind::reduce, partition}), {}});
  }

  monitor.begin("reducing", shuffled_records);
  std::vector<std::vector<std::string>> heavy_keys = heavy_keys_by_reducer(outputs, work.reduces);
  parallel_for(work.reduces, host.threads, [&](int partition) {
    std::vector<SortedRun> runs;
    runs.reserve(outputs.size());
    for (MapOutput& output : outputs) runs.push_back(std::move(output.partitions[partition]));
    const auto segments = std::span(work.segments).subspan(partition * outputs.size(), outputs.size());
    result.parts[partition].content = run_reduce_task(tasks[work.reduce_task(partition)], std::move(runs),
                                                      segments, std::move(heavy_keys[partition]));
  });

  std::vector<TaskLineage*> lineages;
  for (TaskContext& task : tasks) {
    add_task(task.log, work);
    lineages.push_back(&task.lineage);
  }
  TaskLineage::gather(lineages, job.lineage_budget, work);
  return result;
}

}  // namespace mrlab
