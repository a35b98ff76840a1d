#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "mapreduce/writable.h"

namespace mrlab {

// How a job's map output keys are sorted, grouped and partitioned. An empty function means the type's own
// way. An order is given as bytes that sort as the key should, so that it is worked out once for a key and
// not once for each comparison, and can come from another process.
struct KeyRules {
  using Projection = std::function<std::string(Bytes key)>;

  struct Ranking {
    std::vector<std::uint32_t> ranks;  // equal for keys that tie
    int tie = 0;                       // the comparator's answer for those; some never answer zero
  };
  using Ranker = std::function<Ranking(std::span<const Bytes> keys)>;

  const WritableType* type = nullptr;  // may be null with a ranker and given partitions
  Projection sort_key = {};
  Projection group_key = {};
  std::function<int(Bytes key, int reduces)> partitioner = {};

  // In place of `sort_key`, for an order that only a comparator knows.
  Ranker ranker = {};
  // Each pair comes with its partition, which need not follow from its key.
  bool has_given_partitions = false;
  // Whether a partition is the hash code of `type` modulo the reducers.
  bool given_partitions_are_hashed = false;

  bool has_own_order() const { return sort_key || ranker; }
  bool is_hashed() const { return has_given_partitions ? given_partitions_are_hashed : !partitioner; }

  // The old API groups with the comparator's method for objects, which one for raw bytes need not override.
  bool groups_by_whole_key = false;

  // A combiner's groups go by the sort order alone.
  Projection grouping(bool for_reducer) const {
    if (groups_by_whole_key) return {};
    return for_reducer && group_key ? group_key : sort_key;
  }

  // Throws for a partition that does not exist.
  int partition_of(Bytes key, int reduces) const {
    return partitioner && reduces > 1 ? checked_partition(key, reduces) : type->partition_of(key, reduces);
  }

 private:
  int checked_partition(Bytes key, int reduces) const;
};

}  // namespace mrlab
