#include "mapreduce/ranked_streams.h"

#include <algorithm>
#include <utility>

namespace mrlab {
namespace {

// Each ranking is a round trip to another process, worth about this many keys.
constexpr std::size_t keys_per_round_trip = 1024;
constexpr std::size_t largest_window = 8192;
constexpr std::size_t bytes_of_all_windows = 16 << 20;

}  // namespace

RankedStreams::RankedStreams(std::vector<std::unique_ptr<RecordStream>> streams,
                             const KeyRules::Ranker& ranker)
    : ranker_(ranker), windows_(streams.size()) {
  for (std::size_t index = 0; index < streams.size(); ++index)
    windows_[index].stream = std::move(streams[index]);
  if (!windows_.empty()) rank();
}

bool RankedStreams::advance(std::size_t stream) {
  Window& window = windows_[stream];
  if (std::exchange(window.has_begun, true)) {
    window.bytes -= sizeof(Item) + window.items.front().bytes.size();
    window.items.pop_front();
    ++window.used;
    if (--window.ranked == 0) {
      fill(window, 1);
      window.used += window.used / 2;
      if (!window.items.empty()) rank();
    }
  }
  return !window.items.empty();
}

Record RankedStreams::record(std::size_t stream) const {
  const Item& item = windows_[stream].items.front();
  return {item.key(), Bytes(item.bytes).substr(item.key_size), item.repeat, item.tag};
}

void RankedStreams::fill(Window& window, std::size_t count) const {
  while (window.stream && window.items.size() < count &&
         window.bytes <= bytes_of_all_windows / windows_.size()) {
    Record record;
    if (!window.stream->next(record)) {
      window.stream.reset();
      return;
    }
    window.items.push_back(
        {std::string(record.key).append(record.value), record.key.size(), record.repeat, record.tag});
    window.bytes += sizeof(Item) + window.items.back().bytes.size();
  }
}

void RankedStreams::rank() {
  std::vector<Bytes> keys;
  for (Window& window : windows_) {
    const std::size_t used = std::exchange(window.used, 0);
    const std::size_t wanted =
        std::min(4 + keys_per_round_trip / windows_.size() + used + used / 8, largest_window);
    fill(window, wanted);
    window.ranked = std::min(wanted, window.items.size());
    for (std::size_t index = 0; index < window.ranked; ++index) {
      Item& item = window.items[index];
      if (keys.empty() || keys.back() != item.key()) keys.push_back(item.key());
      item.rank = keys.size() - 1;
    }
  }
  const KeyRules::Ranking ranking = ranker_(keys);
  tie_ = ranking.tie;

  for (Window& window : windows_) {
    for (std::size_t index = 0; index < window.ranked; ++index)
      window.items[index].rank = ranking.ranks[window.items[index].rank];
  }
}

}  // namespace mrlab
