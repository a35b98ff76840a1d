#include "mapreduce/merge_heap.h"

#include <utility>

#include "mapreduce/ranked_streams.h"

namespace mrlab {
namespace {

using Streams = std::vector<std::unique_ptr<RecordStream>>;

// The current records of streams whose keys can be compared here.
class ComparedHeads {
 public:
  struct Cursor {
    std::unique_ptr<RecordStream> stream;
    Record record;
    std::string sort_key;
  };
  struct Head {
    std::uint64_t prefix;
    Cursor* cursor;
  };

  ComparedHeads(Streams streams, const KeyRules& keys) : keys_(keys), cursors_(streams.size()) {
    for (std::size_t i = 0; i < streams.size(); ++i) cursors_[i].stream = std::move(streams[i]);
  }

  Head before_first(std::size_t stream) { return {0, &cursors_[stream]}; }
  static const Record& record(const Head& head) { return head.cursor->record; }

  bool advance(Head& head) const {
    if (!head.cursor->stream->next(head.cursor->record)) return false;
    const Bytes key = head.cursor->record.key;
    if (keys_.sort_key) head.cursor->sort_key = keys_.sort_key(key);
    head.prefix = keys_.sort_key ? leading_bytes(head.cursor->sort_key) : keys_.type->prefix(key);
    return true;
  }

  bool is_less(const Head& a, const Head& b) const {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    if (keys_.sort_key) return a.cursor->sort_key < b.cursor->sort_key;
    return keys_.type->compare(a.cursor->record.key, b.cursor->record.key) < 0;
  }

 private:
  const KeyRules& keys_;
  std::vector<Cursor> cursors_;
};

struct RankedHeads : RankedStreams {
  using Head = std::size_t;

  RankedHeads(Streams streams, const KeyRules& keys) : RankedStreams(std::move(streams), keys.ranker) {}
  static Head before_first(std::size_t stream) { return stream; }
};

template <class Heads>
class MergeHeap : public RecordStream {
 public:
  MergeHeap(std::size_t count, Streams streams, const KeyRules& keys) : heads_(std::move(streams), keys) {
    for (std::size_t i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(misc-const-correctness): one kind of head is changed as it advances.
      typename Heads::Head head = heads_.before_first(i);
      if (!heads_.advance(head)) continue;
      heap_.push_back(head);
      sift_up();
    }
  }

  bool next(Record& record) override {
    if (std::exchange(root_was_given_, true) && !heap_.empty()) {
      if (!heads_.advance(heap_.front())) {
        heap_.front() = heap_.back();
        heap_.pop_back();
      }
      sift_down();
    }
    if (heap_.empty()) return false;
    record = heads_.record(heap_.front());
    return true;
  }

 private:
  bool is_less(std::size_t a, std::size_t b) const { return heads_.is_less(heap_[a], heap_[b]); }

  // Both move an item only when it is strictly out of order, and prefer the left child on a tie.
  void sift_up() {
    for (std::size_t at = heap_.size() - 1; at > 0 && is_less(at, (at - 1) / 2); at = (at - 1) / 2)
      std::swap(heap_[at], heap_[(at - 1) / 2]);
  }

  void sift_down() {
    for (std::size_t at = 0, child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && is_less(child + 1, child)) ++child;
      if (!is_less(child, at)) return;
      std::swap(heap_[at], heap_[child]);
    }
  }

  Heads heads_;
  std::vector<typename Heads::Head> heap_;
  bool root_was_given_ = false;
};

}  // namespace

std::unique_ptr<RecordStream> merge_streams(Streams streams, const KeyRules& keys) {
  const std::size_t count = streams.size();
  if (count == 1) return std::move(streams.front());
  if (keys.ranker) return std::make_unique<MergeHeap<RankedHeads>>(count, std::move(streams), keys);
  return std::make_unique<MergeHeap<ComparedHeads>>(count, std::move(streams), keys);
}

}  // namespace mrlab
