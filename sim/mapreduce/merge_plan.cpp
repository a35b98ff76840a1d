#include "mapreduce/merge_plan.h"

#include <algorithm>
#include <deque>

#include "base/numbers.h"
#include "mapreduce/compressor.h"
#include "mapreduce/merge_heap.h"

namespace mrlab {
namespace {

// The first pass takes just enough files that every later pass is full.
int first_pass_size(int files, int factor) {
  if (files <= factor) return factor;
  const int left_over = (files - 1) % (factor - 1);
  return left_over == 0 ? factor : left_over + 1;
}

// Java's binary search stops at the first equal length that it meets, which decides the order of equal keys.
std::ptrdiff_t place_by_length(const std::deque<std::unique_ptr<MergeSource>>& sources, std::int64_t bytes) {
  std::ptrdiff_t low = 0;
  for (std::ptrdiff_t high = std::ssize(sources) - 1; low <= high;) {
    const std::ptrdiff_t middle = (low + high) / 2;
    if (sources[middle]->bytes == bytes) return middle;
    if (sources[middle]->bytes < bytes) {
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

std::int64_t empty_stream_size(Codec codec) {
  std::int64_t size = 0;
  Compressor::create(codec, [&](std::string_view piece) { size += std::ssize(piece); })->finish();
  return size;
}

}  // namespace

MergeSource MergeSource::of(SortedRun run, std::optional<OperationId>* merged_by) {
  return {run.records, run.bytes, true, merged_by, std::make_shared<SortedRun>(std::move(run)), {}};
}

MergeSource MergeSource::borrowing(SortedRun& run, std::optional<OperationId>* merged_by, bool on_disk) {
  return {run.records, on_disk ? run.bytes : run.raw_bytes, on_disk,
          merged_by,   {std::shared_ptr<void>(), &run},     {}};
}

std::unique_ptr<RecordStream> MergeSource::open(const KeyRules& keys) const {
  if (run) return read_run(*run);
  std::vector<std::unique_ptr<RecordStream>> streams;
  for (const MergeSource& input : inputs) {
    if (input.records > 0) streams.push_back(input.open(keys));
  }
  return merge_streams(std::move(streams), keys);
}

void sort_by_length(std::vector<MergeSource>& sources) {
  std::ranges::stable_sort(sources, {}, &MergeSource::bytes);
}

MergePlanner::MergePlanner(TaskContext& task, TaskKind side)
    : log_(task.log),
      keys_(task.keys()),
      side_(side),
      factor_(task.job.settings.sort_factor),
      codec_(map_output_codec(task.job.settings)) {}

MergeSource MergePlanner::read_into(Operation& operation, std::vector<MergeSource> inputs) {
  MergeSource merged;
  for (const MergeSource& input : inputs) {
    if (input.merged_by != nullptr) *input.merged_by = log_.last_operation();
    merged.records += input.records;
    merged.bytes += input.bytes - ifile_trailer_size;
    operation.inputs += input.records > 0 ? 1 : 0;
    operation.records_in += input.records;
    operation.bytes_in += input.bytes;
    if (input.on_disk) operation.disk_read += input.bytes;
    if (input.on_disk && side_ == TaskKind::reduce) operation.spilled_records += input.records;
  }
  merged.inputs = std::move(inputs);
  return merged;
}

void MergePlanner::write_from(Operation& operation, MergeSource& result) const {
  // Compressed sizes do not add up, so the merge has to be carried out.
  if (codec_ != Codec::none && !result.run) result.bytes = compressed_size(*result.open(keys_), codec_);
  // On closing a file that holds a single run, Hadoop ends the compressed stream a second time.
  if (operation.kind != OperationKind::final_merge) result.bytes += empty_stream_size(codec_);
  operation.records_out = result.records;
  operation.bytes_out = operation.disk_written = result.bytes;
  if (side_ == TaskKind::map) operation.spilled_records += result.records;
  result.merged_by = &operation.merged_by;
}

MergeSource MergePlanner::merge_to_disk(OperationKind kind, std::vector<MergeSource> inputs,
                                        std::optional<int> partition) {
  Operation& operation = log_.begin(kind);
  operation.partition = partition;
  MergeSource merged = read_into(operation, std::move(inputs));
  write_from(operation, merged);
  return merged;
}

std::vector<MergeSource> MergePlanner::merge_until_last_pass(std::vector<MergeSource> sources, int in_memory,
                                                             std::optional<int> partition) {
  std::deque<std::unique_ptr<MergeSource>> waiting;
  for (MergeSource& source : sources) waiting.push_back(std::make_unique<MergeSource>(std::move(source)));

  for (int pass_size = first_pass_size(count_of(waiting) - in_memory, factor_) + in_memory;;
       pass_size = factor_) {
    std::vector<MergeSource> pass;
    // An empty file is opened, but takes no place in the pass.
    for (int taken = 0; taken < pass_size && !waiting.empty(); waiting.pop_front()) {
      taken += waiting.front()->records > 0 ? 1 : 0;
      pass.push_back(std::move(*waiting.front()));
    }
    if (waiting.empty()) return pass;
    auto merged =
        std::make_unique<MergeSource>(merge_to_disk(OperationKind::merge_pass, std::move(pass), partition));
    const std::ptrdiff_t place = place_by_length(waiting, merged->bytes);
    waiting.insert(waiting.begin() + place, std::move(merged));
  }
}

}  // namespace mrlab
