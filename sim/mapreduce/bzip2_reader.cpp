#include "mapreduce/bzip2_reader.h"

#include <bzlib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/byte_buffer.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/serialization.h"

namespace mrlab {
namespace {

constexpr int marker_bits = 48;
constexpr std::uint64_t marker_mask = (std::uint64_t{1} << marker_bits) - 1;
constexpr std::uint64_t block_marker = 0x314159265359;
constexpr std::uint64_t end_marker = 0x177245385090;
// That of a stream whose blocks may have any size.
constexpr std::string_view stream_header = "BZh9";
constexpr std::int64_t header_size = std::ssize(stream_header);
constexpr std::int64_t chunk_size = 16 << 10;

// The first block is the first split's, however short that is. A split within the header steps past its
// marker.
std::int64_t first_byte_of(std::int64_t start, std::int64_t file_size) {
  return std::min(start > 0 && start <= header_size ? header_size + 1 : start, file_size);
}

}  // namespace

// libbz2 knows only whole streams, so each block is shown to it as the first of a stream of its own.
struct Bzip2Reader::Block {
  explicit Block(std::int64_t bit) : first_bit(bit) {
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Block() { BZ2_bzDecompressEnd(&stream); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // Uses as much of both as it can.
  void run(std::span<char> input, std::span<char> output, const std::string& name) {
    stream.next_in = input.data();
    stream.avail_in = input.size();
    stream.next_out = output.data();
    stream.avail_out = output.size();
    const int status = BZ2_bzDecompress(&stream);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK) {
      fail("cannot unpack {}: the bzip2 block at byte {} is damaged", in_quotes(name),
           with_commas(first_bit / 8));
    }
  }

  std::int64_t first_bit;
  bz_stream stream{};
};

Bzip2Reader::Bzip2Reader(const Content& content, std::int64_t start, std::string name)
    : content_(content),
      name_(std::move(name)),
      first_byte_(first_byte_of(start, content.size())),
      next_bit_(first_byte_ * 8),
      position_(first_byte_) {}

Bzip2Reader::~Bzip2Reader() = default;

std::size_t Bzip2Reader::read(std::span<char> into) {
  while (block_ || open_next_block()) {
    block_->run({}, into, name_);
    if (block_->stream.avail_out < into.size()) return into.size() - block_->stream.avail_out;
    if (block_->stream.total_out_lo32 == 0) fail("cannot unpack {}: it is cut short", in_quotes(name_));
    block_.reset();
  }
  return 0;
}

std::string Bzip2Reader::bytes_at_bit(std::int64_t bit, std::int64_t count) const {
  std::string bytes(count + 1, '\0');
  const std::int64_t offset = std::min(bit / 8, content_.size());
  content_.read_at(offset, std::span(bytes).first(std::min(count + 1, content_.size() - offset)));
  for (std::int64_t i = 0; i < count; ++i) {
    const unsigned pair =
        static_cast<unsigned char>(bytes[i]) << 8U | static_cast<unsigned char>(bytes[i + 1]);
    bytes[i] = static_cast<char>(pair >> (8 - bit % 8));
  }
  bytes.pop_back();
  return bytes;
}

std::optional<std::int64_t> Bzip2Reader::find_block(std::int64_t from_bit) const {
  const std::int64_t last_bit = content_.size() * 8 - marker_bits;
  std::uint64_t window = 0;
  // Mostly the marker comes at once, so the chunks start small.
  for (std::int64_t bit = from_bit, count = 32; bit <= last_bit + marker_bits; count = chunk_size) {
    for (const char byte : bytes_at_bit(bit, count)) {
      window = window << 8U | static_cast<unsigned char>(byte);
      bit += 8;
      for (int shift = 7; shift >= 0; --shift) {
        if ((window >> shift & marker_mask) != block_marker) continue;
        const std::int64_t found = bit - shift - marker_bits;
        if (found >= from_bit && found <= last_bit) return found;
      }
    }
  }
  return std::nullopt;
}

// libbz2 takes whole bytes, so it tells a block's end only to within 8 bits. The marker after it tells the
// rest.
std::int64_t Bzip2Reader::end_of_block(std::int64_t latest_bit) const {
  const auto window = big_endian(load_bytes<std::uint64_t>(bytes_at_bit(latest_bit - 8, 8).data()));
  for (int early = 0; early < 8; ++early) {
    const std::uint64_t marker = window >> (8 + early) & marker_mask;
    if (marker == block_marker || marker == end_marker) return latest_bit - early;
  }
  return std::min(latest_bit, content_.size() * 8);
}

bool Bzip2Reader::open_next_block() {
  const std::optional<std::int64_t> bit = find_block(next_bit_);
  if (!bit) {
    position_ = content_.size();
    next_bit_ = position_ * 8;
    return false;
  }
  block_offset_ = next_bit_ == 0 ? 0 : *bit / 8;
  block_ = std::make_unique<Block>(*bit);
  decode_block();
  return true;
}

// With no room for output, libbz2 stops taking input at the block's end.
void Bzip2Reader::decode_block() {
  std::string input(stream_header);
  block_->run(input, {}, name_);
  std::int64_t bit = block_->first_bit;
  while (block_->stream.avail_in == 0 && bit < content_.size() * 8) {
    input = bytes_at_bit(bit, std::min(chunk_size, content_.size() - bit / 8));
    block_->run(input, {}, name_);
    bit += (std::ssize(input) - block_->stream.avail_in) * 8;
  }
  next_bit_ = end_of_block(bit);
  position_ = divide_up(next_bit_, 8);
}

// Hadoop's decoder asks for 9 kB at a time from a Java buffer of 8 kB, which a request of its own size or
// more bypasses. At the file's start the header is read first, under a mark that forbids bypassing until the
// buffer has overflowed. No read of HDFS crosses the end of a block.
std::int64_t Bzip2Reader::bytes_read(std::int64_t hdfs_block_size) const {
  constexpr std::int64_t request_size = 9 << 10;
  constexpr std::int64_t buffer_size = 8 << 10;
  std::int64_t requested = first_byte_ == 0 ? header_size : first_byte_;
  std::int64_t fetched = first_byte_;
  while (requested < position_) {
    requested += request_size;
    while (fetched < std::min(requested, content_.size())) {
      const bool is_marked = first_byte_ == 0 && fetched <= buffer_size;
      const std::int64_t wanted =
          is_marked ? buffer_size - fetched % buffer_size : std::max(buffer_size, requested - fetched);
      fetched += std::min({wanted, hdfs_block_size - fetched % hdfs_block_size, content_.size() - fetched});
    }
  }
  return std::max(fetched, position_) - first_byte_;
}

}  // namespace mrlab
