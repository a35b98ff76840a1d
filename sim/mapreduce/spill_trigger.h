#pragma once

#include <cstdint>
#include <optional>

#include "mapreduce/work.h"

namespace mrlab {

// The bookkeeping of Hadoop's circular sort buffer, without its bytes: it decides exactly when a map spills.
// Data grows one way from a point called the equator, and 16 bytes of metadata a record grow the other way.
class SpillTrigger {
 public:
  SpillTrigger(std::int64_t buffer_size, std::int64_t threshold);

  // Takes the record in if that plainly needs no spill. If not, call cause_before() and then add().
  bool try_add(std::int64_t record_size) {
    if (used_ + record_size >= plain_limit_) return false;
    used_ += record_size + metadata_size;
    ++held_;
    return true;
  }

  // The spill that must come first. Call spilled() after it, and ask again. `oversized_record` means that the
  // record goes to a spill of its own instead of the buffer.
  std::optional<SpillCause> cause_before(std::int64_t key_size, std::int64_t value_size) const;
  void add(std::int64_t key_size, std::int64_t value_size);
  // `mean_record_size` is over all that the task has emitted.
  void spilled(SpillCause cause, std::int64_t mean_record_size);

  std::int64_t held_records() const { return held_; }
  // The fill that the threshold is compared with.
  std::int64_t used_bytes() const { return used_; }

 private:
  static constexpr int metadata_size = 16;
  // Hadoop keeps this much between the data and the metadata.
  static constexpr int margin = 2 * metadata_size;

  std::int64_t data_size() const { return used_ - metadata_size * (held_ + 1) - equator_ % metadata_size; }
  std::int64_t gap_before(std::int64_t key_size) const;
  void restart_at(std::int64_t equator);
  void update_plain_limit();

  std::int64_t size_;
  std::int64_t threshold_;
  std::int64_t equator_ = 0;
  std::int64_t held_ = 0;
  std::int64_t used_ = 0;  // counts the next record's metadata too
  std::int64_t plain_limit_ = 0;
};

}  // namespace mrlab
