#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "mapreduce/record_stream.h"
#include "mapreduce/spool.h"

namespace mrlab {

// Stored records in key order: a partition of a spill or of a map's output.
struct SortedRun {
  std::int64_t records = 0;
  std::int64_t bytes = ifile_trailer_size;  // as Hadoop would store them
  std::vector<Spool::Piece> pieces;
};

// The run must outlive the stream.
std::unique_ptr<RecordStream> read_run(const SortedRun& run);

class RunWriter {
 public:
  explicit RunWriter(Spool& spool) : spool_(spool) {}

  void append(const Record& record);
  void append_all(RecordStream& records);
  // The run so far. The writer then starts another.
  SortedRun finish();

 private:
  void store_piece();

  Spool& spool_;
  ByteBuffer buffer_;
  SortedRun run_;
};

}  // namespace mrlab
