#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "mapreduce/codec.h"
#include "mapreduce/record_stream.h"
#include "mapreduce/spool.h"

namespace mrlab {

// Stored records in key order: a partition of a spill or of a map's output.
struct SortedRun {
  std::int64_t records = 0;
  std::int64_t bytes = ifile_trailer_size;      // as Hadoop would store them
  std::int64_t raw_bytes = ifile_trailer_size;  // the same without compression
  std::vector<Spool::Piece> pieces;
};

// The run must outlive the stream.
std::unique_ptr<RecordStream> read_run(const SortedRun& run);

// The size of an IFile of these records. All of it but the checksum is compressed.
std::int64_t compressed_size(RecordStream& records, Codec codec);

class RunWriter {
 public:
  // `codec` decides only the size that a run reports.
  RunWriter(Spool& spool, Codec codec) : spool_(spool), codec_(codec) {}

  void append(const Record& record);
  void append_all(RecordStream& records);
  // The run so far. The writer then starts another.
  SortedRun finish();

 private:
  void store_piece();

  Spool& spool_;
  Codec codec_;
  ByteBuffer buffer_;
  SortedRun run_;
};

}  // namespace mrlab
