#include "mapreduce/sort_buffer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>

namespace mrlab {
namespace {

// Sorted order visits memory at random, so reads fetch this many records ahead.
constexpr std::size_t look_ahead = 16;

}  // namespace

void SortBuffer::store_value(Bytes value) {
  last_value_ = values_.size();
  value.copy(store_bytes(values_.extend(4 + value.size()), static_cast<std::uint32_t>(value.size())),
             value.size());
  last_value_size_ = value.size() <= ShortBytes::capacity ? value.size() : std::string_view::npos;
  last_value_start_ = ShortBytes::of(value);
}

void SortBuffer::tag_last(Tag tag) {
  tags_.resize(held().size());
  tags_.back() = tag;
}

void SortBuffer::sort() {
  sort_keys();
  if (order_shows_ || !tags_.empty() || rules_.has_own_order()) sort_records();
}

int SortBuffer::partition_of(const KeyTable::Entry& entry) const {
  if (!sorted_records_.empty()) return sorted_keys_[entry.rank].partition();
  return rules_.has_given_partitions ? static_cast<int>(entry.rank)
                                     : rules_.partition_of(entry.key(), partitions_);
}

// A rank is as good as a sort key, among the keys that it was made for.
void SortBuffer::project_keys() {
  std::vector<Bytes> keys;
  keys.reserve(keys_.size());
  keys_.for_each([&](KeyTable::KeyId /*id*/, const KeyTable::Entry& entry) { keys.push_back(entry.key()); });
  projections_.reserve(keys.size());
  if (!rules_.ranker) {
    for (const Bytes key : keys) projections_.push_back(rules_.sort_key(key));
    return;
  }
  const KeyRules::Ranking ranking = rules_.ranker(keys);
  tie_ = ranking.tie;
  for (const std::uint32_t rank : ranking.ranks)
    store_bytes(projections_.emplace_back(4, '\0').data(), big_endian(rank));
}

void SortBuffer::sort_keys() {
  const bool has_own_order = rules_.has_own_order();
  if (has_own_order) project_keys();
  sorted_keys_.reserve(keys_.size());
  keys_.for_each([&](KeyTable::KeyId id, KeyTable::Entry& entry) {
    const auto partition = static_cast<std::uint64_t>(partition_of(entry));
    if (has_own_order) entry.rank = sorted_keys_.size();
    const std::uint64_t prefix =
        has_own_order ? leading_bytes(projections_[entry.rank]) : rules_.type->prefix(entry.key());
    sorted_keys_.push_back({.low = prefix << 48 | id, .high = partition << 48 | prefix >> 16});
  });
  static thread_local const hwy::Sorter vector_sort;
  vector_sort(reinterpret_cast<hwy::uint128_t*>(sorted_keys_.data()), sorted_keys_.size(),
              hwy::SortAscending());

  const auto differ = [](const SortKey& a, const SortKey& b) {
    return a.high != b.high || (a.low ^ b.low) >> 32 != 0;
  };
  const auto is_less = [&](const SortKey& a, const SortKey& b) {
    if (has_own_order) return projection_of(a) < projection_of(b);
    return rules_.type->compare(keys_.entry(a.id()).key(), keys_.entry(b.id()).key()) < 0;
  };
  for (auto first = sorted_keys_.begin(); first != sorted_keys_.end();) {
    const auto end =
        std::find_if(first + 1, sorted_keys_.end(), [&](const SortKey& key) { return differ(*first, key); });
    if (end - first > 1) std::sort(first, end, is_less);
    first = end;
  }
}

// Under a job's own order, different keys may tie. They get the rank of the first of them.
void SortBuffer::rank_keys() {
  std::string_view previous;
  for (std::uint32_t index = 0, rank = 0; index < sorted_keys_.size(); ++index) {
    const SortKey& key = sorted_keys_[index];
    const bool ties = rules_.has_own_order() &&
                      std::exchange(previous, projection_of(key)) == projection_of(key) &&
                      key.partition() == sorted_keys_[rank].partition();
    if (!ties) rank = index;
    keys_.entry(key.id()).rank = rank;
  }
}

void SortBuffer::sort_records() {
  rank_keys();
  // Hadoop's metadata grows downwards, so its sort starts with the newest record first.
  sorted_records_.reserve(held().size());
  for (auto index = static_cast<std::uint32_t>(held().size()); index-- > 0;) {
    sorted_records_.push_back({keys_.entry(held()[index].key).rank, index});
  }
  hadoop_sort(sorted_records_, tie_);
}

std::vector<SortBuffer::CommonKey> SortBuffer::commonest_keys(int count) const {
  std::vector<CommonKey> top;
  keys_.for_each([&](KeyTable::KeyId /*id*/, const KeyTable::Entry& entry) {
    if (std::ssize(top) == count) {
      if (entry.count <= top.back().count) return;
      top.pop_back();
    }
    top.insert(std::ranges::upper_bound(top, entry.count, std::greater{}, &CommonKey::count),
               {entry.key(), partition_of(entry), entry.count});
  });
  return top;
}

void SortBuffer::for_each_tag(const std::function<void(Tag, std::int64_t)>& visit) const {
  if (tags_.empty()) return;
  for (std::int64_t position = 0; position < std::ssize(sorted_records_); ++position) {
    const std::uint32_t index = sorted_records_[position].item;
    if (index < tags_.size() && tags_[index] != 0) visit(tags_[index], position);
  }
}

std::size_t SortBuffer::rank_at_position() const {
  if (sorted_records_.empty()) return position_;
  return position_ < sorted_records_.size() ? sorted_records_[position_].rank : sorted_keys_.size();
}

bool SortBuffer::next_partition() {
  const std::size_t rank = rank_at_position();
  if (rank == sorted_keys_.size()) return false;
  partition_ = sorted_keys_[rank].partition();
  return true;
}

bool SortBuffer::next(Record& record) {
  const std::size_t rank = rank_at_position();
  if (rank == sorted_keys_.size() || sorted_keys_[rank].partition() != partition_) return false;
  if (rank + look_ahead < sorted_keys_.size())
    __builtin_prefetch(&keys_.entry(sorted_keys_[rank + look_ahead].id()));
  const KeyTable::Entry& entry = keys_.entry(sorted_keys_[rank].id());

  if (sorted_records_.empty()) {
    record = {entry.key(), value_at(entry.first_value), entry.count, 0};
  } else {
    if (position_ + 2 * look_ahead < sorted_records_.size()) {
      __builtin_prefetch(&held()[sorted_records_[position_ + 2 * look_ahead].item]);
      __builtin_prefetch(values_.data() + held()[sorted_records_[position_ + look_ahead].item].value);
    }
    const std::uint32_t index = sorted_records_[position_].item;
    const Bytes key = rules_.has_own_order() ? keys_.entry(held()[index].key).key() : entry.key();
    record = {key, value_at(held()[index].value), 1, index < tags_.size() ? tags_[index] : 0};
  }
  ++position_;
  return true;
}

void SortBuffer::clear() {
  keys_.clear();
  records_.clear();
  values_.clear();
  last_value_size_ = std::string_view::npos;
  tags_.clear();
  order_shows_ = false;
  projections_.clear();
  sorted_keys_.clear();
  sorted_records_.clear();
  position_ = 0;
}

}  // namespace mrlab
