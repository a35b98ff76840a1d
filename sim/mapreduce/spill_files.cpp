#include "mapreduce/spill_files.h"

#include "base/limits.h"
#include "base/text.h"
#include "mapreduce/group_calls.h"

namespace mrlab {
namespace {

constexpr int spills_with_top_keys = 100;
constexpr std::size_t longest_top_key = 256;

}  // namespace

SpillFiles::SpillFiles(TaskContext& task)
    : task_(task),
      settings_(task.job.settings),
      writer_(*task.job.spool, map_output_codec(settings_)),
      empty_run_bytes_(writer_.finish().bytes),
      parts_(settings_.reduces) {}

void SpillFiles::check_limits() {
  const std::int64_t limit = std::min(limits::spills, limits::segments / settings_.reduces);
  if (++task_.job.spills > limit) {
    fail(
        "a sort buffer of {} makes over {} spills, which is the limit with {}; raise "
        "mapreduce.task.io.sort.mb",
        byte_size(settings_.sort_buffer_size), with_commas(limit), counted(settings_.reduces, "reducer"));
  }
}

Operation& SpillFiles::spill(SortBuffer& buffer, SpillCause cause) {
  check_limits();
  Operation& operation = task_.log.begin(OperationKind::spill);
  operation.cause = cause;
  operation.bytes_out = empty_run_bytes_ * settings_.reduces;

  if (!task_.lineage.watches_everything()) buffer.drop_tags();
  buffer.sort();
  buffer.for_each_tag([this](Tag tag, std::int64_t position) { task_.lineage.note_sorted(tag, position); });
  if (count_ < spills_with_top_keys) note_commonest_keys(buffer);

  while (buffer.next_partition()) {
    if (task_.job.combines && cause != SpillCause::oversized_record) {
      run_combiner(task_, buffer, buffer.partition(), writer_);
    } else {
      writer_.append_all(buffer);
    }
    SortedRun run = writer_.finish();
    if (run.records == 0) continue;
    operation.records_out += run.records;
    operation.bytes_out += run.bytes - empty_run_bytes_;
    task_.log.spill_parts.push_back(
        {task_.log.last_operation(), buffer.partition(), run.records, run.bytes, {}});
    parts_[buffer.partition()].emplace_back(
        count_, MergeSource::of(std::move(run), &task_.log.spill_parts.back().merged_by));
  }
  operation.spilled_records = operation.records_out;
  operation.disk_written = operation.bytes_out;
  buffer.clear();
  ++count_;
  return operation;
}

void SpillFiles::note_commonest_keys(const SortBuffer& buffer) {
  for (const auto& [key, partition, count] :
       buffer.commonest_keys(task_.job.lineage_budget.share(20'000, 2, 12))) {
    if (key.size() > longest_top_key) continue;
    task_.log.top_keys.push_back({task_.log.last_operation(), task_.lineage.key_text(key), partition, count});
    heavy_keys_.push_back({std::string(key), partition, count});
  }
}

std::vector<SortedRun> SpillFiles::merge() {
  std::vector<SortedRun> output(settings_.reduces);
  for (int partition = 0; partition < settings_.reduces; ++partition) {
    output[partition].bytes = empty_run_bytes_;
    if (parts_[partition].empty()) continue;
    // A single spill is only renamed.
    output[partition] =
        count_ == 1 ? std::move(*parts_[partition][0].second.run) : merge_partition(partition);
  }
  return output;
}

SortedRun SpillFiles::merge_partition(int partition) {
  std::vector<MergeSource> sources(count_);
  for (MergeSource& source : sources) source.bytes = empty_run_bytes_;
  for (auto& [spill, source] : parts_[partition]) sources[spill] = std::move(source);
  if (count_ > settings_.sort_factor) sort_by_length(sources);

  MergePlanner planner(task_, TaskKind::map);
  sources = planner.merge_until_last_pass(std::move(sources), 0, partition);
  Operation& operation = task_.log.begin(OperationKind::final_merge);
  operation.partition = partition;
  const MergeSource last_pass = planner.read_into(operation, std::move(sources));
  const auto records = last_pass.open(task_.keys());
  if (task_.job.combines && count_ >= settings_.min_spills_for_combine) {
    run_combiner(task_, *records, partition, writer_);
  } else {
    writer_.append_all(*records);
  }
  MergeSource result = MergeSource::of(writer_.finish(), nullptr);
  planner.write_from(operation, result);
  return std::move(*result.run);
}

}  // namespace mrlab
