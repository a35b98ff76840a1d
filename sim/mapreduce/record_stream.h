#pragma once

#include <cstdint>

#include "mapreduce/serialization.h"

namespace mrlab {

// Names a pair whose lineage is being kept. Zero for any other.
using Tag = std::uint32_t;

// A pair, standing for `repeat` identical ones in a row. Hadoop's sort and merge never part such a row, so
// carrying it as one record changes no order.
struct Record {
  Bytes key;
  Bytes value;
  std::uint32_t repeat = 1;
  Tag tag = 0;
};

// Records in key order.
class RecordStream {
 public:
  virtual ~RecordStream() = default;
  // False at the end. The record's bytes are valid until the next call.
  virtual bool next(Record& record) = 0;
};

}  // namespace mrlab
