#include "scale/task_plans.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "mapreduce/merge_plan.h"
#include "mapreduce/reduce_task.h"

namespace mrlab {
namespace {

constexpr int metadata_size = 16;

class NoCode : public AttemptCode {
 public:
  const KeyRules& keys() const override { return keys_; }
  PairTexts map_output_texts() override { return {}; }
  PairTexts output_texts() override { return {}; }
  void map(MapSink& /*sink*/) override {}
  GroupTotals combine(RecordStream& /*records*/, GroupObserver* /*observer*/, PairBatch& /*out*/) override {
    return {};
  }
  GroupTotals reduce(RecordStream& /*records*/, GroupObserver* /*observer*/, PairBatch& /*out*/) override {
    return {};
  }
  void write(const PairBatch& /*pairs*/) override {}
  TaskOutput finish() override { return {}; }

 private:
  KeyRules keys_;
};

// A task whose files have sizes but no records. Those sizes already allow for compression.
struct HollowTask {
  explicit HollowTask(JobSettings job_settings) : settings(std::move(job_settings)) {
    settings.compress_map_output = false;
    task.code = &code;
  }

  std::vector<Operation> operations() const {
    return {task.log.operations.begin(), task.log.operations.end()};
  }

  JobSettings settings;
  Monitor monitor;
  NoCode code;
  JobContext job{settings, Api::mapreduce, false, monitor, nullptr, {1, 0, {}}};
  TaskContext task{job};
};

void note_combining(Operation& operation, const MapProfile& profile, std::int64_t pairs) {
  operation.calls = profile.keys_in(pairs);
  operation.counted_values = operation.records_in;
}

void merge_spills(HollowTask& hollow, const MapProfile& profile, std::vector<MergeSource> spills,
                  MapPlan& plan) {
  const bool combines = profile.combines() && count_of(spills) >= hollow.settings.min_spills_for_combine;
  if (count_of(spills) > hollow.settings.sort_factor) sort_by_length(spills);
  const std::int64_t spare_trailers =
      (std::ssize(spills) - 1) *
      (profile.empty_segment_bytes() * hollow.settings.reduces - ifile_trailer_size);
  MergePlanner planner(hollow.task, TaskKind::map);
  spills = planner.merge_until_last_pass(std::move(spills), 0);
  Operation& operation = hollow.task.log.begin(OperationKind::final_merge);
  MergeSource merged = planner.read_into(operation, std::move(spills));
  merged.bytes -= spare_trailers;
  if (combines) {
    note_combining(operation, profile, plan.pairs);
    const Amount combined = profile.file_of(plan.pairs);
    merged.records = std::min(merged.records, combined.records);
    merged.bytes = std::min(merged.bytes, combined.bytes);
  }
  planner.write_from(operation, merged);
  plan.output = {merged.records, merged.bytes};
}

}  // namespace

MapPlan plan_map(const MapProfile& profile, const JobSettings& settings, std::int64_t input_bytes) {
  const Operation whole = profile.mapping(static_cast<double>(input_bytes));
  MapPlan plan{{whole}, whole.records_out, {0, profile.empty_segment_bytes() * settings.reduces}};
  if (settings.reduces == 0 || plan.pairs == 0) return plan;

  const double buffered_size = profile.pair_size() + metadata_size;
  const std::int64_t per_spill =
      std::max<std::int64_t>(1, scaled(settings.spill_threshold(), 1 / buffered_size));
  if (divide_up(plan.pairs, per_spill) > limits::spills) fail_for_spills(settings);
  HollowTask hollow(settings);
  std::vector<MergeSource> spills;
  for (std::int64_t done = 0; done < plan.pairs; done += per_spill) {
    const std::int64_t pairs = std::min(per_spill, plan.pairs - done);
    const ReducerShare part{ratio(done, plan.pairs), ratio(done + pairs, plan.pairs)};
    Operation& stretch = hollow.task.log.begin(OperationKind::map);
    for (const auto field :
         {&Operation::records_in, &Operation::bytes_in, &Operation::bytes_out, &Operation::line_bytes})
      stretch.*field = part.of(whole.*field);
    stretch.records_out = pairs;

    const Amount file = profile.file_of(pairs);
    Operation& spill = hollow.task.log.begin(OperationKind::spill);
    spill.cause = done + pairs < plan.pairs ? SpillCause::threshold : SpillCause::end_of_input;
    spill.records_in = pairs;
    spill.bytes_in = scaled(pairs, buffered_size);
    spill.records_out = spill.spilled_records = file.records;
    spill.bytes_out = spill.disk_written = file.bytes;
    if (profile.combines()) note_combining(spill, profile, pairs);
    spills.push_back({file.records, file.bytes, true, &spill.merged_by, nullptr, {}});
    plan.output = {file.records, file.bytes};
  }
  if (spills.size() > 1) merge_spills(hollow, profile, std::move(spills), plan);
  plan.operations = hollow.operations();
  return plan;
}

std::vector<Operation> plan_reduce(const JobSettings& settings, std::span<const MapTotal> maps,
                                   double share) {
  std::vector<SortedRun> runs;
  std::vector<Segment> segments;
  // A segment may come to less than one record, so the remainders are carried on.
  double records = 0;
  for (const MapTotal& map : maps) {
    const std::int64_t before = std::llround(records);
    records += static_cast<double>(map.records) * share;
    const std::int64_t bytes = std::max<std::int64_t>(scaled(map.bytes, share), ifile_trailer_size);
    runs.push_back({std::llround(records) - before, bytes, bytes, {}});
    segments.push_back({count_of(segments), 0, runs.back().records, bytes, {}, false});
  }
  HollowTask hollow(settings);
  run_reduce_task(hollow.task, runs, segments, {});
  return hollow.operations();
}

void append_task(JobWork& work, TaskKind kind, int number, std::span<const Operation> operations) {
  const TaskId id = count_of(work.tasks);
  const OperationId first = count_of(work.operations);
  work.tasks.push_back({kind, number, first, count_of(operations)});
  for (Operation operation : operations) {
    operation.task = id;
    if (operation.merged_by) *operation.merged_by += first;
    work.operations.push_back(operation);
  }
}

void fail_for_spills(const JobSettings& settings) {
  fail(
      "at full size, a sort buffer of {} makes over {} spills, which is the limit; raise "
      "mapreduce.task.io.sort.mb",
      byte_size(settings.sort_buffer_size), with_commas(limits::spills));
}

}  // namespace mrlab
