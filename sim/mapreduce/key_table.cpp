#include "mapreduce/key_table.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace mrlab {

std::uint32_t KeyTable::hash_long(Bytes key) { return XXH3_64bits(key.data(), key.size()); }

KeyTable::KeyId KeyTable::insert(Bytes key, std::uint32_t hash, std::uint32_t partition,
                                 std::uint32_t index) {
  const auto id = static_cast<KeyId>(entries_.size() / unit);
  char* added = entries_.extend(units_for(key.size()) * unit);
  store_bytes(added, Entry{static_cast<std::uint32_t>(key.size()), 0, 0, partition, ShortBytes::of(key)});
  if (key.size() > ShortBytes::capacity) key.copy(added + offsetof(Entry, start), key.size());
  slots_[index] = {hash, id};
  if (++size_ * 2 > slots_.size()) grow();
  return id;
}

void KeyTable::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  mask_ = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.id == 0) continue;
    std::uint32_t index = slot.hash & mask_;
    while (slots_[index].id != 0) index = (index + 1) & mask_;
    slots_[index] = slot;
  }
}

// The next spill will have about as many keys as this one.
void KeyTable::clear() {
  slots_.assign(std::bit_ceil(std::max<std::size_t>(size_ * 2, 16)), Slot{});
  mask_ = slots_.size() - 1;
  size_ = 0;
  entries_.clear();
  entries_.extend(unit);
}

}  // namespace mrlab
