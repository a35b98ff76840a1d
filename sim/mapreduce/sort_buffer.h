#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mapreduce/hadoop_sort.h"
#include "mapreduce/key_rules.h"
#include "mapreduce/key_table.h"
#include "mapreduce/record_stream.h"

namespace mrlab {

// Holds one spill's records and sorts them into Hadoop's order, quickly: only distinct keys are compared.
// Hadoop's own algorithm then runs on their ranks, unless nothing could show the order of equal keys.
// Keys and values given to it must be followed by 16 readable bytes.
class SortBuffer : public RecordStream {
 public:
  struct CommonKey {
    Bytes key;
    int partition;
    std::int64_t count;
  };

  SortBuffer(const KeyRules& rules, int partitions) : rules_(rules), partitions_(partitions) {}

  const KeyTable& keys() const { return keys_; }

  // `hash` is KeyTable's. `partition` is zero unless the rules say that it is given.
  void add(Bytes key, std::uint32_t hash, Bytes value, std::uint32_t partition) {
    if (value.size() != last_value_size_ || !(ShortBytes::of(value) == last_value_start_)) store_value(value);
    const KeyTable::KeyId id = keys_.intern(key, hash, partition);
    KeyTable::Entry& entry = keys_.entry(id);
    if (entry.count++ == 0) entry.first_value = last_value_;
    if (entry.first_value != last_value_ && !order_shows_)
      order_shows_ = value_at(entry.first_value) != value;
    store_bytes(records_.extend(sizeof(Held)), Held{id, last_value_});
  }
  void tag_last(Tag tag);
  void drop_tags() { tags_.clear(); }

  void sort();
  // After sort(): at most `count`, commonest first.
  std::vector<CommonKey> commonest_keys(int count) const;
  // After sort(): tells the position of each tagged record.
  void for_each_tag(const std::function<void(Tag, std::int64_t position)>& visit) const;
  // After sort(): moves to the next partition that has records, which next() then gives. False at the end.
  bool next_partition();
  int partition() const { return partition_; }
  bool next(Record& record) override;

  void clear();

 private:
  struct Held {
    KeyTable::KeyId key;
    std::uint32_t value;  // an offset in values_
  };
  // Orders as one 128-bit number: partition, key prefix, id.
  struct alignas(16) SortKey {
    std::uint64_t low;
    std::uint64_t high;

    KeyTable::KeyId id() const { return static_cast<KeyTable::KeyId>(low); }
    int partition() const { return static_cast<int>(high >> 48); }
    bool starts_like(const SortKey& other) const {
      return high == other.high && (low ^ other.low) >> 32 == 0;
    }
    static SortKey of(std::uint64_t partition, std::uint64_t prefix, KeyTable::KeyId id) {
      return {.low = prefix << 48 | id, .high = partition << 48 | prefix >> 16};
    }
  };

  void store_value(Bytes value);
  Bytes value_at(std::uint32_t offset) const {
    return {values_.data() + offset + 4, load_bytes<std::uint32_t>(values_.data() + offset)};
  }
  std::span<const Held> held() const {
    return {reinterpret_cast<const Held*>(records_.data()), records_.size() / sizeof(Held)};
  }
  int partition_of(const KeyTable::Entry& entry) const;
  void project_keys();
  void sort_keys();
  void sort_from(std::span<SortKey> keys, std::size_t depth) const;
  // Bytes that sort as the key does. Not for a type whose prefix is its whole order.
  std::string_view order_of(const KeyTable::Entry& entry) const;
  std::string_view order_of(const SortKey& key) const { return order_of(keys_.entry(key.id())); }
  void rank_keys();
  void sort_records();
  // The rank of the key at the read position, or one past the last rank at the end.
  std::size_t rank_at_position() const;

  const KeyRules& rules_;
  int partitions_;
  KeyTable keys_;
  ByteBuffer records_;
  ByteBuffer values_;  // each after its size; a short value that repeats the last one is not stored again
  std::uint32_t last_value_ = 0;
  std::size_t last_value_size_ = std::string_view::npos;
  ShortBytes last_value_start_{};
  std::vector<Tag> tags_;  // for the first records
  bool order_shows_ = false;

  // Under a job's own order. Until an entry is ranked, its rank is the index of its projection's start.
  ByteBuffer projections_;
  std::vector<std::size_t> projection_starts_;
  int tie_ = 0;
  std::vector<SortKey> sorted_keys_;
  std::vector<Ranked> sorted_records_;  // empty when the order of equal keys does not show
  std::size_t position_ = 0;
  int partition_ = 0;
};

}  // namespace mrlab
