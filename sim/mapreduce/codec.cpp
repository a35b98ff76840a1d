#include "mapreduce/codec.h"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "hdfs/layout.h"

namespace mrlab {

Codec codec_of(std::string_view path) {
  if (path.ends_with(".gz")) return Codec::gzip;
  if (path.ends_with(".deflate")) return Codec::deflate;
  for (const std::string_view suffix : {".bz2", ".snappy", ".lz4", ".zst"}) {
    if (path.ends_with(suffix)) {
      fail("mrlab cannot read {} files such as {}; unpack it, or use gzip", suffix,
           in_quotes(base_name(path)));
    }
  }
  return Codec::none;
}

struct Decompressor::State {
  const Content& content;
  std::string name;
  z_stream stream{};
  std::string input;
  std::int64_t loaded = 0;
  bool between_members = false;
};

Decompressor::Decompressor(const Content& content, Codec codec, std::string name)
    : state_(std::make_unique<State>(content, std::move(name))) {
  constexpr int gzip_header = 16;
  if (inflateInit2(&state_->stream, MAX_WBITS + (codec == Codec::gzip ? gzip_header : 0)) != Z_OK) {
    throw std::bad_alloc();
  }
}

Decompressor::~Decompressor() { inflateEnd(&state_->stream); }

std::size_t Decompressor::read(std::span<char> into) {
  auto& [content, name, stream, input, loaded, between_members] = *state_;
  stream.next_out = reinterpret_cast<Bytef*>(into.data());
  stream.avail_out = into.size();
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      input.resize(std::min<std::int64_t>(content.size() - loaded, 64 << 10));
      if (input.empty() && between_members) break;
      content.read_at(loaded, input);
      loaded += std::ssize(input);
      stream.next_in = reinterpret_cast<Bytef*>(input.data());
      stream.avail_in = input.size();
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    between_members = status == Z_STREAM_END;
    if (between_members) {
      inflateReset(&stream);
    } else if (status != Z_OK) {
      fail("cannot unpack {}: {}", in_quotes(name), stream.msg != nullptr ? stream.msg : "it is cut short");
    }
  }
  return into.size() - stream.avail_out;
}

std::int64_t Decompressor::compressed_bytes_used() const { return state_->loaded - state_->stream.avail_in; }

}  // namespace mrlab
