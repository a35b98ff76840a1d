#pragma once

#include <optional>
#include <vector>

#include "base/buckets.h"
#include "recording/recording.h"

namespace mrlab {

// A recording's references, turned round.
struct RunIndex {
  explicit RunIndex(const Recording& run);

  Buckets attempts_of_task;
  Buckets spans_of_attempt;
  Buckets transfers_of_span;
  Buckets loads_of_device;
  Buckets calls_of_operation;
  Buckets pairs_of_operation;
  Buckets parts_of_spill;
  Buckets top_keys_of_spill;
  Buckets pairs_made_by;
  Buckets pairs_used_by;  // in the order that the call got them
  Buckets maps_of_file;   // in the order of their splits

  // A lane is one row of one node. Its spans do not overlap, and are in order.
  std::vector<int> first_lane_of_node;  // one more than there are nodes
  Buckets spans_of_lane;

  std::vector<std::vector<BlockId>> blocks_of_node;       // at any time
  std::vector<std::optional<TransferId>> write_of_block;  // none for input
  std::vector<AttemptId> attempt_of_task;                 // the one that succeeded, or else its last
  // Each of these two is the first that got to its end. A grouped run has no fetches here.
  std::vector<std::optional<SpanId>> span_of_operation;
  std::vector<std::optional<TransferId>> fetch_of_segment;
  std::vector<std::optional<FileId>> file_of_task;  // its part file, unless that is empty

 private:
  void index_attempts(const Recording& run);
  void index_transfers(const Recording& run);
};

}  // namespace mrlab
