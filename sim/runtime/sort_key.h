#pragma once

#include <array>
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
    const std::size_t start = bytes_.size();
    for (std::size_t zero = 0; (zero = part.find('\0')) != std::string_view::npos;
         part.remove_prefix(zero + 1))
      bytes_.append(part, 0, zero + 1) += '\1';
    bytes_.append(part).append(2, '\0');
    if (order == Order::descending) {
      for (std::size_t at = start; at < bytes_.size(); ++at) bytes_[at] = static_cast<char>(~bytes_[at]);
    }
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

  SortKey& add_bits(std::uint64_t bits, Order order) {
    const auto bytes =
        std::bit_cast<std::array<char, sizeof bits>>(big_endian(order == Order::ascending ? bits : ~bits));
    bytes_.append(bytes.data(), bytes.size());
    return *this;
  }

  std::string bytes_;
};

}  // namespace mrlab
