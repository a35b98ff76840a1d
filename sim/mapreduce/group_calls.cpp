#include "mapreduce/group_calls.h"

#include <deque>
#include <functional>
#include <utility>

#include "mapreduce/group_reader.h"

namespace mrlab {
namespace {

// The old API counts only the values that the code asks for.
std::int64_t counted(Api api, std::int64_t values, std::int64_t values_taken) {
  return api == Api::mapred ? values_taken : values;
}

// Keeps the calls that the lineage wants, and finds them again when their pairs come, which may be much
// later.
class CallWatcher : public GroupObserver {
 public:
  // `partition` is none for reduce().
  CallWatcher(TaskContext& task, std::optional<int> partition)
      : task_(task),
        operation_(task.log.operations.back()),
        partition_(partition),
        texts_(partition ? task.code->map_output_texts() : task.code->output_texts()),
        is_watching_(task.lineage.watches_groups()) {}

  void run(RecordStream& records, const std::function<void(const PairBatch&)>& receiver) {
    GroupObserver* observer = is_watching_ ? this : nullptr;
    PairBatch output(receiver);
    const GroupTotals totals = partition_ ? task_.code->combine(records, observer, output)
                                          : task_.code->reduce(records, observer, output);
    output.flush();
    // Hadoop counts a file's records as spilled once it has read them all, which a reducer that stops early
    // has not.
    if (!partition_ && totals.values < operation_.records_in) operation_.spilled_records = 0;
    operation_.calls += totals.groups;
    operation_.counted_values += counted(task_.job.api, totals.values, totals.values_taken);
  }

  Tag watch_pair(const PairBatch& batch, const PairBatch::Entry& entry) {
    if (!is_watching_) return 0;
    if (entry.source == PairBatch::whole_task) {
      if (!whole_task_call_)
        whole_task_call_ =
            task_.lineage.whole_task_group_call(task_.log.last_operation(), operation_.calls + groups_);
      return task_.lineage.group_pair(*whole_task_call_, batch.key(entry), batch.value(entry), texts_,
                                      partition_);
    }
    while (!kept_.empty() && kept_.front().first < entry.source) kept_.pop_front();
    if (kept_.empty() || kept_.front().first != entry.source) return 0;
    return task_.lineage.group_pair(kept_.front().second, batch.key(entry), batch.value(entry), texts_,
                                    partition_);
  }

  bool may_want(Bytes key, std::int64_t groups_before) override {
    return task_.lineage.keeps_everything() || task_.lineage.samples_group(groups_before, key);
  }
  bool group_begins(Bytes key) override {
    const std::optional<CallId> call =
        task_.lineage.group_call(task_.log.last_operation(), operation_.calls + groups_, key);
    if (call) kept_.emplace_back(groups_, *call);
    ++groups_;
    return call.has_value();
  }
  void group_has(const Record& record) override { task_.lineage.group_value(record); }
  void group_ends(std::int64_t values, std::int64_t values_taken) override {
    task_.lineage.group_ended(counted(task_.job.api, values, values_taken));
  }

 private:
  TaskContext& task_;
  Operation& operation_;
  std::optional<int> partition_;
  PairTexts texts_;
  bool is_watching_;
  std::int64_t groups_ = 0;
  std::deque<std::pair<std::int64_t, CallId>> kept_;
  std::optional<CallId> whole_task_call_;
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
  CallWatcher watcher(task, partition);
  watcher.run(records, [&](const PairBatch& batch) {
    task.job.monitor.throw_if_cancelled();
    for (const PairBatch::Entry& entry : batch.entries()) {
      output.append({batch.key(entry), batch.value(entry), 1, watcher.watch_pair(batch, entry)});
    }
  });
}

void run_reducer(TaskContext& task, RecordStream& records) {
  CallWatcher watcher(task, std::nullopt);
  MonitoredStream monitored(records, task.job.monitor);
  watcher.run(monitored, [&](const PairBatch& batch) {
    for (const PairBatch::Entry& entry : batch.entries()) watcher.watch_pair(batch, entry);
    task.code->write(batch);
  });
}

}  // namespace mrlab
