#include "java/java_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "java/group_exchange.h"
#include "process/child_process.h"

namespace mrlab::java {
namespace {

// Null for a class that only Java knows.
const WritableType* type_named(std::string_view java_class) {
  constexpr std::string_view package = "org.apache.hadoop.io.";
  if (!java_class.starts_with(package)) return nullptr;
  const auto* const found =
      std::ranges::find(writable_types, java_class.substr(package.size()), &WritableType::name);
  return found == writable_types.end() ? nullptr : *found;
}

void append_as_is(Bytes text, ByteBuffer& out) { out.append(text); }

// Hands the engine a map's records and pairs, message by message.
class MapFeeder {
 public:
  MapFeeder(const JavaJob& job, MapSink& sink) : job_(job), sink_(sink) {}

  void add(const Entry& entry) {
    if (entry.tag >= 0) {
      const auto source =
          records_.empty() ? PairBatch::whole_task : static_cast<std::uint32_t>(records_.size() - 1);
      pairs_.push_back({entry.key, entry.value, static_cast<std::uint32_t>(entry.tag), source});
    } else if (entry.tag == Entry::call) {
      records_.push_back({entry.value, entry.number(0), entry.number(1), entry.number(2), entry.key, file_});
    } else if (entry.tag == Entry::file) {
      const auto found = job_.input_files.find(entry.key);
      if (found != job_.input_files.end()) file_ = found->second;
    } else {
      flush();
      sink_.map_for_task([](PairBatch& /*out*/) {});
    }
  }

  // Must come before the message goes.
  void flush() {
    if (!records_.empty()) {
      // The next message may have more of its pairs, while this one may still have those of the record
      // before.
      InputRecord& last = records_.back();
      const std::string& held = held_[held_count_++ % 2].assign(last.key).append(last.text);
      last.key = std::string_view(held).substr(0, last.key.size());
      last.text = std::string_view(held).substr(last.key.size());
    }
    sink_.map(records_, [this](PairBatch& out) {
      for (const Emitted& pair : pairs_) {
        out.set_source(pair.source);
        out.set_partition(pair.partition);
        out.add(pair.key, pair.value);
      }
    });
    records_.clear();
    pairs_.clear();
  }

 private:
  struct Emitted {
    Bytes key;
    Bytes value;
    std::uint32_t partition;
    std::uint32_t source;
  };

  const JavaJob& job_;
  MapSink& sink_;
  std::vector<InputRecord> records_;
  std::vector<Emitted> pairs_;
  std::array<std::string, 2> held_;
  std::size_t held_count_ = 0;
  FileId file_ = -1;
};

class JavaAttempt : public AttemptCode {
 public:
  JavaAttempt(JavaJob& job, TaskJvms& jvms, TaskEnvironment& task)
      : job_(job),
        task_(task),
        member_(jvms.take(task_options(job.settings, task.is_map, job.is_large), job.is_large)),
        jvm_(member_->jvm),
        service_(jvm_) {}
  JavaAttempt(const JavaAttempt&) = delete;
  JavaAttempt& operator=(const JavaAttempt&) = delete;
  ~JavaAttempt() override {
    append_to_log(task_.log, jvm_.take_printed());
    task_.remarks = jvm_.take_remarks();
    // Several threads make them.
    std::ranges::sort(task_.remarks, {}, &Remark::kind);
  }

  void start() {
    jvm_.set_patience({job_.limits.hang_seconds, job_.limits.task_output_limit});
    if (std::exchange(member_->job_number, job_.number) != job_.number)
      jvm_.main_lane().send(Writer(Kind::job).number(job_.run).settings(job_.settings).finish());
    const JavaJob::StagedSplit split = task_.is_map ? job_.splits[task_.number] : JavaJob::StagedSplit();
    Writer request(Kind::attempt);
    request.number(static_cast<int>(task_.is_map))
        .number(task_.number)
        .number(task_.attempt)
        .number(split.offset);
    request.number(static_cast<int>(split.has_offsets))
        .number(static_cast<int>(split.spans_files))
        .number(split.size);
    jvm_.main_lane().send(request.finish());

    Reader types = jvm_.expect(jvm_.main_lane(), {Kind::types}).body;
    keys_.type = type_named(types.text());
    value_type_ = type_named(types.text());
    if (types.number() == 0 || keys_.type == nullptr)
      keys_.ranker = std::bind_front(&KeyService::rank, &service_);
    keys_.has_given_partitions = true;
    keys_.given_partitions_are_hashed = types.number() != 0 && keys_.type != nullptr;
  }

  const KeyRules& keys() const override { return keys_; }
  PairTexts output_texts() override { return {append_as_is, append_as_is}; }
  PairTexts map_output_texts() override {
    if (task_.reduces == 0) return output_texts();
    const auto texts_of = [this](const WritableType* type, bool is_key) -> PairTexts::Append {
      if (type != nullptr) return type->append_text;
      return std::bind_front(&KeyService::append_text, &service_, is_key);
    };
    return {texts_of(keys_.type, true), texts_of(value_type_, false)};
  }

  void map(MapSink& sink) override {
    MapFeeder feeder(job_, sink);
    for (bool is_describing = true;;) {
      Message message = jvm_.expect(jvm_.main_lane(), {Kind::events, Kind::input_ended});
      if (message.kind == Kind::input_ended) {
        sink.end_input(input_bytes_ = message.body.number());
        return;
      }
      count_output(message.body.rest().size());
      const KeyService::Expecting expecting(service_, message.body.rest());
      for (std::string_view rest = message.body.rest(); !rest.empty();) {
        const Entry entry = Entry::take(rest);
        if (entry.tag >= 0 && task_.reduces > 0) check_pair(entry);
        feeder.add(entry);
      }
      feeder.flush();
      if (!sink.is_watching() && std::exchange(is_describing, false)) service_.stop_describing();
    }
  }

  GroupTotals combine(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    const auto check = [this](const Entry& pair) {
      check_pair(pair);
      count_output(Entry::header_size + pair.key.size() + pair.value.size());
    };
    return exchange_groups({jvm_, jvm_.combiner_lane(), service_, false, check}, records, observer, out);
  }

  GroupTotals reduce(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    return exchange_groups({jvm_, jvm_.main_lane(), service_, true, [](const Entry& /*pair*/) {}}, records,
                           observer, out);
  }

  void write(const PairBatch& /*pairs*/) override {}

  // Its files have their places only once the job is committed.
  TaskOutput finish() override {
    jvm_.main_lane().send(Writer(Kind::go_on).finish());
    Reader report = jvm_.expect(jvm_.main_lane(), {Kind::finished}).body;
    TaskOutput output{{}, report.number()};
    const std::int64_t format_read = report.number();
    const std::int64_t format_written = report.number();
    const std::int64_t hdfs_read = report.number();
    output.bytes = report.number();
    const std::int64_t counted_output = task_.is_map && task_.reduces > 0 ? 0 : output.bytes;
    correct("lib.input.FileInputFormatCounter", "BYTES_READ", format_read - input_bytes_);
    correct("lib.output.FileOutputFormatCounter", "BYTES_WRITTEN", format_written - counted_output);
    correct("FileSystemCounter", "HDFS_BYTES_READ",
            hdfs_read - input_bytes_ - (task_.is_map ? job_.splits[task_.number].size : 0));
    correct("FileSystemCounter", "HDFS_BYTES_WRITTEN", output.bytes - counted_output);
    while (!report.is_at_end()) {
      std::pair<std::string, std::string> name{report.text(), report.text()};
      task_.counts[std::move(name)] = report.number();
    }
    job_.written[task_.is_map ? task_.number : task_.maps + task_.number] = jvm_.files().take_written();
    member_->is_reusable = true;
    return output;
  }

 private:
  // The engine reads keys and values of the types that it knows without looking at their ends.
  void check_pair(const Entry& pair) const {
    const bool is_sound = pair.tag < task_.reduces &&
                          (keys_.type == nullptr || keys_.type->is_well_formed(pair.key)) &&
                          (value_type_ == nullptr || value_type_->is_well_formed(pair.value));
    if (!is_sound) fail_broken();
  }

  void count_output(std::size_t bytes) {
    // The protocol adds to the bytes of each pair.
    output_bytes_ += static_cast<std::int64_t>(bytes);
    if (output_bytes_ / 4 > job_.limits.task_output_limit) {
      throw HopelessTask(
          fmt::format("it emits without end, or far over {}, which is the limit (mrlab.task.output.limit)",
                      byte_size(job_.limits.task_output_limit)));
    }
  }

  // The formats count only some of a task's HDFS traffic.
  void correct(const std::string& group, const std::string& counter, std::int64_t amount) {
    if (amount != 0) task_.counts[{"org.apache.hadoop.mapreduce." + group, counter}] = amount;
  }

  JavaJob& job_;
  TaskEnvironment& task_;
  TaskJvms::Lease member_;
  Jvm& jvm_;
  KeyService service_;
  KeyRules keys_;
  const WritableType* value_type_ = nullptr;
  std::int64_t input_bytes_ = 0;
  std::int64_t output_bytes_ = 0;
};

}  // namespace

StartAttempt attempts_of(JavaJob& job, TaskJvms& jvms) {
  return [&job, &jvms](TaskEnvironment& task) {
    auto attempt = std::make_unique<JavaAttempt>(job, jvms, task);
    attempt->start();
    return attempt;
  };
}

}  // namespace mrlab::java
