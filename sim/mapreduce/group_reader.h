#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "base/byte_buffer.h"
#include "mapreduce/key_rules.h"
#include "mapreduce/record_stream.h"

namespace mrlab {

// Told of the groups that a combiner or reducer is given.
class GroupObserver {
 public:
  virtual ~GroupObserver() = default;
  // False only if group_begins() would be false for the group of this key, `groups_before` or more groups in.
  virtual bool may_want(Bytes key, std::int64_t groups_before) = 0;
  // Returns whether to be told of this group's records and its end.
  virtual bool group_begins(Bytes key) = 0;
  virtual void group_has(const Record& record) = 0;
  virtual void group_ends(std::int64_t values, std::int64_t values_taken) = 0;
};

// Cuts a sorted stream into groups of equal keys.
class GroupReader {
 public:
  // `observer` may be null. With `grouping`, keys are equal when it gives the same bytes for them.
  GroupReader(RecordStream& records, GroupObserver* observer, KeyRules::Projection grouping = {})
      : records_(records), observer_(observer), grouping_(std::move(grouping)) {
    has_record_ = records_.next(record_);
  }

  // Skips what is left of the current group. False at the end.
  bool next_group();
  // Valid until the next group.
  Bytes key() const { return key_.view(); }

  // Moves to the group's next value, which is valid until the next call. False at the end of the group.
  bool next_value() {
    if (repeats_left_ == 0 && !next_record()) return false;
    --repeats_left_;
    return true;
  }
  // Whether next_value() has been false for this group.
  bool is_drained() const { return !record_is_in_group_; }
  // For code that asks for the values again after that.
  void note_second_pass() {
    if (!second_pass_key_) second_pass_key_ = key();
  }
  const std::optional<std::string>& second_pass_key() const { return second_pass_key_; }
  Bytes value() const { return record_.value; }
  // The current value's own key, which may differ from the group's under a grouping order.
  Bytes key_of_value() const { return record_.key; }
  // Takes the copies of the current value that follow it, and returns how many there were.
  std::uint32_t take_repeats() { return std::exchange(repeats_left_, 0); }

  // After the last group: how many there were, their values, and the values that the job's code asked for.
  std::int64_t groups() const { return groups_; }
  std::int64_t values() const { return values_; }
  std::int64_t values_taken() const { return values_ - values_skipped_; }

 private:
  bool next_record();
  void enter_record();
  void finish_group();

  RecordStream& records_;
  GroupObserver* observer_;
  KeyRules::Projection grouping_;
  std::string group_key_;
  std::optional<std::string> second_pass_key_;
  Record record_;
  bool has_record_ = false;
  bool record_is_in_group_ = false;
  bool is_observed_ = false;
  std::uint32_t repeats_left_ = 0;
  ByteBuffer key_;
  std::int64_t groups_ = 0;
  std::int64_t values_ = 0;
  std::int64_t values_skipped_ = 0;
  std::int64_t values_before_group_ = 0;
};

}  // namespace mrlab
