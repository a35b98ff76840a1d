#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "mapreduce/codec.h"

namespace mrlab {

// Writes one stream of a codec, with Hadoop's default options.
class Compressor {
 public:
  // Gets the stream in pieces, none of them empty.
  using Sink = std::function<void(std::string_view)>;

  // With Codec::none, the bytes go to `sink` as they are.
  static std::unique_ptr<Compressor> create(Codec codec, Sink sink);

  Compressor() = default;
  virtual ~Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;

  virtual void write(std::string_view bytes) = 0;
  // Ends the stream.
  virtual void finish() = 0;
};

}  // namespace mrlab
