#pragma once

#include <cstdint>

#include "process/message.h"
#include "runtime/driver.h"

// Between mrlab and a worker process, over the worker's standard input and output. A worker serves one
// request: to describe a job, or to run one task's map, combine or reduce. Its end of input is the end of the
// records.
namespace mrlab::worker {

enum class Role : std::uint8_t { describe, map, combine, reduce };

enum class Kind : std::uint8_t {
  // To the worker.
  request,  // a role, the program's state, the task's environment
  lines,    // offset and text, repeated; answered by `mapped`
  records,  // key, value and repeat count, repeated
  // From the worker.
  job,    // its description; an empty body when the program has no more jobs
  key,    // a key, its sort key, its group key and its partition, before the key's first pair
  pairs,  // source, key and value, repeated
  mapped,
  remark,     // its kind and its facts
  failed_at,  // the index of the line, before `failed`
  failed,     // the cause
  finished,   // the job's own counters
};

}  // namespace mrlab::worker
