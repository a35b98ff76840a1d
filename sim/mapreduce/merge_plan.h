#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "mapreduce/key_rules.h"
#include "mapreduce/sorted_run.h"
#include "mapreduce/task_context.h"

namespace mrlab {

// A file or a memory segment, as Hadoop's merges see it. The result of a merge without a combiner is
// never written: it keeps its inputs, and merges them when it is read.
struct MergeSource {
  std::int64_t records = 0;
  std::int64_t bytes = ifile_trailer_size;  // compressed only on disk
  bool on_disk = true;
  std::optional<OperationId>* merged_by = nullptr;  // where to note the operation that reads it
  std::shared_ptr<SortedRun> run;  // null when there are no records, or when there are inputs
  std::vector<MergeSource> inputs;

  // A file.
  static MergeSource of(SortedRun run, std::optional<OperationId>* merged_by);
  // `run` must outlive the result.
  static MergeSource borrowing(SortedRun& run, std::optional<OperationId>* merged_by, bool on_disk);
  // This must outlive the stream.
  std::unique_ptr<RecordStream> open(const KeyRules& keys) const;
};

// Shortest first; equal ones keep their order.
void sort_by_length(std::vector<MergeSource>& sources);

// Plans one task's merges, and logs each as an operation.
class MergePlanner {
 public:
  // Hadoop counts a map's spilled records as it writes them, and a reducer's as it reads them.
  MergePlanner(TaskContext& task, TaskKind side);

  // Notes that `operation`, the last in the log, reads `inputs`.
  MergeSource read_into(Operation& operation, std::vector<MergeSource> inputs);
  // Notes that `operation` writes `result` to disk.
  void write_from(Operation& operation, MergeSource& result) const;
  MergeSource merge_to_disk(OperationKind kind, std::vector<MergeSource> inputs,
                            std::optional<int> partition = {});

  // Hadoop's multi-pass merge, up to its last pass, whose inputs are returned. The first `in_memory` sources
  // join the first pass on top of the merge factor.
  std::vector<MergeSource> merge_until_last_pass(std::vector<MergeSource> sources, int in_memory,
                                                 std::optional<int> partition = {});

 private:
  TaskLog& log_;
  const KeyRules& keys_;
  TaskKind side_;
  int factor_;
  Codec codec_;
};

}  // namespace mrlab
