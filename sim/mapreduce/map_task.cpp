#include "mapreduce/map_task.h"

#include <array>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "mapreduce/line_reader.h"
#include "mapreduce/part_writer.h"
#include "mapreduce/spill_trigger.h"

namespace mrlab {
namespace {

// Feeds a split to map(), and its pairs to the sort buffer or, without reducers, to the part file.
// The log alternates between a stretch of mapping and the spill of what that stretch emitted.
class MapTask {
 public:
  explicit MapTask(TaskContext& task)
      : task_(task),
        settings_(task.job.settings),
        stretch_(&task.log.begin(OperationKind::map)),
        trigger_(settings_.sort_buffer_size, settings_.spill_threshold()),
        buffer_(task.job.keys, settings_.reduces),
        spills_(task),
        part_(task.job.spool, task.job.code.map_output_types(), settings_) {}

  MapOutput run(const Hdfs& hdfs, const Split& split) {
    const HdfsFile& file = hdfs.layout().files[split.file];
    LineReader reader(*hdfs.contents()[split.file], file, split, settings_.read_buffer_size);
    const std::unique_ptr<MapFunction> function = task_.job.code.start_map(task_.environment);
    PairBatch pairs(
        [this](const PairBatch& batch) { settings_.reduces > 0 ? collect(batch) : write(batch); });

    for (inputs_ = reader.next_batch(); !inputs_.empty(); inputs_ = reader.next_batch()) {
      const std::int64_t used_before = bytes_used_;
      inputs_counted_ = 0;
      function->map(inputs_, pairs);
      pairs.flush();
      count_inputs(inputs_.size());
      task_.job.monitor.advance(bytes_used_ - used_before);
    }
    stretch_->bytes_in += reader.bytes_read() - bytes_used_;
    check_blocks_read(file, reader.bytes_read());
    task_.lineage.whole_task_map_call(task_.log.last_operation(), position());
    pairs.set_source(PairBatch::whole_task);
    function->finish(pairs);
    pairs.flush();
    return finish();
  }

 private:
  void check_blocks_read(const HdfsFile& file, std::int64_t bytes) {
    const std::int64_t blocks = divide_up(bytes, file.block_size);
    if (task_.job.blocks_read.fetch_add(blocks) + blocks > limits::blocks) {
      fail(
          "{} are so much longer than blocks of {} that the maps would read over {} blocks, which is the "
          "limit; raise dfs.blocksize",
          codec_of(file.path) == Codec::bzip2 ? "bzip2's own blocks" : "lines",
          byte_size(settings_.block_size), with_commas(limits::blocks));
    }
  }

  std::int64_t position() const { return stretch_->records_in + stretch_->records_out; }

  // Adds the current inputs before index `end` to the stretch.
  void count_inputs(std::size_t end) {
    if (end <= inputs_counted_) return;
    stretch_->line_bytes +=
        inputs_[end - 1].offset + inputs_[end - 1].length - inputs_[inputs_counted_].offset;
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
    return task_.lineage.map_pair(task_.log.last_operation(), position(), batch.key(entry),
                                  batch.value(entry), settings_.reduces);
  }

  void write(const PairBatch& batch) {
    for (const PairBatch::Entry& entry : batch.entries()) {
      if (task_.lineage.watches_map()) watch_pair(batch, entry);
      part_.write(batch.key(entry), batch.value(entry));
      ++stretch_->records_out;
    }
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
      buffer_.add(batch.key(entry), hashes_[i], batch.value(entry));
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
    if (settings_.reduces == 0) {
      ContentPtr part_file = part_.finish();
      stretch_->bytes_out = part_file->size();
      return {{}, {}, std::move(part_file)};
    }
    if (trigger_.held_records() > 0) spill(SpillCause::end_of_input);
    return {spills_.merge(), spills_.take_heavy_keys(), nullptr};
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
  PartWriter part_;
};

}  // namespace

MapOutput run_map_task(TaskContext& task, const Hdfs& hdfs, const Split& split) {
  return MapTask(task).run(hdfs, split);
}

}  // namespace mrlab
