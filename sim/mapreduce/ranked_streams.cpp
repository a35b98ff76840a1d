#include "mapreduce/ranked_streams.h"

#include <algorithm>
#include <utility>

namespace mrlab {
namespace {

constexpr std::size_t smallest_window = 8;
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
    const std::size_t wanted = std::min(smallest_window + used + used / 8, largest_window);
    fill(window, wanted);
    window.ranked = std::min(wanted, window.items.size());
    for (std::size_t index = 0; index < window.ranked; ++index) keys.push_back(window.items[index].key());
  }
  const KeyRules::Ranking ranking = ranker_(keys);
  tie_ = ranking.tie;
  auto next = ranking.ranks.begin();
  for (Window& window : windows_) {
    for (std::size_t index = 0; index < window.ranked; ++index) window.items[index].rank = *next++;
  }
}

}  // namespace mrlab
