#pragma once

#include <memory>

#include "mapreduce/attempt_code.h"
#include "scale/key_growth.h"

namespace mrlab {

// Counts the keys that a job's maps emit, while the job runs.
class KeyCensus {
 public:
  KeyCensus();
  KeyCensus(const KeyCensus&) = delete;
  KeyCensus& operator=(const KeyCensus&) = delete;
  ~KeyCensus();

  // The same attempts, watched. Only those that finish count. This must outlive them.
  StartAttempt watch(StartAttempt start_attempt);
  KeyGrowth growth() const;

  struct Totals;

 private:
  std::unique_ptr<Totals> totals_;
};

}  // namespace mrlab
