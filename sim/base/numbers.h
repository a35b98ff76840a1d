#pragma once

#include <cstdint>
#include <iterator>

namespace mrlab {

// Ids are indexes of type int; stated limits keep every table far below its range.
template <class Range>
constexpr int count_of(const Range& range) {
  return static_cast<int>(std::size(range));
}

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t unit) {
  return amount / unit + (amount % unit != 0 ? 1 : 0);
}

// part / whole, and 0 when there is no whole.
template <class A, class B>
constexpr double ratio(A part, B whole) {
  return whole == B{} ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace mrlab
