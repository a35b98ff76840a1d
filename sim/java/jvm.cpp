#include "java/jvm.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "process/spawn.h"

namespace mrlab::java {
namespace {

constexpr std::size_t most_printed_kept = 1 << 20;

}  // namespace

Jvm::Jvm(const Site& site, const Request& request)
    : monitor_(site.monitor),
      lanes_{Lane([](double /*idle_seconds*/) {}), Lane(std::bind_front(&Jvm::watch, this)),
             Lane(std::bind_front(&Jvm::watch, this)), Lane(std::bind_front(&Jvm::watch, this))},
      files_(site.files) {
  const Pipe no_input;
  std::vector<int> streams = {no_input.reading_end(), printed_pipe_.writing_end(),
                              printed_pipe_.writing_end()};
  if (request.shares_terminal) streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  for (const Lane& lane : lanes_) std::ranges::copy(lane.their_ends(), std::back_inserter(streams));
  const std::vector<std::string> command =
      site.java.command(request.options, request.main_class, site.settings_folder);
  // The locale decides how Java reads file names, and how it formats numbers.
  id_ = spawn(command, {{"LC_ALL", "C.UTF-8"}, {"HADOOP_USER_NAME", site.user}}, request.folder, streams,
              lifeline_.reading_end());
  if (id_ < 0) fail("cannot start {}: {}", command.front(), std::generic_category().message(-id_));
  for (Lane& lane : lanes_) lane.started();
  printed_pipe_.keep_only(printed_pipe_.reading_end());
  lifeline_.keep_only(lifeline_.writing_end());
  server_ = std::jthread(&Jvm::serve, this);
}

Jvm::~Jvm() {
  // The process is reaped last, so that its id still names its group.
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  if (server_.joinable()) server_.join();
  ::waitpid(id_, nullptr, 0);
}

std::string Jvm::place() {
  const std::scoped_lock lock(mutex_);
  return place_.empty() ? "" : " at " + place_;
}

void Jvm::watch(double idle_seconds) {
  monitor_.throw_if_cancelled();
  if (has_progressed_.exchange(false) || idle_seconds < idle_at_progress_) idle_at_progress_ = idle_seconds;
  if (patience_.hang_seconds > 0 && idle_seconds - idle_at_progress_ > patience_.hang_seconds) {
    throw HopelessTask(
        fmt::format("it made no progress for {} (mrlab.task.hang.seconds), and may be in an endless loop{}",
                    counted(patience_.hang_seconds, "second"), place()));
  }
  if (patience_.printed_bytes > 0 && printed_bytes_ > patience_.printed_bytes) {
    throw HopelessTask(fmt::format("it printed over {}, which is the limit (mrlab.task.output.limit)",
                                   byte_size(patience_.printed_bytes)));
  }
}

// False at the pipe's end.
bool Jvm::read_printed() {
  const std::scoped_lock lock(mutex_);
  std::array<char, 64 << 10> buffer;  // NOLINT(*-member-init)
  const ssize_t count = ::read(printed_pipe_.reading_end(), buffer.data(), buffer.size());
  if (count <= 0) return count != 0;
  printed_bytes_ += count;
  printed_.append(buffer.data(), count);
  if (printed_.size() > 2 * most_printed_kept) printed_.erase(0, printed_.size() - most_printed_kept);
  return true;
}

std::string Jvm::take_printed() {
  // One read empties the pipe.
  read_printed();
  const std::scoped_lock lock(mutex_);
  printed_bytes_ = 0;
  return std::exchange(printed_, {});
}

std::vector<Remark> Jvm::take_remarks() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(remarks_, {});
}

void Jvm::answer(Message message) {
  if (message.kind == Kind::remark) {
    const std::scoped_lock lock(mutex_);
    remarks_.push_back({std::string(message.body.text()), message.body.texts()});
    lanes_[0].send(Writer(Kind::answer).finish());
    return;
  }
  if (message.kind != Kind::pulse) {
    has_progressed_ = true;
    if (std::optional<Writer> reply = files_.serve(message)) lanes_[0].send(reply->finish());
    return;
  }
  if (message.body.number() != 0) has_progressed_ = true;
  const std::scoped_lock lock(mutex_);
  place_ = message.body.text();
}

void Jvm::serve() {
  std::array<pollfd, 2> sources = {
      {{lanes_[0].incoming_descriptor(), POLLIN, 0}, {printed_pipe_.reading_end(), POLLIN, 0}}};
  try {
    while (!lanes_[0].has_ended()) {
      ::poll(sources.data(), sources.size(), -1);
      if (sources[1].revents != 0 && !read_printed()) sources[1].fd = -1;
      while (const std::optional<Message> message = lanes_[0].try_receive()) answer(*message);
    }
  } catch (const std::exception&) {
    // It sent a broken message. Whoever waits for it learns of its end.
    ::kill(id_, SIGKILL);
  }
}

int Jvm::wait() {
  siginfo_t status{};
  ::waitid(P_PID, id_, &status, WEXITED | WNOWAIT);
  ::kill(-id_, SIGKILL);
  if (server_.joinable()) server_.join();
  return status.si_code == CLD_EXITED ? status.si_status : 128 + status.si_status;
}

void Jvm::check_kind(Message message, std::initializer_list<Kind> kinds) {
  if (message.kind == Kind::failed) throw std::runtime_error(std::string(message.body.text()));
  if (std::ranges::count(kinds, message.kind) == 0) fail_broken();
}

Message Jvm::expect(Lane& lane, std::initializer_list<Kind> kinds) {
  monitor_.throw_if_cancelled();
  if (const std::optional<Message> message = lane.receive()) {
    check_kind(*message, kinds);
    return *message;
  }
  const int status = wait();
  const std::string where = place();
  throw std::runtime_error(
      where.empty()
          ? fmt::format("the task's JVM ended with status {} before the task did", status)
          : fmt::format("the task ended its JVM with status {}, by System.exit(){}", status, where));
}

}  // namespace mrlab::java
