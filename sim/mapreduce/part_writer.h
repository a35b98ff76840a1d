#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mapreduce/job_code.h"
#include "mapreduce/spool.h"

namespace mrlab {

// Writes a part file as Hadoop's TextOutputFormat does.
class PartWriter {
 public:
  PartWriter(std::shared_ptr<Spool> spool, JobCode::Types types, std::string separator)
      : spool_(std::move(spool)), types_(types), separator_(std::move(separator)) {}

  void write(Bytes key, Bytes value);
  std::int64_t records() const { return records_; }
  ContentPtr finish();

 private:
  void store_piece();

  std::shared_ptr<Spool> spool_;
  JobCode::Types types_;
  std::string separator_;
  ByteBuffer buffer_;
  std::vector<Spool::Piece> pieces_;
  std::int64_t records_ = 0;
};

}  // namespace mrlab
