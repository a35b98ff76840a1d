#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/byte_buffer.h"
#include "mapreduce/serialization.h"

namespace mrlab {

enum class Order : std::uint8_t { ascending, descending };

// What to sort or group a key by: its first part, then its second, and so on.
class SortKey {
 public:
  SortKey& text(std::string_view part, Order order = Order::ascending) {
    // A zero byte is escaped, so that the two zeros that end the part sort before anything in it.
    for (const char byte : part) {
      add(byte, order);
      if (byte == 0) add(1, order);
    }
    add(0, order);
    add(0, order);
    return *this;
  }
  SortKey& integer(std::int64_t part, Order order = Order::ascending) {
    return add_bits(static_cast<std::uint64_t>(part) ^ sign_bit, order);
  }
  SortKey& real(double part, Order order = Order::ascending) {
    const auto bits = std::bit_cast<std::uint64_t>(part);
    return add_bits((bits & sign_bit) != 0 ? ~bits : bits | sign_bit, order);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

  void add(char byte, Order order) { bytes_ += order == Order::ascending ? byte : static_cast<char>(~byte); }
  SortKey& add_bits(std::uint64_t bits, Order order) {
    for (int shift = 56; shift >= 0; shift -= 8) add(static_cast<char>(bits >> shift), order);
    return *this;
  }

  std::string bytes_;
};

}  // namespace mrlab
