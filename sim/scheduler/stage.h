#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "scheduler/hdfs_client.h"

namespace mrlab {

// What one span of an attempt takes. Its parts run side by side, and it ends with the last. Bytes are
// streamed: they move no faster than the processor could deal with them alone.
struct Stage {
  Phase phase{};
  std::optional<OperationId> operation;
  double wait_seconds = 0;
  double processor_seconds = 0;
  double cold_seconds = 0;  // of those, the ones in which the JVM's compiler keeps a second core busy
  std::int64_t local_disk_bytes = 0;
  HdfsClient* hdfs = nullptr;
  std::vector<BlockPart> reads;   // one after another
  std::vector<BlockPart> writes;  // likewise

  static Stage computing(Phase phase, double seconds);
  static Stage starting(double seconds);
  static Stage waiting(Phase phase, double seconds);
  // The processor and local disk work of an operation.
  static Stage of_operation(const World& world, OperationId id);
};

// How much of a stage is done, from 0 to 1: as much as of its slowest part.
using StageProgress = std::function<double()>;

StageProgress play_stage(World& world, AttemptId attempt, Stage stage, Action done);

}  // namespace mrlab
