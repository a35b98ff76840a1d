#include "scale/estimate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "mapreduce/codec.h"
#include "scale/task_plans.h"

namespace mrlab {
namespace {

// Reducers whose shares are this near each other have the same merges.
constexpr double share_resolution = 0.002;

class HollowContent : public Content {
 public:
  explicit HollowContent(std::int64_t size) : size_(size) {}
  std::int64_t size() const override { return size_; }
  void read_at(std::int64_t /*offset*/, std::span<char> /*into*/) const override {
    throw std::logic_error("an estimated file was read");
  }

 private:
  std::int64_t size_;
};

class Estimator {
 public:
  Estimator(const JobResult& sample, KeyGrowth growth, const JobSettings& settings, Api api)
      : sample_(sample.work),
        sample_files_(sample.files),
        profile_(sample.work, std::move(growth)),
        settings_(settings),
        api_(api) {}

  JobResult estimate(std::vector<Split> splits) {
    work_.maps = count_of(splits);
    work_.reduces = sample_.reduces;
    work_.has_every_record = false;
    work_.splits = std::move(splits);
    add_maps();
    add_reducers();
    keep_counts_and_failures();
    return {std::move(work_), std::move(files_)};
  }

 private:
  void add_task(TaskKind kind, int number, std::span<const Operation> operations) {
    append_task(work_, kind, number, operations);
    files_.emplace_back();
  }

  // The task's files go under the names of the sample's, if it had such a task.
  void add_file(std::optional<TaskId> sample_task) {
    const std::int64_t bytes = work_.operations.back().bytes_out;
    const std::vector<PartFile> own = {
        {part_name(api_, work_.tasks.back()) + std::string(output_suffix(settings_)), nullptr}};
    const std::vector<PartFile>& parts = sample_task ? sample_files_[*sample_task] : own;
    for (const PartFile& part : parts)
      files_.back().push_back({part.name, hollow_content(bytes / std::ssize(parts))});
  }

  void add_maps() {
    std::map<std::int64_t, MapPlan> plans;
    std::int64_t spills = 0;
    for (TaskId map = 0; map < work_.maps; ++map) {
      const std::int64_t length = work_.splits[map].length;
      if (!plans.contains(length)) plans[length] = plan_map(profile_, settings_, length);
      const MapPlan& plan = plans[length];
      spills += std::ranges::count(plan.operations, OperationKind::spill, &Operation::kind);
      if (spills > limits::spills) fail_for_spills(settings_);
      add_task(TaskKind::map, map, plan.operations);
      work_.map_totals.push_back(plan.output);
      pairs_ += plan.pairs;
      values_ += plan.output.records;
      if (work_.reduces == 0) add_file(map < sample_.maps ? std::optional(map) : std::nullopt);
    }
  }

  void add_reducers() {
    const Operation all = profile_.reducing(pairs_, values_);
    work_.reducer_shares = profile_.shuffle_shares();
    std::map<std::int64_t, std::vector<Operation>> plans;
    for (int partition = 0; partition < work_.reduces; ++partition) {
      ReducerShare& share = work_.reducer_shares[partition];
      const double size = share.to - share.from;
      std::vector<Operation>& plan =
          plans[std::llround(std::log(size * work_.reduces + 1e-9) / share_resolution)];
      if (plan.empty()) plan = plan_reduce(settings_, work_.map_totals, size);
      share.to_disk = share.of(work_.map_totals.front().bytes) > settings_.largest_segment_in_memory();
      add_task(TaskKind::reduce, partition, plan);
      if (std::ssize(work_.operations) > limits::estimated_operations) {
        fail(
            "at full size, the job has over {} spills and merges, which is the limit; give its reducers more "
            "memory",
            with_commas(limits::estimated_operations));
      }
      Operation& reducing = work_.operations.back();
      reducing.records_in = share.of(values_);
      reducing.spilled_records = scaled(reducing.records_in, ratio(reducing.disk_read, reducing.bytes_in));
      reducing.counted_values = share.of(all.counted_values);
      reducing.calls = profile_.key_shares()[partition].of(all.calls);
      reducing.records_out = profile_.output_shares()[partition].of(all.records_out);
      reducing.bytes_out = profile_.output_shares()[partition].of(all.bytes_out);
      add_file(sample_.reduce_task(partition));
    }
  }

  TaskId task_for(TaskId sample_task) const {
    return sample_task < sample_.maps ? std::min(sample_task, work_.maps - 1)
                                      : work_.reduce_task(sample_task - sample_.maps);
  }

  void keep_counts_and_failures() {
    for (UserCount count : sample_.user_counts) {
      count.task = task_for(count.task);
      if (!count.group.starts_with("org.apache.hadoop.mapreduce."))
        work_.user_counts.push_back(std::move(count));
    }
    for (Failure failure : sample_.failures) {
      failure.task = task_for(failure.task);
      work_.failures.push_back(std::move(failure));
    }
    for (TaskId task = 0; task < count_of(sample_.tasks); ++task)
      work_.tasks[task_for(task)].log = sample_.tasks[task].log;
  }

  const JobWork& sample_;
  const std::vector<std::vector<PartFile>>& sample_files_;
  Profile profile_;
  const JobSettings& settings_;
  Api api_;
  JobWork work_;
  std::vector<std::vector<PartFile>> files_;
  std::int64_t pairs_ = 0;
  std::int64_t values_ = 0;
};

}  // namespace

ContentPtr hollow_content(std::int64_t size) { return std::make_shared<HollowContent>(size); }

JobResult estimate_job(const JobResult& sample, KeyGrowth growth, std::vector<Split> splits,
                       const JobSettings& settings, Api api) {
  const std::int64_t segments = std::ssize(splits) * settings.reduces;
  if (segments > limits::estimated_segments) {
    fail("at full size, {} and {} make {} segments to shuffle, and the limit is {}",
         counted(std::ssize(splits), "map"), counted(settings.reduces, "reducer"), with_commas(segments),
         with_commas(limits::estimated_segments));
  }
  return Estimator(sample, std::move(growth), settings, api).estimate(std::move(splits));
}

}  // namespace mrlab
