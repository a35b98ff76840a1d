#include "mapreduce/compressor.h"

#include <bzlib.h>
#include <zlib.h>

#include <array>
#include <new>
#include <utility>

namespace mrlab {
namespace {

using Piece = std::array<char, 64 << 10>;

class PlainCopier : public Compressor {
 public:
  explicit PlainCopier(Sink sink) : sink_(std::move(sink)) {}

  void write(std::string_view bytes) override {
    if (!bytes.empty()) sink_(bytes);
  }
  void finish() override {}

 private:
  Sink sink_;
};

class ZlibCompressor : public Compressor {
 public:
  ZlibCompressor(bool is_gzip, Sink sink) : sink_(std::move(sink)) {
    constexpr int gzip_header = 16;
    constexpr int default_memory_level = 8;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + (is_gzip ? gzip_header : 0),
                     default_memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
    if (is_gzip) deflateSetHeader(&stream_, &header_);
  }
  ~ZlibCompressor() override { deflateEnd(&stream_); }

  void write(std::string_view bytes) override { run(bytes, Z_NO_FLUSH); }
  void finish() override { run({}, Z_FINISH); }

 private:
  void run(std::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    Piece piece;
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
      stream_.avail_out = piece.size();
      deflate(&stream_, flush);
      if (stream_.avail_out < piece.size()) sink_({piece.data(), piece.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  Sink sink_;
  z_stream stream_{};
  gz_header header_{};  // Hadoop leaves every field 0, the operating system's too
};

class Bzip2Compressor : public Compressor {
 public:
  explicit Bzip2Compressor(Sink sink) : sink_(std::move(sink)) {
    constexpr int level = 9;
    if (BZ2_bzCompressInit(&stream_, level, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Compressor() override { BZ2_bzCompressEnd(&stream_); }

  void write(std::string_view bytes) override {
    stream_.next_in = const_cast<char*>(bytes.data());
    stream_.avail_in = bytes.size();
    while (stream_.avail_in > 0) run(BZ_RUN);
  }
  void finish() override {
    while (run(BZ_FINISH) == BZ_FINISH_OK) {
    }
  }

 private:
  int run(int action) {
    Piece piece;
    stream_.next_out = piece.data();
    stream_.avail_out = piece.size();
    const int status = BZ2_bzCompress(&stream_, action);
    if (stream_.avail_out < piece.size()) sink_({piece.data(), piece.size() - stream_.avail_out});
    return status;
  }

  Sink sink_;
  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Compressor> Compressor::create(Codec codec, Sink sink) {
  if (codec == Codec::none) return std::make_unique<PlainCopier>(std::move(sink));
  if (codec == Codec::bzip2) return std::make_unique<Bzip2Compressor>(std::move(sink));
  return std::make_unique<ZlibCompressor>(codec == Codec::gzip, std::move(sink));
}

}  // namespace mrlab
