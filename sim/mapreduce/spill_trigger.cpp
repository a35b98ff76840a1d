#include "mapreduce/spill_trigger.h"

#include <algorithm>

namespace mrlab {

SpillTrigger::SpillTrigger(std::int64_t buffer_size, std::int64_t threshold)
    : size_(buffer_size), threshold_(threshold) {
  restart_at(0);
}

// A key must lie in one piece, so one that would cross the buffer's end starts again at offset 0.
std::int64_t SpillTrigger::gap_before(std::int64_t key_size) const {
  const std::int64_t left = size_ - (equator_ + data_size());
  return left > 0 && key_size > left ? left : 0;
}

std::optional<SpillCause> SpillTrigger::cause_before(std::int64_t key_size, std::int64_t value_size) const {
  if (held_ > 0 && used_ >= threshold_) return SpillCause::threshold;
  if (used_ + gap_before(key_size) + key_size + value_size + margin < size_) return std::nullopt;
  return held_ > 0 ? SpillCause::no_room : SpillCause::oversized_record;
}

void SpillTrigger::add(std::int64_t key_size, std::int64_t value_size) {
  used_ += gap_before(key_size) + key_size + value_size + metadata_size;
  ++held_;
  update_plain_limit();
}

void SpillTrigger::spilled(SpillCause cause, std::int64_t mean_record_size) {
  std::int64_t equator = cause == SpillCause::oversized_record ? 0 : equator_ + data_size();
  if (cause == SpillCause::threshold) {
    // The free space is divided between data and metadata in the proportion seen so far.
    const std::int64_t free = std::max<std::int64_t>(size_ - used_, 0);
    const std::int64_t for_metadata = free / (metadata_size + mean_record_size) * metadata_size;
    equator += std::max<std::int64_t>(margin - 1, std::min(free / 2, for_metadata));
  }
  restart_at(equator % size_);
}

void SpillTrigger::restart_at(std::int64_t equator) {
  equator_ = equator;
  held_ = 0;
  used_ = metadata_size + equator % metadata_size;
  update_plain_limit();
}

// `used_` grows faster than the data, so the limit set by the buffer's end errs on the safe side.
void SpillTrigger::update_plain_limit() {
  plain_limit_ = std::min(threshold_, size_ - margin);
  const std::int64_t left = size_ - (equator_ + data_size());
  if (left > 0) plain_limit_ = std::min(plain_limit_, used_ + left);
}

}  // namespace mrlab
