#include "mapreduce/execute.h"

#include <algorithm>
#include <functional>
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

std::int64_t bytes_of(std::span<const Split> splits) {
  std::int64_t bytes = 0;
  for (const Split& split : splits) bytes += split.length;
  return bytes;
}

struct TaskFailed : std::exception {
  explicit TaskFailed(TaskId failed) : task(failed) {}
  TaskId task;
};

class Execution {
 public:
  Execution(const JobRequest& request, const Host& host, Monitor& monitor)
      : request_(request),
        host_(host),
        maps_(count_of(request.splits)),
        reduces_(request.settings.reduces),
        job_{request.settings,
             request.api,
             request.combines,
             monitor,
             std::make_shared<Spool>(host.scratch_folder, host.spool_memory),
             {maps_ + reduces_, bytes_of(request.splits), request.followed_keys}},
        tasks_(maps_ + reduces_),
        failures_(maps_ + reduces_),
        remarks_(maps_ + reduces_),
        outputs_(maps_) {
    work_.splits.assign(request.splits.begin(), request.splits.end());
    work_.maps = maps_;
    work_.reduces = reduces_;
    for (int partition = 0; partition < reduces_; ++partition) {
      for (TaskId map = 0; map < maps_; ++map) work_.segments.push_back({map, partition, 0, 0, {}, false});
    }
  }

  JobResult run() {
    try {
      run_maps();
      run_reduces();
    } catch (const TaskFailed& failed) {
      forget_after(failed.task);
    }
    gather();
    JobResult result{std::move(work_), {}};
    for (std::optional<TaskContext>& task : tasks_) result.files.push_back(std::move(task->files));
    for (TaskId id = 0; id < count_of(remarks_); ++id) {
      for (Remark& remark : remarks_[id])
        result.remarks.push_back({std::move(remark.kind), std::move(remark.facts), id});
    }
    return result;
  }

 private:
  void run_maps() {
    job_.monitor.begin("mapping", bytes_of(work_.splits));
    parallel_for(maps_, maps_at_once(request_, host_.threads), [&](TaskId map) {
      try_task(map, [&](TaskContext& task) { outputs_[map] = run_map_task(task); });
      for (int partition = 0; partition < reduces_; ++partition) {
        const SortedRun& run = outputs_[map].partitions[partition];
        work_.segments[work_.segment_index(map, partition)] = {map,       partition, run.records,
                                                               run.bytes, {},        false};
      }
    });
  }

  void run_reduces() {
    std::int64_t records = 0;
    for (const Segment& segment : work_.segments) records += segment.records;
    job_.monitor.begin("reducing", records);
    const std::vector<std::vector<std::string>> heavy_keys = heavy_keys_by_reducer(outputs_, reduces_);
    parallel_for(reduces_, host_.threads, [&](int partition) {
      std::vector<SortedRun> runs;
      runs.reserve(outputs_.size());
      for (MapOutput& output : outputs_) runs.push_back(std::move(output.partitions[partition]));
      const auto segments = std::span(work_.segments).subspan(work_.segment_index(0, partition), maps_);
      try_task(work_.reduce_task(partition),
               [&](TaskContext& task) { run_reduce_task(task, runs, segments, heavy_keys[partition]); });
    });
  }

  TaskContext& begin_attempt(TaskId id) {
    TaskEnvironment& environment = tasks_[id].emplace(job_).environment;
    environment.is_map = id < maps_;
    environment.number = id < maps_ ? id : id - maps_;
    environment.attempt = count_of(failures_[id]);
    environment.maps = maps_;
    environment.reduces = reduces_;

    environment.settings = &request_.all_settings;
    environment.monitor = &job_.monitor;
    environment.spool = job_.spool;
    return *tasks_[id];
  }

  void run_attempt(TaskContext& task, const std::function<void(TaskContext&)>& attempt) const {
    const std::unique_ptr<AttemptCode> code = request_.start_attempt(task.environment);
    task.code = code.get();
    task.lineage.show_map_output_as(code->map_output_texts());
    attempt(task);
    if (request_.settings.retries_first_tasks && task.environment.number == 0 &&
        task.environment.attempt == 0)
      throw std::runtime_error("its result was thrown away, to test a retry (mrlab.check.retry)");
  }

  void try_task(TaskId id, const std::function<void(TaskContext&)>& attempt) {
    for (int left = id < maps_ ? request_.settings.map_attempts : request_.settings.reduce_attempts; left > 0;
         --left) {
      TaskContext& task = begin_attempt(id);
      try {
        run_attempt(task, attempt);
        remarks_[id] = std::move(task.environment.remarks);
        return;
      } catch (const Error&) {
        throw;
      } catch (const std::bad_alloc&) {
        throw;
      } catch (const std::exception& failure) {
        failures_[id].push_back({id, failure.what(), task.environment.log});
        remarks_[id] = std::move(task.environment.remarks);
        if (dynamic_cast<const HopelessTask*>(&failure) != nullptr) break;
      }
    }
    throw TaskFailed(id);
  }

  // Which later tasks ran depends on the host's threads, so none of them counts.
  void forget_after(TaskId failed) {
    for (TaskId id = failed; id < count_of(tasks_); ++id) {
      tasks_[id].emplace(job_);
      if (id == failed) continue;
      failures_[id].clear();
      remarks_[id].clear();
    }
    for (Segment& segment : work_.segments) {
      if (segment.map >= failed) segment.records = segment.bytes = 0;
      if (work_.reduce_task(segment.partition) >= failed)
        segment = {segment.map, segment.partition, segment.records, segment.bytes, {}, false};
    }
  }

  void gather() {
    std::vector<TaskLineage*> lineages;
    for (TaskId id = 0; id < count_of(tasks_); ++id) {
      TaskContext& task = *tasks_[id];
      add_task(task.log, work_);
      work_.tasks.back().log = std::move(task.environment.log);
      for (const auto& [name, amount] : task.environment.counts)
        work_.user_counts.push_back({id, name.first, name.second, amount});
      work_.failures.insert(work_.failures.end(), failures_[id].begin(), failures_[id].end());
      lineages.push_back(&task.lineage);
    }
    TaskLineage::gather(lineages, job_.lineage_budget, work_);
  }

  const JobRequest& request_;

  const Host& host_;
  int maps_;
  int reduces_;
  JobContext job_;
  JobWork work_;
  std::vector<std::optional<TaskContext>> tasks_;
  std::vector<std::vector<Failure>> failures_;
  std::vector<std::vector<Remark>> remarks_;
  std::vector<MapOutput> outputs_;
};

}  // namespace

void check_job_size(int maps, int reduces) {
  const std::int64_t segments = std::int64_t{maps} * reduces;
  if (segments > limits::segments) {
    fail("{} and {} make {} segments to shuffle, and the limit is {}", counted(maps, "map"),
         counted(reduces, "reducer"), with_commas(segments), with_commas(limits::segments));
  }
}

JobResult execute_job(const JobRequest& request, const Host& host, Monitor& monitor) {
  check_job_size(count_of(request.splits), request.settings.reduces);
  return Execution(request, host, monitor).run();
}

}  // namespace mrlab
