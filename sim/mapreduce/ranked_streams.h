#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "mapreduce/key_rules.h"
#include "mapreduce/record_stream.h"

namespace mrlab {

// Sorted streams whose keys only a ranker can compare. It ranks a window of every stream at once, and again
// whenever one runs out. A stream's window follows its pace, so that few keys are ranked twice.
class RankedStreams {
 public:
  RankedStreams(std::vector<std::unique_ptr<RecordStream>> streams, const KeyRules::Ranker& ranker);

  // Moves to the stream's first or next record. False at its end.
  bool advance(std::size_t stream);
  Record record(std::size_t stream) const;
  // Compares two streams' records.
  bool is_less(std::size_t a, std::size_t b) const {
    const std::uint32_t first = windows_[a].items.front().rank;
    const std::uint32_t second = windows_[b].items.front().rank;
    return first == second ? tie_ < 0 : first < second;
  }

 private:
  struct Item {
    std::string bytes;
    std::size_t key_size;
    std::uint32_t repeat;
    Tag tag;
    std::uint32_t rank = 0;

    Bytes key() const { return Bytes(bytes).substr(0, key_size); }
  };
  struct Window {
    std::unique_ptr<RecordStream> stream;  // null after its end
    std::deque<Item> items = {};
    std::size_t bytes = 0;
    std::size_t ranked = 0;  // the first items
    std::size_t used = 0;    // since the last ranking
    bool has_begun = false;
  };

  void fill(Window& window, std::size_t count) const;
  void rank();

  const KeyRules::Ranker& ranker_;
  std::vector<Window> windows_;
  int tie_ = 0;
};

}  // namespace mrlab
