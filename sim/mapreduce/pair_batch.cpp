#include "mapreduce/pair_batch.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace mrlab {

void PairBatch::flush() {
  if (count_ == 0) return;
  receiver_(*this);
  count_ = 0;
  bytes_.clear();
}

void PairBatch::check_size(std::size_t bytes) {
  if (bytes > limits::record_bytes) {
    fail("the job emitted a key and value of more than {}, which is the limit",
         byte_size(limits::record_bytes));
  }
}

}  // namespace mrlab
