#include "mapreduce/sort_buffer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>

namespace mrlab {
namespace {

// Sorted order visits memory at random, so reads fetch this many records ahead.
constexpr std::size_t look_ahead = 16;
constexpr std::size_t fewest_worth_a_pass = 8;
constexpr std::size_t deepest_pass = 128;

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
  projection_starts_.assign(1, 0);
  projection_starts_.reserve(keys.size() + 1);
  if (!rules_.ranker) {
    for (const Bytes key : keys) {
      projections_.append(rules_.sort_key(key));
      projection_starts_.push_back(projections_.size());
    }
    return;
  }
  const KeyRules::Ranking ranking = rules_.ranker(keys);
  tie_ = ranking.tie;
  for (const std::uint32_t rank : ranking.ranks) {
    store_bytes(projections_.extend(sizeof rank), big_endian(rank));
    projection_starts_.push_back(projections_.size());
  }
}

std::string_view SortBuffer::order_of(const KeyTable::Entry& entry) const {
  if (!rules_.has_own_order())
    return rules_.type == &text_type ? text_payload(entry.key()) : entry.key().substr(4);
  const std::size_t start = projection_starts_[entry.rank];
  return {projections_.data() + start, projection_starts_[entry.rank + 1] - start};
}

void SortBuffer::sort_keys() {
  const bool has_own_order = rules_.has_own_order();
  if (has_own_order) project_keys();
  sorted_keys_.reserve(keys_.size());
  keys_.for_each([&](KeyTable::KeyId id, KeyTable::Entry& entry) {
    const int partition = partition_of(entry);
    if (has_own_order) entry.rank = sorted_keys_.size();
    sorted_keys_.push_back(SortKey::of(
        partition, has_own_order ? leading_bytes(order_of(entry)) : rules_.type->prefix(entry.key()), id));
  });
  sort_from(sorted_keys_, 0);
}

// The keys hold the eight bytes at `depth`, and agree before that. Those that tie go on with the next eight.
void SortBuffer::sort_from(std::span<SortKey> keys, std::size_t depth) const {
  static thread_local const hwy::Sorter vector_sort;
  vector_sort(reinterpret_cast<hwy::uint128_t*>(keys.data()), keys.size(), hwy::SortAscending());
  const bool has_more_bytes =
      rules_.sort_key || (!rules_.ranker && (rules_.type == &text_type || rules_.type == &bytes_type));
  depth += sizeof(std::uint64_t);
  while (has_more_bytes && !keys.empty()) {
    const auto end =
        std::ranges::find_if(keys, [&](const SortKey& key) { return !key.starts_like(keys[0]); });
    const std::span<SortKey> tied(keys.begin(), end);
    keys = keys.subspan(tied.size());
    if (tied.size() < fewest_worth_a_pass || depth > deepest_pass) {
      std::ranges::sort(tied, {}, [this](const SortKey& key) { return order_of(key); });
      continue;
    }
    for (SortKey& key : tied) {
      const std::string_view order = order_of(key);
      key =
          SortKey::of(key.partition(), leading_bytes(order.substr(std::min(depth, order.size()))), key.id());
    }
    sort_from(tied, depth);
  }
}

// Under a job's own order, different keys may tie. They get the rank of the first of them.
void SortBuffer::rank_keys() {
  std::uint32_t rank = 0;
  for (std::uint32_t index = 0; index < sorted_keys_.size(); ++index) {
    const SortKey& key = sorted_keys_[index];
    if (index + look_ahead < sorted_keys_.size())
      __builtin_prefetch(&keys_.entry(sorted_keys_[index + look_ahead].id()));
    // Ranking a key forgets its projection, so this looks at the next.
    const bool ties_with_next = rules_.has_own_order() && index + 1 < sorted_keys_.size() &&
                                key.starts_like(sorted_keys_[index + 1]) &&
                                order_of(key) == order_of(sorted_keys_[index + 1]);
    keys_.entry(key.id()).rank = rank;
    if (!ties_with_next) rank = index + 1;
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
