#include "mapreduce/map_task.h"

#include <array>
#include <utility>

#include "mapreduce/spill_trigger.h"

namespace mrlab {
namespace {

// Takes map()'s pairs into the sort buffer or, without reducers, to the part file.
// The log alternates between a stretch of mapping and the spill of what that stretch emitted.
class MapTask : public MapSink {
 public:
  explicit MapTask(TaskContext& task)
      : task_(task),
        settings_(task.job.settings),
        stretch_(&task.log.begin(OperationKind::map)),
        trigger_(settings_.sort_buffer_size, settings_.spill_threshold()),
        buffer_(task.keys(), settings_.reduces),
        spills_(task),
        pairs_([this](const PairBatch& batch) { settings_.reduces > 0 ? collect(batch) : write(batch); }) {}

  MapOutput run() {
    task_.code->map(*this);
    return finish();
  }

  void map(std::span<const InputRecord> records, const Emit& emit) override {
    const std::int64_t used_before = bytes_used_;
    inputs_ = records;
    inputs_counted_ = 0;
    pairs_.set_source(PairBatch::whole_task);
    emit(pairs_);
    pairs_.flush();
    count_inputs(inputs_.size());
    task_.job.monitor.advance(bytes_used_ - used_before);
  }

  void map_for_task(const Emit& emit) override {
    task_.lineage.whole_task_map_call(task_.log.last_operation(), position());
    map({}, emit);
  }

  void end_input(std::int64_t bytes) override {
    stretch_->bytes_in += bytes - std::exchange(bytes_used_, bytes);
  }
  bool is_watching() const override { return task_.lineage.watches_map(); }

 private:
  std::int64_t position() const { return stretch_->records_in + stretch_->records_out; }

  // Adds the current inputs before index `end` to the stretch.
  void count_inputs(std::size_t end) {
    if (end <= inputs_counted_) return;
    for (std::size_t index = inputs_counted_; index < end; ++index)
      stretch_->line_bytes += inputs_[index].length;
    for (; inputs_counted_ < end && task_.lineage.watches_map(); ++inputs_counted_, ++stretch_->records_in) {
      task_.lineage.map_call(task_.log.last_operation(), position(), inputs_[inputs_counted_]);
    }
    stretch_->records_in += static_cast<std::int64_t>(end - std::exchange(inputs_counted_, end));
    stretch_->bytes_in +=
        inputs_[end - 1].bytes_used - std::exchange(bytes_used_, inputs_[end - 1].bytes_used);
  }

  void count_inputs_up_to(const PairBatch::Entry& entry) {
    if (entry.source != PairBatch::whole_task) count_inputs(entry.source + 1);
  }

  Tag watch_pair(const PairBatch& batch, const PairBatch::Entry& entry) {
    count_inputs_up_to(entry);
    if (!task_.lineage.watches_map()) return 0;
    const Bytes key = batch.key(entry);
    const auto place = [&](Pair& pair) {
      if (settings_.reduces == 0) return;
      const KeyRules& keys = task_.keys();
      pair.partition = keys.has_given_partitions ? static_cast<int>(entry.partition)
                                                 : keys.partition_of(key, settings_.reduces);
      if (keys.is_hashed()) pair.hash_code = keys.type->hash_code(key);
    };
    return task_.lineage.map_pair(task_.log.last_operation(), position(), key, batch.value(entry),
                                  std::cref(place));
  }

  void write(const PairBatch& batch) {
    for (const PairBatch::Entry& entry : batch.entries()) {
      if (task_.lineage.watches_map()) watch_pair(batch, entry);
      ++stretch_->records_out;
    }
    task_.code->write(batch);
  }

  void collect(const PairBatch& batch) {
    const std::span<const PairBatch::Entry> entries = batch.entries();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      hashes_[i] = KeyTable::hash(batch.key(entries[i]));
      buffer_.keys().prefetch_slot(hashes_[i]);
    }
    for (std::size_t i = 0; i < entries.size(); ++i) buffer_.keys().prefetch_entry(hashes_[i]);

    const bool is_watched = task_.lineage.watches_map();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const PairBatch::Entry& entry = entries[i];
      const std::int64_t size = std::int64_t{entry.key_size} + entry.value_size;
      const bool fits = trigger_.try_add(size) || make_room(entry);
      buffer_.add(batch.key(entry), hashes_[i], batch.value(entry), entry.partition);
      if (is_watched) [[unlikely]] {
        if (const Tag tag = watch_pair(batch, entry); tag != 0) buffer_.tag_last(tag);
      }
      ++stretch_->records_out;
      stretch_->bytes_out += size;
      if (!fits) [[unlikely]] {
        // Hadoop counts the length fields of a record that bypasses the buffer.
        stretch_->bytes_out += framed_size(entry.key_size, entry.value_size) - size;
        spill_and_go_on(SpillCause::oversized_record);
      }
    }
  }

  // Spills whatever must go before `entry`. False if it is too large for even the empty buffer.
  bool make_room(const PairBatch::Entry& entry) {
    count_inputs_up_to(entry);
    while (const std::optional<SpillCause> cause = trigger_.cause_before(entry.key_size, entry.value_size)) {
      if (cause == SpillCause::oversized_record) return false;
      task_.lineage.spill_interrupts_map();
      spill_and_go_on(*cause);
    }
    trigger_.add(entry.key_size, entry.value_size);
    return true;
  }

  void spill(SpillCause cause) {
    Operation& operation = spills_.spill(buffer_, cause);
    operation.records_in = stretch_->records_out;
    operation.bytes_in = cause == SpillCause::oversized_record ? stretch_->bytes_out : trigger_.used_bytes();
    spilled_records_ += stretch_->records_out;
    spilled_bytes_ += stretch_->bytes_out;
  }

  void spill_and_go_on(SpillCause cause) {
    spill(cause);
    trigger_.spilled(cause, spilled_bytes_ / spilled_records_);
    stretch_ = &task_.log.begin(OperationKind::map);
  }

  MapOutput finish() {
    if (trigger_.held_records() > 0) spill(SpillCause::end_of_input);
    MapOutput result{spills_.merge(), spills_.take_heavy_keys()};
    TaskOutput output = task_.code->finish();
    task_.files = std::move(output.files);
    if (settings_.reduces == 0) {
      stretch_->records_out = output.records;
      stretch_->bytes_out = output.bytes;
    }
    return result;
  }

  TaskContext& task_;
  const JobSettings& settings_;
  Operation* stretch_;
  std::span<const InputRecord> inputs_;
  std::size_t inputs_counted_ = 0;
  std::int64_t bytes_used_ = 0;

  SpillTrigger trigger_;
  SortBuffer buffer_;
  SpillFiles spills_;
  std::array<std::uint32_t, PairBatch::capacity> hashes_{};
  std::int64_t spilled_records_ = 0;
  std::int64_t spilled_bytes_ = 0;
  PairBatch pairs_;
};

}  // namespace

MapOutput run_map_task(TaskContext& task) { return MapTask(task).run(); }

}  // namespace mrlab
