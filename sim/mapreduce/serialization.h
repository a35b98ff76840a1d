#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

// The encodings of Hadoop's DataOutput and WritableUtils.
namespace mrlab {

// A serialized Writable.
using Bytes = std::string_view;

inline constexpr int max_vint_size = 9;

constexpr int vint_size(std::int64_t value) {
  if (value >= -112 && value <= 127) return 1;
  const auto magnitude = static_cast<std::uint64_t>(value < 0 ? ~value : value);
  return 1 + (static_cast<int>(std::bit_width(magnitude)) + 7) / 8;
}

// Returns the end of what it wrote.
inline char* write_vint(char* to, std::int64_t value) {
  const int extra = vint_size(value) - 1;
  if (extra == 0) [[likely]] {
    *to = static_cast<char>(value);
    return to + 1;
  }
  *to++ = static_cast<char>((value < 0 ? -120 : -112) - extra);
  const std::int64_t magnitude = value < 0 ? ~value : value;
  for (int byte = extra - 1; byte >= 0; --byte) *to++ = static_cast<char>(magnitude >> (8 * byte));
  return to;
}

// Moves `from` past the number.
inline std::int64_t read_vint(const char*& from) {
  const auto first = static_cast<std::int8_t>(*from++);
  if (first >= -112) [[likely]] {
    return first;
  }
  const bool negative = first < -120;
  std::int64_t magnitude = 0;
  for (int left = (negative ? -120 : -112) - first; left > 0; --left) {
    magnitude = (magnitude << 8) | static_cast<unsigned char>(*from++);
  }
  return negative ? ~magnitude : magnitude;
}

// Converts either way between this machine's byte order and Java's.
template <std::unsigned_integral T>
constexpr T big_endian(T value) {
  if constexpr (std::endian::native == std::endian::big || sizeof(T) == 1) {
    return value;
  } else if constexpr (sizeof(T) == 4) {
    return __builtin_bswap32(value);
  } else {
    return __builtin_bswap64(value);
  }
}

// What a record takes in an IFile, the format of spills and map outputs.
constexpr std::int64_t framed_size(std::int64_t key_size, std::int64_t value_size) {
  return vint_size(key_size) + vint_size(value_size) + key_size + value_size;
}

inline constexpr int ifile_checksum_size = 4;
// An IFile's end marker and checksum.
inline constexpr int ifile_trailer_size = 2 + ifile_checksum_size;

}  // namespace mrlab
