#include "mapreduce/hadoop_sort.h"

#include <algorithm>
#include <bit>
#include <utility>

// Any change to which items are swapped changes the order in which reducers get their values.
namespace mrlab {
namespace {

using Items = std::span<Ranked>;

constexpr std::size_t insertion_sort_below = 13;

// What the job's comparator says. `tie` is its answer for equal keys.
template <int tie>
struct Order {
  static bool is_less(std::uint32_t a, std::uint32_t b) { return tie < 0 ? a <= b : a < b; }
  static bool is_greater(std::uint32_t a, std::uint32_t b) { return tie > 0 ? a >= b : a > b; }
  static bool is_equal(std::uint32_t a, std::uint32_t b) { return tie == 0 && a == b; }
};

template <class Keys>
void insertion_sort(Items items) {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const Ranked moving = items[next];
    std::size_t at = next;
    for (; at > 0 && Keys::is_greater(items[at - 1].rank, moving.rank); --at) items[at] = items[at - 1];
    items[at] = moving;
  }
}

template <class Keys>
void sink(Items heap, std::size_t at) {
  for (std::size_t child = 2 * at + 1; child < heap.size(); at = child, child = 2 * at + 1) {
    if (child + 1 < heap.size() && Keys::is_less(heap[child].rank, heap[child + 1].rank)) ++child;
    if (!Keys::is_less(heap[at].rank, heap[child].rank)) return;
    std::swap(heap[at], heap[child]);
  }
}

template <class Keys>
void heap_sort(Items items) {
  for (std::size_t parent = items.size() / 2; parent-- > 0;) sink<Keys>(items, parent);
  for (std::size_t last = items.size() - 1; last > 0; --last) {
    std::swap(items[0], items[last]);
    sink<Keys>(items.first(last), 0);
  }
}

template <class Keys>
void move_median_to_front(Items items) {
  const auto order = [](Ranked& low, Ranked& high) {
    if (Keys::is_greater(low.rank, high.rank)) std::swap(low, high);
  };
  Ranked& middle = items[items.size() / 2];
  order(middle, items.front());
  order(middle, items.back());
  order(items.front(), items.back());
}

// Splits three ways around the first item, and returns the smaller items and the larger ones. Items equal to
// it gather at both ends during the scan, and are then swapped into the middle.
template <class Keys>
std::pair<Items, Items> split_around_first(Items items) {
  const std::uint32_t pivot = items[0].rank;
  std::size_t equal_at_front = 1;
  std::size_t equal_from = items.size();
  std::size_t up = 0;
  std::size_t down = items.size();
  while (true) {
    for (++up; up < down && !Keys::is_greater(items[up].rank, pivot); ++up) {
      if (Keys::is_equal(items[up].rank, pivot)) std::swap(items[equal_at_front++], items[up]);
    }
    for (--down; down > up && !Keys::is_greater(pivot, items[down].rank); --down) {
      if (Keys::is_equal(items[down].rank, pivot)) std::swap(items[--equal_from], items[down]);
    }
    if (up >= down) break;
    std::swap(items[up], items[down]);
  }
  const std::size_t equal_at_back = items.size() - equal_from;
  for (std::size_t i = 1; i <= equal_at_front; ++i) std::swap(items[equal_at_front - i], items[up - i]);
  for (std::size_t i = 0; i < equal_at_back; ++i) std::swap(items[equal_from + i], items[up + i]);
  return {items.first(up - equal_at_front), items.subspan(up + equal_at_back)};
}

template <class Keys>
void quick_sort(Items items, int depth_left) {
  if (items.size() < insertion_sort_below) {
    insertion_sort<Keys>(items);
  } else if (depth_left == 0) {
    heap_sort<Keys>(items);
  } else {
    move_median_to_front<Keys>(items);
    const auto [smaller, larger] = split_around_first<Keys>(items);
    quick_sort<Keys>(smaller, depth_left - 1);
    quick_sort<Keys>(larger, depth_left - 1);
  }
}

}  // namespace

void hadoop_sort(std::span<Ranked> items, int tie) {
  if (items.empty()) return;
  const auto with_ties = tie < 0 ? quick_sort<Order<-1>> : quick_sort<Order<1>>;
  const auto sort = tie == 0 ? quick_sort<Order<0>> : with_ties;
  sort(items, 4 * static_cast<int>(std::bit_width(items.size() - 1)));
}

}  // namespace mrlab
