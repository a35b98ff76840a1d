#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "base/numbers.h"

namespace mrlab {

// The indexes of a table's rows, grouped by an id that each row has. Each group is in row order.
class Buckets {
 public:
  Buckets() = default;

  // `key` gives a row's bucket, below `count`, or none.
  template <class Rows, class Key>
  Buckets(int count, const Rows& rows, const Key& key) : starts_(count + 1) {
    for (const auto& row : rows) {
      if (const std::optional<int> bucket = std::invoke(key, row)) ++starts_[*bucket + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    std::vector<int> next = starts_;
    for (int index = 0; index < count_of(rows); ++index) {
      if (const std::optional<int> bucket = std::invoke(key, rows[index])) items_[next[*bucket]++] = index;
    }
  }

  int size() const { return count_of(starts_) - 1; }
  std::span<const int> operator[](int bucket) const {
    return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
  }

  template <class Projection>
  void sort_each(const Projection& projection) {
    for (int bucket = 0; bucket < size(); ++bucket) {
      std::ranges::sort(items_.begin() + starts_[bucket], items_.begin() + starts_[bucket + 1], {},
                        projection);
    }
  }

 private:
  std::vector<int> starts_ = {0};
  std::vector<int> items_;
};

}  // namespace mrlab
