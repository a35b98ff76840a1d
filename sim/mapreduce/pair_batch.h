#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "base/byte_buffer.h"
#include "mapreduce/serialization.h"

namespace mrlab {

// Serialized pairs on their way from a job's code to the engine. 16 bytes past any key or value may be read.
class PairBatch {
 public:
  static constexpr std::size_t capacity = 256;

  // The source of a pair that no one record or group is known to have caused.
  static constexpr std::uint32_t whole_task = 0xFFFFFFFF;

  struct Entry {
    std::uint32_t offset;
    std::uint32_t key_size;
    std::uint32_t value_size;
    std::uint32_t source;     // the index of a current input record, or of a group
    std::uint32_t partition;  // zero unless the job gives its pairs' partitions
  };

  explicit PairBatch(std::function<void(const PairBatch&)> receiver) : receiver_(std::move(receiver)) {}

  void set_source(std::uint32_t source) { source_ = source; }
  std::uint32_t source() const { return source_; }
  void set_partition(std::uint32_t partition) { partition_ = partition; }
  // Write a key and then a value at the result, and pass where each ends to add().
  char* reserve(std::size_t most_bytes) {
    if (most_bytes > large_bytes) [[unlikely]] {
      check_size(most_bytes);
    }
    return bytes_.reserve(most_bytes);
  }
  void add(const char* key_end, const char* value_end) {
    const auto offset = static_cast<std::uint32_t>(bytes_.size());
    entries_[count_++] = {offset, static_cast<std::uint32_t>(key_end - bytes_.data()) - offset,
                          static_cast<std::uint32_t>(value_end - key_end), source_, partition_};
    bytes_.grow_to(value_end);
    if (count_ == capacity || bytes_.size() > large_bytes) flush();
  }
  void add(Bytes key, Bytes value) {
    char* key_end = copy_bytes(reserve(key.size() + value.size()), key);
    add(key_end, copy_bytes(key_end, value));
  }
  // Hands the pairs to the receiver.
  void flush();

  std::span<const Entry> entries() const { return {entries_.data(), count_}; }
  Bytes key(const Entry& entry) const { return {bytes_.data() + entry.offset, entry.key_size}; }
  Bytes value(const Entry& entry) const {
    return {bytes_.data() + entry.offset + entry.key_size, entry.value_size};
  }

 private:
  static constexpr std::size_t large_bytes = 64 << 10;
  static void check_size(std::size_t bytes);

  std::function<void(const PairBatch&)> receiver_;
  ByteBuffer bytes_;
  std::array<Entry, capacity> entries_{};
  std::size_t count_ = 0;
  std::uint32_t source_ = 0;
  std::uint32_t partition_ = 0;
};

}  // namespace mrlab
