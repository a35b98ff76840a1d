#include "mapreduce/group_calls.h"

#include <functional>
#include <utility>

#include "mapreduce/group_reader.h"

namespace mrlab {
namespace {

// The old API counts only the values that the code asks for.
std::int64_t counted(Api api, std::int64_t values, std::int64_t values_taken) {
  return api == Api::mapred ? values_taken : values;
}

// Hands the output on at both ends of each kept call, so that a batch holds that call's pairs alone.
class CallWatcher : public GroupObserver {
 public:
  CallWatcher(TaskContext& task, std::function<void(const PairBatch&)> receiver)
      : task_(task), operation_(task.log.operations.back()), output_(std::move(receiver)) {}

  bool in_kept_call() const { return in_kept_call_; }

  void run(RecordStream& records, void (JobCode::*function)(GroupReader&, PairBatch&) const) {
    GroupReader groups(records, task_.lineage.watches_groups() ? this : nullptr);
    position_ = operation_.calls;
    (task_.job.code.*function)(groups, output_);
    output_.flush();
    operation_.calls += groups.groups();
    operation_.counted_values += counted(task_.job.api, groups.values(), groups.values_taken());
  }

  bool group_begins(Bytes key) override {
    if (!task_.lineage.group_call(task_.log.last_operation(), position_++, key)) return false;
    output_.flush();
    in_kept_call_ = true;
    return true;
  }
  void group_has(const Record& record) override { task_.lineage.group_value(record); }
  void group_ends(std::int64_t values, std::int64_t values_taken) override {
    output_.flush();
    in_kept_call_ = false;
    task_.lineage.group_ended(counted(task_.job.api, values, values_taken));
  }

 private:
  TaskContext& task_;
  Operation& operation_;
  PairBatch output_;
  std::int64_t position_ = 0;
  bool in_kept_call_ = false;
};

// Reports the records that pass through it.
class MonitoredStream : public RecordStream {
 public:
  MonitoredStream(RecordStream& records, Monitor& monitor) : records_(records), monitor_(monitor) {}

  bool next(Record& record) override {
    const bool has_record = records_.next(record);
    if (has_record) unreported_ += record.repeat;
    if (!has_record || unreported_ > 1 << 16) monitor_.advance(std::exchange(unreported_, 0));
    return has_record;
  }

 private:
  RecordStream& records_;
  Monitor& monitor_;
  std::int64_t unreported_ = 0;
};

}  // namespace

void run_combiner(TaskContext& task, RecordStream& records, int partition, RunWriter& output) {
  const JobCode::Types types = task.job.code.map_output_types();
  CallWatcher watcher(task, [&](const PairBatch& batch) {
    task.job.monitor.throw_if_cancelled();
    for (const PairBatch::Entry& entry : batch.entries()) {
      Record record{batch.key(entry), batch.value(entry)};
      if (watcher.in_kept_call())
        record.tag = task.lineage.group_pair(record.key, record.value, types, partition);
      output.append(record);
    }
  });
  watcher.run(records, &JobCode::combine);
}

void run_reducer(TaskContext& task, RecordStream& records, PartWriter& output) {
  const JobCode::Types types = task.job.code.output_types();
  CallWatcher watcher(task, [&](const PairBatch& batch) {
    for (const PairBatch::Entry& entry : batch.entries()) {
      if (watcher.in_kept_call())
        task.lineage.group_pair(batch.key(entry), batch.value(entry), types, std::nullopt);
      output.write(batch.key(entry), batch.value(entry));
    }
  });
  MonitoredStream monitored(records, task.job.monitor);
  watcher.run(monitored, &JobCode::reduce);
}

}  // namespace mrlab
