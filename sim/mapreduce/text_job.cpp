#include "mapreduce/text_job.h"

#include <atomic>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/line_reader.h"
#include "mapreduce/part_writer.h"

namespace mrlab {
namespace {

class TextAttempt : public AttemptCode {
 public:
  TextAttempt(const TextJob& job, TaskEnvironment& task, std::atomic<std::int64_t>& blocks_read)
      : job_(job), task_(task), blocks_read_(blocks_read) {
    if (task.is_map) {
      task.input_path = file().path;
      task.input_offset = split().offset;
      task.input_length = split().length;
    }
    if (!task.is_map || task.reduces == 0)
      part_.emplace(task.spool, task.is_map ? job.code.map_output_types() : job.code.output_types(),
                    job.settings);
  }

  const KeyRules& keys() const override { return job_.keys; }
  PairTexts map_output_texts() override { return PairTexts::of(job_.code.map_output_types()); }
  PairTexts output_texts() override { return PairTexts::of(job_.code.output_types()); }

  void map(MapSink& sink) override {
    LineReader reader(*job_.hdfs.contents()[split().file], file(), split(), job_.settings.read_buffer_size);
    const std::unique_ptr<MapFunction> function = job_.code.start_map(task_);
    for (auto lines = reader.next_batch(); !lines.empty(); lines = reader.next_batch())
      sink.map(lines, [&](PairBatch& out) { map_lines(*function, lines, out); });
    sink.end_input(reader.bytes_read());
    check_blocks_read(reader.bytes_read());
    sink.map_for_task([&](PairBatch& out) { function->finish(out); });
  }

  GroupTotals combine(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    GroupReader groups(records, observer, job_.keys.grouping(false));
    job_.code.combine(task_, groups, out);
    return {groups.groups(), groups.values(), groups.values_taken()};
  }

  GroupTotals reduce(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    GroupReader groups(records, observer, job_.keys.grouping(true));
    job_.code.reduce(task_, groups, out);
    return {groups.groups(), groups.values(), groups.values_taken()};
  }

  void write(const PairBatch& pairs) override {
    for (const PairBatch::Entry& entry : pairs.entries()) part_->write(pairs.key(entry), pairs.value(entry));
  }

  TaskOutput finish() override {
    if (!part_) return {};
    const ContentPtr content = part_->finish();
    const std::string name =
        part_name(job_.api, {task_.is_map ? TaskKind::map : TaskKind::reduce, task_.number});
    return {{{name + std::string(output_suffix(job_.settings)), content}}, part_->records(), content->size()};
  }

 private:
  const Split& split() const { return job_.splits[task_.number]; }
  const HdfsFile& file() const { return job_.hdfs.layout().files[split().file]; }

  void map_lines(MapFunction& function, std::span<const InputRecord> lines, PairBatch& out) {
    try {
      function.map(lines, out);
    } catch (const std::exception&) {
      if (out.source() < lines.size()) {
        const InputRecord& line = lines[out.source()];
        task_.remarks.push_back(
            {"failed-record", {std::to_string(line.offset), std::string(line.text.substr(0, 1 << 16)), ""}});
      }
      throw;
    }
  }

  void check_blocks_read(std::int64_t bytes) {
    const std::int64_t blocks = divide_up(bytes, file().block_size);
    if (blocks_read_.fetch_add(blocks) + blocks > limits::blocks) {
      fail(
          "{} are so much longer than blocks of {} that the maps would read over {} blocks, which is the "
          "limit; raise dfs.blocksize",
          codec_of(file().path) == Codec::bzip2 ? "bzip2's own blocks" : "lines",
          byte_size(job_.settings.block_size), with_commas(limits::blocks));
    }
  }

  TextJob job_;
  TaskEnvironment& task_;
  std::atomic<std::int64_t>& blocks_read_;  // by all the job's maps
  std::optional<PartWriter> part_;
};

}  // namespace

StartAttempt attempts_of(const TextJob& job) {
  return [job, blocks_read = std::make_shared<std::atomic<std::int64_t>>(0)](TaskEnvironment& task) {
    return std::make_unique<TextAttempt>(job, task, *blocks_read);
  };
}

}  // namespace mrlab
