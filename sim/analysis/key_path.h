#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "recording/replay.h"

namespace mrlab {

// Everything that a key touched: its pairs and calls, what they came from, and what came of them.
class KeyPath {
 public:
  enum class Coverage : std::uint8_t {
    whole,
    first_pairs,  // the key was followed, but has more pairs than a run keeps
    sample,       // only what the sample happens to hold
  };

  KeyPath(const Replay& replay, std::string key);

  const std::string& key() const { return key_; }
  Coverage coverage() const { return coverage_; }
  // Whether some of its pairs are known only to come from a task, and not from which of its records. The path
  // then has all the lines of such a map.
  bool is_by_task() const { return is_by_task_; }
  bool is_empty() const { return calls_.empty(); }

  // In the recording's order: task by task.
  const std::vector<CallId>& calls() const { return calls_; }
  const std::vector<PairId>& pairs() const { return pairs_; }
  // The calls of map(), by file and offset.
  const std::vector<CallId>& lines() const { return lines_; }
  // The pairs in the job's output.
  const std::vector<PairId>& outputs() const { return outputs_; }
  const std::set<int>& partitions() const { return partitions_; }

  bool has_call(CallId call) const { return has_call_[call]; }
  bool has_pair(PairId pair) const { return has_pair_[pair]; }
  bool has_task(TaskId task) const { return has_task_[task]; }
  bool has_operation(OperationId operation) const { return has_operation_[operation]; }
  bool has_segment(TaskId map, int partition) const {
    return has_task(map) && partitions_.contains(partition);
  }
  bool has_block(BlockId block) const { return blocks_.contains(block); }
  bool has_step(const Replay& replay, StepId id) const;

  // A few short sentences on the path.
  const std::vector<std::string>& summary() const { return summary_; }

 private:
  void mark(const Replay& replay);
  void mark_inputs_of_task(const Replay& replay, CallId whole_task, std::vector<bool>& leads_to_key);
  void mark_places(const Replay& replay);
  void mark_merges(const Replay& replay);
  void summarize(const Replay& replay);
  void summarize_destination(const Replay& replay);

  std::string key_;
  Coverage coverage_ = Coverage::whole;
  bool is_by_task_ = false;
  std::vector<bool> has_call_;
  std::vector<bool> has_pair_;
  std::vector<bool> has_task_;
  std::vector<bool> has_operation_;
  std::vector<std::int64_t> emitted_;
  std::vector<CallId> calls_;
  std::vector<PairId> pairs_;
  std::vector<CallId> lines_;
  std::vector<PairId> outputs_;
  std::set<int> partitions_;
  std::set<BlockId> blocks_;
  std::vector<std::string> summary_;
};

}  // namespace mrlab
