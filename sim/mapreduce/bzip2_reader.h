#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/content.h"

namespace mrlab {

// Unpacks a .bz2 file from any offset on. Each bzip2 block stands alone and starts with a 48-bit marker, at
// any bit. Like Hadoop, this looks for markers and passes over whatever lies between blocks.
class Bzip2Reader {
 public:
  // Starts at the first block that a split at `start` would get. `content` must outlive this. `name` is for
  // messages.
  Bzip2Reader(const Content& content, std::int64_t start, std::string name);
  ~Bzip2Reader();

  // Some bytes, all from one block; none only at the end. `into` must not be empty. Fails on a damaged block.
  std::size_t read(std::span<char> into);
  // Where in the file the block of the last read starts. The block that opens the file counts as being at 0.
  std::int64_t block_offset() const { return block_offset_; }
  // How much of the file has been needed so far.
  std::int64_t bytes_used() const { return position_ - first_byte_; }
  // What Hadoop's buffers would have taken from the file system to get here.
  std::int64_t bytes_read(std::int64_t hdfs_block_size) const;

 private:
  struct Block;

  // `count` bytes that start at a bit of the file, filled up with zeros past its end.
  std::string bytes_at_bit(std::int64_t bit, std::int64_t count) const;
  std::optional<std::int64_t> find_block(std::int64_t from_bit) const;
  std::int64_t end_of_block(std::int64_t latest_bit) const;
  bool open_next_block();
  void decode_block();

  const Content& content_;
  std::string name_;
  std::int64_t first_byte_;
  std::int64_t next_bit_;
  std::int64_t block_offset_ = 0;
  std::int64_t position_;  // up to which the file has been needed
  std::unique_ptr<Block> block_;
};

}  // namespace mrlab
