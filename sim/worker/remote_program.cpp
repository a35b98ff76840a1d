#include "worker/remote_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "mapreduce/group_reader.h"
#include "process/child_process.h"
#include "worker/compile.h"
#include "worker/protocol.h"

namespace mrlab::worker {
namespace {

constexpr std::size_t message_size = 64 << 10;

// What the workers have said of each key, so that sorting and partitioning need no call to them.
class KeyBook {
 public:
  struct Entry {
    std::string sort_key;
    std::string group_key;
    int partition;
  };

  void add(Reader& message) {
    std::string key(message.text());
    Entry entry{std::string(message.text()), std::string(message.text()), static_cast<int>(message.number())};
    const std::scoped_lock lock(mutex_);
    entries_.emplace(std::move(key), std::move(entry));
  }
  const Entry& at(Bytes key) const {
    const std::shared_lock lock(mutex_);
    const auto found = entries_.find(std::string(key));
    if (found == entries_.end()) fail_broken();
    return found->second;
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
};

// All that starting a worker takes.
struct Origin {
  Path library;
  ProgramState state;
  JobSettings settings;
  std::shared_ptr<const SideFiles> files;
  std::shared_ptr<KeyBook> keys = std::make_shared<KeyBook>();
};

// The engine reads keys and values without looking at their ends.
Bytes checked(const WritableType* type, Bytes bytes) {
  if (!type->is_well_formed(bytes)) fail_broken();
  return bytes;
}

// One worker process, serving one request.
class Worker {
 public:
  Worker(const Origin& origin, Role role, TaskEnvironment& task, JobCode::Types types)
      : origin_(origin),
        task_(task),
        types_(types),
        folder_(*origin.files),
        process_({{worker_executable(), origin.library},
                  folder_.path(),
                  {},
                  origin.settings.hang_seconds,
                  // The protocol adds to the bytes of each pair.
                  origin.settings.task_output_limit * 4,
                  task.monitor,
                  [this](std::string_view bytes) { receive(bytes); },
                  [&task](std::string_view bytes) { append_to_log(task.log, bytes); }}) {
    Writer request(Kind::request);
    request.number(static_cast<int>(role))
        .settings(origin.state.settings)
        .number(std::ssize(origin.state.finished_jobs));
    for (const UserCounts& counts : origin.state.finished_jobs) request.counts(counts);
    request.settings(*task.settings)
        .number(static_cast<int>(task.is_map))
        .number(task.number)
        .number(task.attempt)
        .number(task.maps);
    request.number(task.reduces).text(task.input_path).number(task.input_offset).number(task.input_length);
    process_.write(request.finish());
  }

  void map(std::span<const InputRecord> records, PairBatch& out) {
    out_ = &out;
    sources_ = std::ssize(records);
    Writer lines(Kind::lines);
    for (const InputRecord& record : records) lines.number(record.offset).text(record.text);
    has_mapped_ = false;
    process_.write(lines.finish());
    process_.wait_until([this] { return has_mapped_; });
    if (!has_mapped_) finish(out);
    sources_ = 0;
  }

  void reduce(GroupReader& groups, PairBatch& out) {
    out_ = &out;
    Writer records(Kind::records);
    while (groups.next_group()) {
      sources_ = groups.groups();
      while (groups.next_value()) {
        records.text(groups.key_of_value())
            .text(groups.value())
            .number(1 + std::int64_t{groups.take_repeats()});
        if (records.size() >= message_size)
          process_.write(std::exchange(records, Writer(Kind::records)).finish());
      }
    }
    process_.write(records.finish());
    finish(out);
  }

  // Throws unless the worker has done its work and said so.
  void finish(PairBatch& out) {
    out_ = &out;
    const int status = process_.finish();
    if (status > 128)
      throw std::runtime_error(fmt::format("the job's code crashed: {}", ::strsignal(status - 128)));
    if (status != 0 || !has_finished_)
      throw std::runtime_error(fmt::format("the job's code called exit({})", status));
  }

  const std::string& description() const { return description_; }

 private:
  void receive(std::string_view bytes) {
    inbox_.add(bytes);
    while (auto next = inbox_.next<Kind>()) {
      auto& [kind, message] = *next;
      if (kind == Kind::failed) throw std::runtime_error(std::string(message.text()));
      if (kind == Kind::failed_at && out_ != nullptr)
        out_->set_source(static_cast<std::uint32_t>(message.number()));
      if (kind == Kind::remark) task_.remarks.push_back({std::string(message.text()), message.texts()});
      if (kind == Kind::job) description_ = message.text();
      if (kind == Kind::key) origin_.keys->add(message);
      if (kind == Kind::pairs) take_pairs(message);
      if (kind == Kind::mapped) has_mapped_ = true;
      if (kind != Kind::finished) continue;
      for (const auto& [name, amount] : message.counts()) task_.counts[name] += amount;
      has_finished_ = true;
    }
  }

  void take_pairs(Reader& message) {
    if (types_.key == nullptr || out_ == nullptr) fail_broken();
    while (!message.is_at_end()) {
      const std::int64_t source = message.number();
      if (source != PairBatch::whole_task && (source < 0 || source >= sources_)) fail_broken();
      out_->set_source(static_cast<std::uint32_t>(source));
      const Bytes key = checked(types_.key, message.text());
      out_->add(key, checked(types_.value, message.text()));
    }
  }

  const Origin& origin_;
  TaskEnvironment& task_;
  JobCode::Types types_;
  SideFiles::Folder folder_;
  Inbox inbox_;
  PairBatch* out_ = nullptr;
  std::int64_t sources_ = 0;
  bool has_mapped_ = false;
  bool has_finished_ = false;
  std::string description_;
  ChildProcess process_;
};

class RemoteMapFunction : public MapFunction {
 public:
  RemoteMapFunction(const Origin& origin, TaskEnvironment& task, JobCode::Types types)
      : worker_(origin, Role::map, task, types) {}
  void map(std::span<const InputRecord> records, PairBatch& out) override { worker_.map(records, out); }
  void finish(PairBatch& out) override { worker_.finish(out); }

 private:
  Worker worker_;
};

const WritableType* read_type(Reader& message) {
  const std::string_view name = message.text();
  const auto* const found = std::ranges::find(writable_types, name, &WritableType::name);
  if (found == writable_types.end()) fail_broken();
  return *found;
}

class RemoteCode : public JobCode {
 public:
  RemoteCode(Origin origin, Reader& description)
      : origin_(std::move(origin)),
        map_output_{read_type(description), read_type(description)},
        output_{read_type(description), read_type(description)},
        has_combiner_(description.number() != 0) {}

  Types map_output_types() const override { return map_output_; }
  Types output_types() const override { return output_; }
  bool has_combiner() const override { return has_combiner_; }

  std::unique_ptr<MapFunction> start_map(TaskEnvironment& task) const override {
    return std::make_unique<RemoteMapFunction>(origin_, task, map_output_);
  }
  void combine(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const override {
    Worker(origin_, Role::combine, task, map_output_).reduce(groups, out);
  }
  void reduce(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const override {
    Worker(origin_, Role::reduce, task, output_).reduce(groups, out);
  }

 private:
  Origin origin_;
  Types map_output_;
  Types output_;
  bool has_combiner_;
};

Job read_job(Origin origin, Reader description) {
  const std::shared_ptr<const KeyBook> book = origin.keys;
  Job job{std::make_shared<RemoteCode>(std::move(origin), description), {}};
  job.keys.type = job.code->map_output_types().key;
  if (description.number() != 0) job.keys.sort_key = [book](Bytes key) { return book->at(key).sort_key; };
  if (description.number() != 0) job.keys.group_key = [book](Bytes key) { return book->at(key).group_key; };
  if (description.number() != 0)
    job.keys.partitioner = [book](Bytes key, int /*reduces*/) { return book->at(key).partition; };
  job.name = description.text();
  job.output = description.text();
  job.settings = description.settings();
  for (std::string& name : job.classes) name = description.text();
  while (!description.is_at_end()) job.inputs.emplace_back(description.text());
  return job;
}

}  // namespace

std::optional<Job> next_remote_job(const Path& library, const ProgramState& state,
                                   const JobSettings& settings, const std::shared_ptr<const SideFiles>& files,
                                   const Monitor& monitor) {
  const Origin origin{library, state, settings, files};
  TaskEnvironment task;
  task.settings = &state.settings;
  task.monitor = &monitor;
  Worker worker(origin, Role::describe, task, {});
  PairBatch none([](const PairBatch&) {});
  worker.finish(none);
  if (worker.description().empty()) return std::nullopt;
  return read_job(origin, Reader(worker.description()));
}

}  // namespace mrlab::worker
