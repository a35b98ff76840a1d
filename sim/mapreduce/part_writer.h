#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mapreduce/compressor.h"
#include "mapreduce/job_code.h"
#include "mapreduce/spool.h"

namespace mrlab {

// Writes a part file as Hadoop's TextOutputFormat does.
class PartWriter {
 public:
  PartWriter(std::shared_ptr<Spool> spool, JobCode::Types types, const JobSettings& settings);
  PartWriter(const PartWriter&) = delete;
  PartWriter& operator=(const PartWriter&) = delete;

  void write(Bytes key, Bytes value);
  std::int64_t records() const { return records_; }
  ContentPtr finish();

 private:
  void store_buffer();

  std::shared_ptr<Spool> spool_;
  JobCode::Types types_;
  std::string separator_;
  ByteBuffer buffer_;
  std::vector<Spool::Piece> pieces_;
  std::unique_ptr<Compressor> compressor_;  // adds to `pieces_`
  std::int64_t records_ = 0;
};

}  // namespace mrlab
