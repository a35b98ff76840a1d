#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/byte_buffer.h"
#include "base/content.h"
#include "base/file.h"

namespace mrlab {

// Holds a job's intermediate data and output: in memory up to a budget, beyond it in a file without a name.
// Safe to use from several threads.
class Spool {
 public:
  // Writers store their bytes in pieces of about this size.
  static constexpr std::size_t piece_size = 64 << 10;

  // Stored bytes, given back when this goes. It must not outlive its spool.
  class Piece {
   public:
    Piece(Spool& spool, std::string_view bytes);
    Piece(Piece&& other) noexcept;
    Piece& operator=(Piece&&) = delete;
    ~Piece();

    std::int64_t size() const { return size_; }
    // Valid while this and `buffer` are left alone.
    std::string_view load(ByteBuffer& buffer) const;

   private:
    Spool* spool_;
    std::string memory_;  // empty if the bytes are in the file
    std::int64_t file_offset_ = 0;
    std::int64_t size_;
  };

  Spool(Path scratch_folder, std::int64_t memory_budget)
      : scratch_folder_(std::move(scratch_folder)), memory_left_(memory_budget) {}

 private:
  const File& file();

  Path scratch_folder_;
  std::atomic<std::int64_t> memory_left_;
  std::atomic<std::int64_t> file_size_ = 0;
  std::mutex opening_;
  std::optional<File> file_;
};

// The pieces as one content, which keeps their spool alive.
ContentPtr content_of_pieces(std::shared_ptr<Spool> spool, std::vector<Spool::Piece> pieces);

}  // namespace mrlab
