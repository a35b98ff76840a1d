#include "mapreduce/codec.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "hdfs/layout.h"
#include "mapreduce/bzip2_reader.h"

namespace mrlab {
namespace {

struct KnownCodec {
  Codec codec;
  std::string_view java_class;
  std::string_view suffix;
};

constexpr std::array<KnownCodec, 3> known_codecs = {{
    {Codec::deflate, "DefaultCodec", ".deflate"},
    {Codec::gzip, "GzipCodec", ".gz"},
    {Codec::bzip2, "BZip2Codec", ".bz2"},
}};

const KnownCodec& codec_named(std::string_view java_class) {
  for (const KnownCodec& known : known_codecs) {
    if (known.java_class == java_class) return known;
  }
  fail("mrlab has no codec {}", in_quotes(java_class));
}

std::size_t fill_from(Bzip2Reader& reader, std::span<char> into) {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const std::size_t count = reader.read(into.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace

Codec codec_of(std::string_view path) {
  for (const KnownCodec& known : known_codecs) {
    if (path.ends_with(known.suffix)) return known.codec;
  }
  for (const std::string_view suffix : {".snappy", ".lz4", ".zst"}) {
    if (path.ends_with(suffix)) {
      fail("mrlab cannot read {} files such as {}; unpack it, or use gzip or bzip2", suffix,
           in_quotes(base_name(path)));
    }
  }
  return Codec::none;
}

std::vector<std::string> codec_classes() {
  std::vector<std::string> names;
  names.reserve(known_codecs.size());
  for (const KnownCodec& known : known_codecs) names.emplace_back(known.java_class);
  return names;
}

Codec map_output_codec(const JobSettings& settings) {
  return settings.compress_map_output ? codec_named(settings.map_output_codec).codec : Codec::none;
}

Codec output_codec(const JobSettings& settings) {
  return settings.compress_output ? codec_named(settings.output_codec).codec : Codec::none;
}

std::string_view output_suffix(const JobSettings& settings) {
  return settings.compress_output ? codec_named(settings.output_codec).suffix : "";
}

struct Decompressor::State {
  const Content& content;
  std::string name;
  z_stream stream{};
  std::string input;
  std::int64_t loaded = 0;
  bool between_members = false;
  std::optional<Bzip2Reader> bzip2{};  // if set, it does all the work
};

Decompressor::Decompressor(const Content& content, Codec codec, std::string name)
    : state_(std::make_unique<State>(content, std::move(name))) {
  constexpr int gzip_header = 16;
  if (codec == Codec::bzip2) {
    state_->bzip2.emplace(content, 0, state_->name);
  } else if (inflateInit2(&state_->stream, MAX_WBITS + (codec == Codec::gzip ? gzip_header : 0)) != Z_OK) {
    throw std::bad_alloc();
  }
}

Decompressor::~Decompressor() {
  if (!state_->bzip2) inflateEnd(&state_->stream);
}

std::size_t Decompressor::read(std::span<char> into) {
  auto& [content, name, stream, input, loaded, between_members, bzip2] = *state_;
  if (bzip2) return fill_from(*bzip2, into);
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

std::int64_t Decompressor::compressed_bytes_used() const {
  return state_->bzip2 ? state_->bzip2->bytes_used() : state_->loaded - state_->stream.avail_in;
}

void for_each_unpacked(const Content& content, Codec codec, const std::string& name,
                       const std::function<void(std::string_view)>& take) {
  if (codec == Codec::none) {
    content.for_each_piece([&](std::int64_t /*offset*/, std::string_view piece) { take(piece); });
    return;
  }
  Decompressor decompressor(content, codec, name);
  std::vector<char> piece(256 << 10);
  while (const std::size_t size = decompressor.read(piece)) take({piece.data(), size});
}

}  // namespace mrlab
