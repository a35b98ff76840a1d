#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/content.h"
#include "mapreduce/group_reader.h"
#include "mapreduce/job_code.h"
#include "mapreduce/key_rules.h"

// What lies around the engine in one attempt: reading the input, the job's code, and writing the output.
namespace mrlab {

struct PartFile {
  std::string name;  // within the output folder, or an absolute path
  ContentPtr content;
};

// How pairs are shown.
struct PairTexts {
  using Append = std::function<void(Bytes, ByteBuffer&)>;

  static PairTexts of(JobCode::Types types) { return {types.key->append_text, types.value->append_text}; }

  Append key;
  Append value;
};

// The engine's side of a map.
class MapSink {
 public:
  using Emit = std::function<void(PairBatch&)>;

  virtual ~MapSink() = default;
  // `emit` gives these records' pairs, each with the index of its record. Pairs before the first index go on
  // from the last call. The last record's text must outlast them.
  virtual void map(std::span<const InputRecord> records, const Emit& emit) = 0;
  // For pairs that no one record is known to have caused.
  virtual void map_for_task(const Emit& emit) = 0;
  // `bytes` is all that reading the split took.
  virtual void end_input(std::int64_t bytes) = 0;
  // False once the records' text is of no use.
  virtual bool is_watching() const = 0;
};

struct GroupTotals {
  std::int64_t groups = 0;
  std::int64_t values = 0;
  std::int64_t values_taken = 0;
};

struct TaskOutput {
  std::vector<PartFile> files;
  std::int64_t records = 0;
  std::int64_t bytes = 0;  // of the files together
};

class AttemptCode {
 public:
  virtual ~AttemptCode() = default;
  virtual const KeyRules& keys() const = 0;
  virtual PairTexts map_output_texts() = 0;
  virtual PairTexts output_texts() = 0;

  virtual void map(MapSink& sink) = 0;
  // `observer` may be null. It must be told of a group before `out` is given the group's pairs.
  virtual GroupTotals combine(RecordStream& records, GroupObserver* observer, PairBatch& out) = 0;
  virtual GroupTotals reduce(RecordStream& records, GroupObserver* observer, PairBatch& out) = 0;
  // Is handed back the pairs that are the job's output. Code that writes these by itself need only have
  // emitted those that are watched.
  virtual void write(const PairBatch& pairs) = 0;
  virtual TaskOutput finish() = 0;
};

// Called from several threads at once.
using StartAttempt = std::function<std::unique_ptr<AttemptCode>(TaskEnvironment&)>;

}  // namespace mrlab
