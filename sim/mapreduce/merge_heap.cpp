#include "mapreduce/merge_heap.h"

#include <utility>

namespace mrlab {
namespace {

class MergeHeap : public RecordStream {
 public:
  MergeHeap(std::vector<std::unique_ptr<RecordStream>> streams, const KeyRules& keys)
      : keys_(keys), cursors_(streams.size()) {
    for (std::size_t i = 0; i < streams.size(); ++i) {
      cursors_[i].stream = std::move(streams[i]);
      Head head{0, &cursors_[i]};
      if (!advance(head)) continue;
      heap_.push_back(head);
      sift_up();
    }
  }

  bool next(Record& record) override {
    if (std::exchange(root_was_given_, true) && !heap_.empty()) {
      if (!advance(heap_.front())) {
        heap_.front() = heap_.back();
        heap_.pop_back();
      }
      sift_down();
    }
    if (heap_.empty()) return false;
    record = heap_.front().cursor->record;
    return true;
  }

 private:
  struct Cursor {
    std::unique_ptr<RecordStream> stream;
    Record record;
    std::string sort_key;
  };
  struct Head {
    std::uint64_t prefix;
    Cursor* cursor;
  };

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

  // Both move an item only when it is strictly out of order, and prefer the left child on a tie.
  void sift_up() {
    for (std::size_t at = heap_.size() - 1; at > 0 && is_less(heap_[at], heap_[(at - 1) / 2]);
         at = (at - 1) / 2) {
      std::swap(heap_[at], heap_[(at - 1) / 2]);
    }
  }

  void sift_down() {
    for (std::size_t at = 0, child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && is_less(heap_[child + 1], heap_[child])) ++child;
      if (!is_less(heap_[child], heap_[at])) return;
      std::swap(heap_[at], heap_[child]);
    }
  }

  const KeyRules& keys_;
  std::vector<Cursor> cursors_;
  std::vector<Head> heap_;
  bool root_was_given_ = false;
};

}  // namespace

std::unique_ptr<RecordStream> merge_streams(std::vector<std::unique_ptr<RecordStream>> streams,
                                            const KeyRules& keys) {
  if (streams.size() == 1) return std::move(streams.front());
  return std::make_unique<MergeHeap>(std::move(streams), keys);
}

}  // namespace mrlab
