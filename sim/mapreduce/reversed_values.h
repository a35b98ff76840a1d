#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/byte_buffer.h"
#include "mapreduce/record_stream.h"

namespace mrlab {

// Gives each key's values in the opposite order, which Hadoop would be as free to do.
class ReversedValues : public RecordStream {
 public:
  explicit ReversedValues(RecordStream& records) : records_(records) {}

  bool next(Record& record) override {
    if (!held_.empty()) held_.pop_back();
    if (held_.empty() && !load_key()) return false;
    const Held& last = held_.back();
    record = {key_, values_.view().substr(last.offset, last.size), last.repeat, last.tag};
    return true;
  }

 private:
  struct Held {
    std::size_t offset;
    std::size_t size;
    std::uint32_t repeat;
    Tag tag;
  };

  bool load_key() {
    if (!std::exchange(has_begun_, true)) has_next_ = records_.next(next_);
    if (!has_next_) return false;
    key_ = next_.key;
    values_.clear();
    for (; has_next_ && next_.key == key_; has_next_ = records_.next(next_)) {
      held_.push_back({values_.size(), next_.value.size(), next_.repeat, next_.tag});
      values_.append(next_.value);
    }
    return true;
  }

  RecordStream& records_;
  Record next_;
  bool has_begun_ = false;
  bool has_next_ = false;
  std::string key_;
  ByteBuffer values_;
  std::vector<Held> held_;
};

}  // namespace mrlab
