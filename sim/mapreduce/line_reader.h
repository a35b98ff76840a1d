#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/byte_buffer.h"
#include "base/content.h"
#include "mapreduce/bzip2_reader.h"
#include "mapreduce/codec.h"
#include "mapreduce/job_code.h"
#include "mapreduce/work.h"

namespace mrlab {

// The lines that belong to a split, as Hadoop's LineRecordReader finds them. In a .bz2 file a split has the
// bzip2 blocks that start in it, and its lines' offsets count unpacked bytes on from the split's own offset.
class LineReader {
 public:
  // `content` and `file` must outlive this.
  LineReader(const Content& content, const HdfsFile& file, const Split& split, int hadoop_buffer_size);

  // Some more lines, valid until the next call. Empty at the end.
  std::span<const InputRecord> next_batch();
  // After the end: the bytes that Hadoop would have read from the file system, buffer by buffer.
  std::int64_t bytes_read() const;

 private:
  void check_length(std::int64_t length) const;
  void load_more();
  void load_bzip2(std::size_t wanted);
  void cut_lines();
  void take_line(std::size_t text_end, std::size_t next_start);
  std::int64_t bytes_used() const;

  const Content& content_;
  const HdfsFile& file_;
  std::int64_t start_;
  std::int64_t end_;
  // The last offset at which a line of this split may start. Without bound until that is known.
  std::int64_t last_offset_ = std::numeric_limits<std::int64_t>::max();
  int hadoop_buffer_size_;
  std::optional<Decompressor> decompressor_;
  std::optional<Bzip2Reader> bzip2_;

  ByteBuffer buffer_;
  std::int64_t buffer_offset_;  // in the file
  std::size_t line_start_ = 0;  // in the buffer
  std::int64_t examined_ = 0;   // the offset up to which the last line's end had to be looked for
  bool at_end_of_file_ = false;
  bool finished_ = false;
  std::vector<InputRecord> lines_;
};

}  // namespace mrlab
