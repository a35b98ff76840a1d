#include "mapreduce/group_reader.h"

#include <utility>

namespace mrlab {

bool GroupReader::next_group() {
  finish_group();
  if (!has_record_) return false;
  key_.clear();
  key_.append(record_.key);
  if (grouping_) group_key_ = grouping_(key());
  ++groups_;
  values_before_group_ = values_;
  is_observed_ = observer_ != nullptr && observer_->group_begins(key());
  record_is_in_group_ = true;
  enter_record();
  return true;
}

void GroupReader::finish_group() {
  std::int64_t skipped = 0;
  do {
    skipped += std::exchange(repeats_left_, 0);
  } while (next_record());
  values_skipped_ += skipped;
  const std::int64_t values = values_ - values_before_group_;
  if (std::exchange(is_observed_, false)) observer_->group_ends(values, values - skipped);
}

bool GroupReader::next_record() {
  if (!record_is_in_group_) return false;
  has_record_ = records_.next(record_);
  record_is_in_group_ =
      has_record_ && (record_.key == key() || (grouping_ && grouping_(record_.key) == group_key_));
  if (record_is_in_group_) enter_record();
  return record_is_in_group_;
}

void GroupReader::enter_record() {
  repeats_left_ = record_.repeat;
  values_ += record_.repeat;
  if (is_observed_) observer_->group_has(record_);
}

}  // namespace mrlab
