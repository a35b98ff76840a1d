#pragma once

#include <cstdint>
#include <span>

namespace mrlab {

// Sorts by rank, leaving equal ranks in exactly the order that Hadoop's unstable QuickSort leaves them.
struct Ranked {
  std::uint32_t rank;
  std::uint32_t item;
};
// `tie` has the sign of what the comparator answers for equal keys.
void hadoop_sort(std::span<Ranked> items, int tie = 0);

}  // namespace mrlab
