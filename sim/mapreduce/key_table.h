#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/byte_buffer.h"
#include "mapreduce/serialization.h"

namespace mrlab {

// Up to 16 bytes as two words, padded with zeros, so that they hash and compare without a branch on length.
struct ShortBytes {
  static constexpr std::size_t capacity = 16;

  // Reads `capacity` bytes at `bytes`, whatever its size, and keeps as many of its own as fit.
  static ShortBytes of(Bytes bytes) {
    static constexpr std::array<char, 2 * capacity> mask = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                            -1, -1, -1, -1, -1, -1, -1, -1};
    const auto raw = load_bytes<ShortBytes>(bytes.data());
    const auto kept = load_bytes<ShortBytes>(mask.data() + capacity - std::min(bytes.size(), capacity));
    return {raw.low & kept.low, raw.high & kept.high};
  }
  bool operator==(const ShortBytes& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }

  std::uint64_t low;
  std::uint64_t high;
};

// The distinct keys of one spill. Keys given to it must be followed by 16 readable bytes.
class KeyTable {
 public:
  using KeyId = std::uint32_t;

  // The key's bytes start at `start`, and run on past the entry when there are more than 16.
  struct Entry {
    std::uint32_t size;
    std::uint32_t count;
    std::uint32_t first_value;
    std::uint32_t rank;  // its given partition, until the keys are sorted
    ShortBytes start;

    Bytes key() const { return {reinterpret_cast<const char*>(&start), size}; }
  };

  KeyTable() { clear(); }

  static std::uint32_t hash(Bytes key) {
    if (key.size() > ShortBytes::capacity) [[unlikely]] {
      return hash_long(key);
    }
    const ShortBytes words = ShortBytes::of(key);
    const auto product =
        static_cast<__uint128_t>(words.low ^ 0xA0761D6478BD642F) * (words.high ^ 0xE7037ED1A0B428DB);
    const std::uint64_t folded =
        static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    return (folded * 0x9E3779B97F4A7C15) >> 32;
  }

  // Calling these some time before intern(), in this order, hides its two cache misses.
  void prefetch_slot(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & mask_]); }
  void prefetch_entry(std::uint32_t hash) const { __builtin_prefetch(&entry(slots_[hash & mask_].id)); }

  // A new key's count is zero. The same bytes in another partition are another key.
  KeyId intern(Bytes key, std::uint32_t hash, std::uint32_t partition) {
    const ShortBytes start = ShortBytes::of(key);
    for (std::uint32_t index = hash & mask_;; index = (index + 1) & mask_) {
      const Slot slot = slots_[index];
      if (slot.id == 0) return insert(key, hash, partition, index);
      if (slot.hash != hash) continue;
      const Entry& found = entry(slot.id);
      const bool starts_alike = found.size == key.size() && found.start == start && found.rank == partition;
      if (starts_alike && (key.size() <= ShortBytes::capacity || found.key() == key)) return slot.id;
    }
  }

  // Valid until the next intern().
  Entry& entry(KeyId id) const { return *reinterpret_cast<Entry*>(entries_.data() + id * unit); }
  std::size_t size() const { return size_; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (KeyId id = 1; id * unit < entries_.size(); id += units_for(entry(id).size)) visit(id, entry(id));
  }
  void clear();

 private:
  struct Slot {
    std::uint32_t hash;
    KeyId id;  // the entry's offset in units; zero in an empty slot
  };
  static constexpr std::size_t unit = 16;

  static std::uint32_t hash_long(Bytes key);
  static std::uint32_t units_for(std::size_t key_size) {
    return 1 + std::max<std::size_t>(1, (key_size + unit - 1) / unit);
  }
  KeyId insert(Bytes key, std::uint32_t hash, std::uint32_t partition, std::uint32_t index);
  void grow();

  std::vector<Slot> slots_;
  std::uint32_t mask_ = 0;
  ByteBuffer entries_;
  std::size_t size_ = 0;
};

}  // namespace mrlab
