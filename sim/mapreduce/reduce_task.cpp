#include "mapreduce/reduce_task.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "mapreduce/group_calls.h"
#include "mapreduce/merge_plan.h"
#include "mapreduce/reversed_values.h"

namespace mrlab {
namespace {

// A fetched segment is unpacked in memory, and sheds its checksum.
std::int64_t size_in_memory(const SortedRun& run) { return run.raw_bytes - ifile_checksum_size; }

class ReduceInput {
 public:
  explicit ReduceInput(TaskContext& task)
      : task_(task), settings_(task.job.settings), planner_(task, TaskKind::reduce) {}

  void fetch(SortedRun& run, Segment& segment) {
    const std::int64_t size = size_in_memory(run);
    segment.to_disk = size > settings_.largest_segment_in_memory();
    MergeSource source = MergeSource::borrowing(run, &segment.merged_by, segment.to_disk);
    if (segment.to_disk) {
      add_file(std::move(source), file_name(segment.map));
      return;
    }
    memory_.emplace(std::pair(size, segment.map), std::move(source));
    memory_used_ += size;
    if (memory_used_ >= settings_.shuffle_merge_threshold()) merge_memory(segment.partition);
  }

  // Begins the reduce operation, and returns what it reads.
  MergeSource finish() {
    std::vector<MergeSource> sources = take_from_memory(settings_.memory_kept_for_reduce());
    // With a full pass of files on disk, the segments join the first pass instead of making one more file.
    if (!sources.empty() && count_of(files_) < settings_.sort_factor) {
      MergeSource flushed = planner_.merge_to_disk(OperationKind::memory_flush, std::exchange(sources, {}));
      sources = take_files(count_of(files_));
      sources.push_back(std::move(flushed));
      sort_by_length(sources);
    }
    const int in_memory = files_.empty() ? 0 : count_of(sources);
    for (MergeSource& file : take_files(count_of(files_))) sources.push_back(std::move(file));
    sources = planner_.merge_until_last_pass(std::move(sources), in_memory);

    Operation& operation = task_.log.begin(OperationKind::reduce);
    MergeSource input = planner_.read_into(operation, take_from_memory(0));
    input.inputs.push_back(planner_.read_into(operation, std::move(sources)));
    return input;
  }

 private:
  // Hadoop orders files of one size by name.
  static std::string file_name(TaskId map) { return fmt::format("map_{}.out", map); }
  std::string merged_name() const { return file_name(memory_.begin()->first.second) + ".merged"; }

  // The smallest segments, until at most `bytes_to_keep` are left.
  std::vector<MergeSource> take_from_memory(std::int64_t bytes_to_keep) {
    std::vector<MergeSource> taken;
    while (memory_used_ > bytes_to_keep) {
      auto smallest = memory_.extract(memory_.begin());
      memory_used_ -= smallest.key().first;
      taken.push_back(std::move(smallest.mapped()));
    }
    return taken;
  }

  std::vector<MergeSource> take_files(int count) {
    std::vector<MergeSource> taken;
    while (count_of(taken) < count) taken.push_back(std::move(files_.extract(files_.begin()).mapped()));
    return taken;
  }

  void merge_memory(int partition) {
    std::string name = merged_name();
    Operation& operation = task_.log.begin(OperationKind::memory_merge);
    MergeSource merged = planner_.read_into(operation, take_from_memory(0));
    // Hadoop hands its shuffle only an old-API combiner.
    if (task_.job.combines && task_.job.api == Api::mapred) {
      RunWriter writer(*task_.job.spool, map_output_codec(settings_));
      run_combiner(task_, *merged.open(task_.keys()), partition, writer);
      merged = MergeSource::of(writer.finish(), nullptr);
    }
    planner_.write_from(operation, merged);
    add_file(std::move(merged), std::move(name));
  }

  void add_file(MergeSource file, std::string name) {
    const std::int64_t bytes = file.bytes;
    files_.emplace(std::pair(bytes, std::move(name)), std::move(file));
    if (count_of(files_) < 2 * settings_.sort_factor - 1) return;
    // Hadoop repeats the first input's whole path, by default under /tmp, inside the task's own folder.
    std::string merged = "tmp/" + files_.begin()->first.second + ".merged";
    add_file(planner_.merge_to_disk(OperationKind::disk_merge, take_files(settings_.sort_factor)),
             std::move(merged));
  }

  TaskContext& task_;
  const JobSettings& settings_;
  MergePlanner planner_;
  std::map<std::pair<std::int64_t, TaskId>, MergeSource> memory_;
  std::int64_t memory_used_ = 0;
  std::map<std::pair<std::int64_t, std::string>, MergeSource> files_;
};

}  // namespace

void run_reduce_task(TaskContext& task, std::span<SortedRun> runs, std::span<Segment> segments,
                     std::vector<std::string> keys_to_sample) {
  ReduceInput input(task);
  for (std::size_t map = 0; map < runs.size(); ++map) input.fetch(runs[map], segments[map]);
  const MergeSource merged = input.finish();

  task.lineage.sample_reduce(std::move(keys_to_sample));
  const std::unique_ptr<RecordStream> records = merged.open(task.keys());
  ReversedValues reversed(*records);
  run_reducer(task, task.job.settings.reverses_values ? reversed : *records);
  TaskOutput output = task.code->finish();
  Operation& operation = task.log.operations.back();
  operation.records_out = output.records;
  operation.bytes_out = output.bytes;
  task.files = std::move(output.files);
}

}  // namespace mrlab
