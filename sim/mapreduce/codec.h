#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/content.h"

namespace mrlab {

enum class Codec : std::uint8_t { none, gzip, deflate };

// Hadoop goes by a file's name alone. Fails for a codec that Hadoop has and mrlab lacks.
Codec codec_of(std::string_view path);

// Reads a compressed file from its start.
class Decompressor {
 public:
  // `content` must outlive this. `name` is for messages.
  Decompressor(const Content& content, Codec codec, std::string name);
  ~Decompressor();

  // Fills `into`, or less of it at the end. Fails on damaged data.
  std::size_t read(std::span<char> into);
  std::int64_t compressed_bytes_used() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrlab
