#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "mapreduce/pair_batch.h"
#include "mapreduce/writable.h"

namespace mrlab {

class GroupReader;

struct InputRecord {
  std::string_view text;
  std::int64_t offset;      // in the file, once unpacked
  std::int64_t length;      // with its terminator
  std::int64_t bytes_used;  // of the stored file, from the split's start to the end of this record
};

// The job's map function, for one task.
class MapFunction {
 public:
  virtual ~MapFunction() = default;
  // Must tell `out` the index of each record before it maps it.
  virtual void map(std::span<const InputRecord> records, PairBatch& out) = 0;
};

// All that a runtime supplies: user code, over serialized records. Sorting, spilling, merging, the shuffle
// and the counters are the engine's. Tasks call it from several threads at once.
class JobCode {
 public:
  struct Types {
    const WritableType* key;
    const WritableType* value;
  };

  virtual ~JobCode() = default;
  virtual Types map_output_types() const = 0;
  virtual Types output_types() const = 0;
  virtual bool has_combiner() const = 0;

  virtual std::unique_ptr<MapFunction> start_map(std::string_view input_path) const = 0;
  // Each goes through all the groups.
  virtual void combine(GroupReader& groups, PairBatch& out) const = 0;
  virtual void reduce(GroupReader& groups, PairBatch& out) const = 0;
};

}  // namespace mrlab
