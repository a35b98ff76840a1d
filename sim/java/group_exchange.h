#pragma once

#include <functional>

#include "java/key_service.h"
#include "mapreduce/attempt_code.h"

namespace mrlab::java {

struct GroupExchange {
  Jvm& jvm;
  Lane& lane;
  KeyService& keys;
  // Whether the JVM sends only the output that is wanted, and not all.
  bool sends_wanted_only;
  std::function<void(const Entry&)> check_pair;
};

// Sends sorted records to a combiner or a reducer. Hadoop's own code groups them there, and `observer` is
// told where it did.
GroupTotals exchange_groups(const GroupExchange& exchange, RecordStream& records, GroupObserver* observer,
                            PairBatch& out);

}  // namespace mrlab::java
