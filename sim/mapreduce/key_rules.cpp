#include "mapreduce/key_rules.h"

#include <stdexcept>

namespace mrlab {

int KeyRules::checked_partition(Bytes key, int reduces) const {
  const int partition = partitioner(key, reduces);
  if (partition < 0 || partition >= reduces) {
    throw std::runtime_error("Illegal partition for " + type->text_of(key) + " (" +
                             std::to_string(partition) + ")");
  }
  return partition;
}

}  // namespace mrlab
