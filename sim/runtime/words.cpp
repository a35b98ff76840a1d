#include "runtime/words.h"

#include <array>

#include "base/byte_buffer.h"
#include "base/utf8.h"

namespace mrlab {

Words::Words(std::string_view line) : text_(line) {
  if (!is_utf8(line)) text_ = repaired_ = replace_invalid_utf8(line);
}

std::uint64_t Words::word_bytes(std::string_view bytes) {
  using Vector = unsigned char __attribute__((vector_size(16)));
  std::array<char, 64> padded{};
  const char* data = bytes.data();
  if (bytes.size() < padded.size()) {
    copy_bytes(padded.data(), bytes);
    data = padded.data();
  }
  std::uint64_t separators = 0;
  for (int start = 0; start < 64; start += 16) {
    const auto chunk = load_bytes<Vector>(data + start);
    const auto found = (chunk == ' ') | (chunk == '\t') | (chunk == '\n') | (chunk == '\r') | (chunk == '\f');
    // The multiplication gathers one bit of each byte into the top byte.
    for (int shift = start; const std::uint64_t half : std::bit_cast<std::array<std::uint64_t, 2>>(found)) {
      separators |= ((half & 0x8040201008040201) * 0x0101010101010101 >> 56) << shift;
      shift += 8;
    }
  }
  const std::uint64_t present =
      bytes.size() == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bytes.size()) - 1;
  return ~separators & present;
}

}  // namespace mrlab
