#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "mapreduce/pair_batch.h"
#include "mapreduce/writable.h"

namespace mrlab {

class GroupReader;
class Monitor;
class Spool;

struct InputRecord {
  std::string_view text;
  std::int64_t offset;        // in the file, once unpacked; -1 where the input format does not tell
  std::int64_t length;        // with its terminator
  std::int64_t bytes_used;    // of the stored file, from the split's start to the end of this record
  std::string_view key = {};  // as text, where it is not the offset
  int file = -1;              // its FileId, where the split spans several
};

using Settings = std::map<std::string, std::string>;
// By group and name.
using UserCounts = std::map<std::pair<std::string, std::string>, std::int64_t>;

// Something seen while a program ran that may explain a mistake. diagnosis/remarks.cpp has the kinds.
struct Remark {
  std::string kind;
  std::vector<std::string> facts = {};
  int task = -1;  // none for the program's own
  int job = -1;   // likewise
};

// What one attempt's code may know, and what it reports.
struct TaskEnvironment {
  bool is_map = true;
  int number = 0;
  int attempt = 0;
  int maps = 0;
  int reduces = 0;
  std::string input_path;
  std::int64_t input_offset = 0;
  std::int64_t input_length = 0;
  const Settings* settings = nullptr;
  // The engine's; null in a worker process.
  const Monitor* monitor = nullptr;
  std::shared_ptr<Spool> spool;

  UserCounts counts;
  std::vector<Remark> remarks;
  std::string log;  // the end of what it printed
};

// Any exception from a job's code but an Error fails the attempt, which is tried again. This one fails the
// job.
class HopelessTask : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The job's map function, for one attempt.
class MapFunction {
 public:
  virtual ~MapFunction() = default;
  // Must tell `out` the index of each record before it maps it.
  virtual void map(std::span<const InputRecord> records, PairBatch& out) = 0;
  // After the last record. These pairs are the whole task's.
  virtual void finish(PairBatch& out) = 0;
};

// User code, over lines and serialized records. Sorting, spilling, merging, the shuffle
// and the counters are the engine's. Tasks call it from several threads at once.
class JobCode {
 public:
  struct Types {
    const WritableType* key;
    const WritableType* value;
  };

  virtual ~JobCode() = default;
  virtual Types map_output_types() const = 0;
  virtual Types output_types() const = 0;
  virtual bool has_combiner() const = 0;

  virtual std::unique_ptr<MapFunction> start_map(TaskEnvironment& task) const = 0;
  // Each goes through all the groups, and tells `out` the index of the group that its pairs come from, if it
  // knows.
  virtual void combine(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const = 0;
  virtual void reduce(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const = 0;
};

}  // namespace mrlab
