#include "mapreduce/hadoop_sort.h"

#include <algorithm>
#include <bit>
#include <utility>

// Any change to which items are swapped changes the order in which reducers get their values.
namespace mrlab {
namespace {

using Items = std::span<Ranked>;

constexpr std::size_t insertion_sort_below = 13;

void insertion_sort(Items items) {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const Ranked moving = items[next];
    std::size_t at = next;
    for (; at > 0 && items[at - 1].rank > moving.rank; --at) items[at] = items[at - 1];
    items[at] = moving;
  }
}

void sink(Items heap, std::size_t at) {
  for (std::size_t child = 2 * at + 1; child < heap.size(); at = child, child = 2 * at + 1) {
    if (child + 1 < heap.size() && heap[child].rank < heap[child + 1].rank) ++child;
    if (heap[at].rank >= heap[child].rank) return;
    std::swap(heap[at], heap[child]);
  }
}

void heap_sort(Items items) {
  for (std::size_t parent = items.size() / 2; parent-- > 0;) sink(items, parent);
  for (std::size_t last = items.size() - 1; last > 0; --last) {
    std::swap(items[0], items[last]);
    sink(items.first(last), 0);
  }
}

void move_median_to_front(Items items) {
  const auto order = [](Ranked& low, Ranked& high) {
    if (low.rank > high.rank) std::swap(low, high);
  };
  Ranked& middle = items[items.size() / 2];
  order(middle, items.front());
  order(middle, items.back());
  order(items.front(), items.back());
}

// Splits three ways around the first item, and returns the smaller items and the larger ones. Items equal to
// it gather at both ends during the scan, and are then swapped into the middle.
std::pair<Items, Items> split_around_first(Items items) {
  const std::uint32_t pivot = items[0].rank;
  std::size_t equal_at_front = 1;
  std::size_t equal_from = items.size();
  std::size_t up = 0;
  std::size_t down = items.size();
  while (true) {
    for (++up; up < down && items[up].rank <= pivot; ++up) {
      if (items[up].rank == pivot) std::swap(items[equal_at_front++], items[up]);
    }
    for (--down; down > up && items[down].rank >= pivot; --down) {
      if (items[down].rank == pivot) std::swap(items[--equal_from], items[down]);
    }
    if (up >= down) break;
    std::swap(items[up], items[down]);
  }
  const std::size_t equal_at_back = items.size() - equal_from;
  for (std::size_t i = 1; i <= equal_at_front; ++i) std::swap(items[equal_at_front - i], items[up - i]);
  for (std::size_t i = 0; i < equal_at_back; ++i) std::swap(items[equal_from + i], items[up + i]);
  return {items.first(up - equal_at_front), items.subspan(up + equal_at_back)};
}

void quick_sort(Items items, int depth_left) {
  if (items.size() < insertion_sort_below) {
    insertion_sort(items);
  } else if (depth_left == 0) {
    heap_sort(items);
  } else {
    move_median_to_front(items);
    const auto [smaller, larger] = split_around_first(items);
    quick_sort(smaller, depth_left - 1);
    quick_sort(larger, depth_left - 1);
  }
}

}  // namespace

void hadoop_sort(std::span<Ranked> items) {
  if (!items.empty()) quick_sort(items, 4 * static_cast<int>(std::bit_width(items.size() - 1)));
}

}  // namespace mrlab
