#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace mrlab {

// A SplitMix64 stream, the same on every platform. Each purpose has its own, so that drawing more for one
// leaves the others alone.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose) : state_(seed) {
    for (const char letter : purpose) state_ = next() + static_cast<unsigned char>(letter);
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  // In [0, bound).
  int below(int bound) {
    return static_cast<int>(((next() >> 32) * static_cast<std::uint64_t>(bound)) >> 32);
  }
  // In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class Range>
  auto pick(const Range& choices) {
    return std::data(choices)[below(static_cast<int>(std::size(choices)))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace mrlab
