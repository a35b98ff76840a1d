#pragma once

#include <array>
#include <deque>
#include <vector>

#include "base/numbers.h"
#include "mapreduce/work.h"

namespace mrlab {

// The work of one task as it runs. Operation ids count from zero within the task, and references stay valid.
class TaskLog {
 public:
  Operation& begin(OperationKind kind) {
    Operation& operation = operations.emplace_back();
    operation.kind = kind;
    operation.number = begun_[static_cast<int>(kind)]++;
    return operation;
  }
  OperationId last_operation() const { return count_of(operations) - 1; }

  std::deque<Operation> operations;
  std::deque<SpillPart> spill_parts;
  std::vector<KeyCount> top_keys;

 private:
  std::array<int, names_of<OperationKind>.size()> begun_{};
};

}  // namespace mrlab
