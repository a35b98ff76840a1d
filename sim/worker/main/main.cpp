// mrlab-worker LIBRARY: serves one request of worker/protocol.h with a learner's compiled program.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <unordered_set>

#include "runtime/job.h"
#include "worker/protocol.h"

namespace mrlab::worker {
namespace {

// The protocol's streams, moved out of the way of whatever the program reads or prints.
class Channel {
 public:
  Channel()
      : in_(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 10)), out_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 10)) {
    ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
  }

  // Valid until the next call. None at the end.
  std::optional<Reader> receive() {
    while (true) {
      if (const auto message = inbox_.next<Kind>()) return message->second;
      const ssize_t count = ::read(in_, buffer_.data(), buffer_.size());
      if (count <= 0) return std::nullopt;
      inbox_.add({buffer_.data(), static_cast<std::size_t>(count)});
    }
  }

  void send(Writer& message) const {
    for (std::string_view rest = message.finish(); !rest.empty();) {
      const ssize_t count = ::write(out_, rest.data(), rest.size());
      if (count < 0) ::_exit(1);
      rest.remove_prefix(count);
    }
  }

 private:
  int in_;
  int out_;
  Inbox inbox_;
  std::string buffer_ = std::string(64 << 10, '\0');
};

class ReceivedRecords : public RecordStream {
 public:
  explicit ReceivedRecords(Channel& channel) : channel_(channel) {}

  bool next(Record& record) override {
    while (message_ && message_->is_at_end()) message_ = channel_.receive();
    if (!message_) return false;
    record = {message_->text(), message_->text(), static_cast<std::uint32_t>(message_->number())};
    return true;
  }

 private:
  Channel& channel_;
  std::optional<Reader> message_ = Reader("");
};

std::string describe(const Job& job) {
  Writer description(Kind::job);
  for (const JobCode::Types types : {job.code->map_output_types(), job.code->output_types()})
    description.text(types.key->name).text(types.value->name);
  for (const bool has :
       {job.code->has_combiner(), !!job.keys.sort_key, !!job.keys.group_key, !!job.keys.partitioner})
    description.number(has ? 1 : 0);
  description.text(job.name).text(job.output).settings(job.settings);
  for (const std::string& name : job.classes) description.text(name);
  for (const std::string& input : job.inputs) description.text(input);
  return std::string(description.finish().substr(Writer::header_size));
}

class Task {
 public:
  Task(Channel& channel, const Job& job, Role role, TaskEnvironment& environment)
      : channel_(channel),
        job_(job),
        role_(role),
        environment_(environment),
        explains_keys_(role != Role::reduce && environment.reduces > 0 &&
                       (job.keys.sort_key || job.keys.group_key || job.keys.partitioner)) {}

  void run() {
    if (role_ == Role::map) {
      map();
    } else {
      ReceivedRecords records(channel_);
      GroupReader groups(records, nullptr, job_.keys.grouping(role_ == Role::reduce));
      role_ == Role::reduce ? job_.code->reduce(environment_, groups, out_)
                            : job_.code->combine(environment_, groups, out_);
    }
    out_.flush();
  }

 private:
  void map() {
    const std::unique_ptr<MapFunction> function = job_.code->start_map(environment_);
    while (std::optional<Reader> message = channel_.receive()) {
      std::vector<InputRecord> lines;
      while (!message->is_at_end()) {
        const std::int64_t offset = message->number();
        lines.push_back({message->text(), offset, 0, 0});
      }
      try {
        function->map(lines, out_);
      } catch (const std::exception&) {
        channel_.send(Writer(Kind::failed_at).number(out_.source()));
        throw;
      }
      out_.flush();
      Writer mapped(Kind::mapped);
      channel_.send(mapped);
    }
    function->finish(out_);
  }

  void send_pairs(const PairBatch& batch) {
    const KeyRules& rules = job_.keys;
    Writer pairs(Kind::pairs);
    for (const PairBatch::Entry& entry : batch.entries()) {
      const Bytes key = batch.key(entry);
      pairs.number(entry.source).text(key).text(batch.value(entry));
      if (!explains_keys_ || !explained_.emplace(key).second) continue;
      channel_.send(Writer(Kind::key)
                        .text(key)
                        .text(rules.sort_key ? rules.sort_key(key) : "")
                        .text(rules.group_key ? rules.group_key(key) : "")
                        .number(rules.partition_of(key, environment_.reduces)));
    }
    channel_.send(pairs);
  }

  Channel& channel_;
  const Job& job_;
  Role role_;
  TaskEnvironment& environment_;
  bool explains_keys_;
  std::unordered_set<std::string> explained_;
  PairBatch out_{[this](const PairBatch& batch) { send_pairs(batch); }};
};

void serve(Channel& channel, const char* library) {
  Reader request = channel.receive().value();
  const auto role = static_cast<Role>(request.number());
  ProgramState state{request.settings(), {}};
  state.finished_jobs.resize(request.number());
  for (UserCounts& counts : state.finished_jobs) counts = request.counts();
  const Settings settings = request.settings();
  TaskEnvironment task;
  task.settings = &settings;
  task.is_map = request.number() != 0;
  for (int* field : {&task.number, &task.attempt, &task.maps, &task.reduces})
    *field = static_cast<int>(request.number());
  task.input_path = request.text();
  task.input_offset = request.number();
  task.input_length = request.number();

  void* program = ::dlopen(library, RTLD_NOW);
  if (program == nullptr) throw std::runtime_error(::dlerror());
  const auto* version = static_cast<const char*>(::dlsym(program, "mrlab_job_version"));
  if (version != nullptr && std::string_view(version) != MRLAB_JOB_VERSION)
    throw std::runtime_error(std::string("it was built for mrlab ") + version + "; build it again");
  auto* drive = reinterpret_cast<void (*)(Driver&)>(::dlsym(program, "drive"));
  if (drive == nullptr)
    throw std::runtime_error(
        "the source needs a function `void drive(Driver& driver)`, outside any namespace");
  const std::optional<Job> job = Driver::next_job(drive, state);
  if (role == Role::describe) {
    channel.send(Writer(Kind::job).text(job ? describe(*job) : ""));
  } else if (job) {
    Task(channel, *job, role, task).run();
  } else {
    throw std::runtime_error("drive() ran fewer jobs than before; it must do the same every time");
  }
  for (const Remark& remark : task.remarks)
    channel.send(Writer(Kind::remark).text(remark.kind).texts(remark.facts));
  channel.send(Writer(Kind::finished).counts(task.counts));
}

}  // namespace
}  // namespace mrlab::worker

int main(int argc, char** argv) {
  using namespace mrlab::worker;
  if (argc != 2) {
    std::fputs("mrlab starts this program itself.\n", stderr);
    return 2;
  }
  Channel channel;
  try {
    serve(channel, argv[1]);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    channel.send(mrlab::Writer(Kind::failed).text(error.what()));
    return 1;
  }
  return 0;
}
