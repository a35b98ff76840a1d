#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/byte_buffer.h"
#include "mapreduce/serialization.h"

namespace mrlab {

// What the engine must know of a Hadoop Writable. Every function takes the serialized form. Two keys
// compare equal only when they are the same bytes.
struct WritableType {
  std::string_view name;
  int (*compare)(Bytes, Bytes);
  // A number that orders keys as compare() does wherever two numbers differ.
  std::uint64_t (*prefix)(Bytes);
  std::int32_t (*hash_code)(Bytes);
  // Appends what TextOutputFormat would write.
  void (*append_text)(Bytes, ByteBuffer&);

  std::string text_of(Bytes bytes) const;
  // The functions above take this for granted.
  bool is_well_formed(Bytes bytes) const;
  // Hadoop's HashPartitioner.
  int partition_of(Bytes key, int reduces) const {
    return reduces == 1 ? 0 : (hash_code(key) & 0x7FFFFFFF) % reduces;
  }
};

extern const WritableType text_type;
extern const WritableType bytes_type;
extern const WritableType int_type;
extern const WritableType long_type;
extern const WritableType vlong_type;
extern const WritableType float_type;
extern const WritableType double_type;
extern const WritableType boolean_type;
extern const WritableType null_type;
inline constexpr std::array writable_types = {&text_type,   &bytes_type,   &int_type,
                                              &long_type,   &vlong_type,   &float_type,
                                              &double_type, &boolean_type, &null_type};

// The first eight bytes as a big-endian number, padded with zeros.
std::uint64_t leading_bytes(std::string_view payload);

// Java's Double.toString.
std::string java_text_of(double value);

// The characters of a serialized Text.
inline std::string_view text_payload(Bytes text) {
  const char* start = text.data();
  const auto size = static_cast<std::size_t>(read_vint(start));
  return {start, size};
}

}  // namespace mrlab
