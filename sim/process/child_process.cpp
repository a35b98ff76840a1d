#include "process/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include "base/text.h"
#include "mapreduce/job_code.h"
#include "process/spawn.h"

namespace mrlab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t chunk_size = 64 << 10;
constexpr std::size_t longest_log = 8 << 10;
constexpr int poll_ms = 50;

}  // namespace

ChildProcess::ChildProcess(Request request) : request_(std::move(request)), last_progress_(Clock::now()) {
  std::array<int, 4> theirs{};
  for (int stream = 0; stream < 4; ++stream) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("make a pipe for", request_.command.front());
    const bool is_read_here = stream == 1 || stream == 2;
    pipes_[stream] = ends[is_read_here ? 0 : 1];
    theirs[stream] = ends[is_read_here ? 1 : 0];
    ::fcntl(pipes_[stream], F_SETFL, O_NONBLOCK);
  }
  id_ = spawn(request_.command, request_.environment, request_.folder, {theirs[0], theirs[1], theirs[2]},
              theirs[3]);
  for (const int end : theirs) ::close(end);
  if (id_ > 0) return;
  for (int stream = 0; stream < 4; ++stream) close_stream(stream);
  throw std::runtime_error(fmt::format("Cannot run program \"{}\": error={}, {}", request_.command.front(),
                                       -id_, std::generic_category().message(-id_)));
}

ChildProcess::~ChildProcess() {
  // The program is reaped last, so that its id still names its group.
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
  for (int stream = 0; stream < 4; ++stream) close_stream(stream);
}

void ChildProcess::close_stream(int stream) {
  if (pipes_[stream] >= 0) ::close(std::exchange(pipes_[stream], -1));
}

bool ChildProcess::has_exited() const {
  siginfo_t status{};
  return ::waitid(P_PID, id_, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0;
}

bool ChildProcess::receive(int stream, const Receiver& receiver) {
  if (pipes_[stream] < 0) return false;
  received_.resize(chunk_size);
  const ssize_t count = ::read(pipes_[stream], received_.data(), received_.size());
  if (count == 0) close_stream(stream);
  if (count <= 0) return false;
  bytes_received_ += count;
  if (bytes_received_ > request_.output_limit) {
    throw HopelessTask(fmt::format("it printed over {}, which is the limit (mrlab.task.output.limit)",
                                   byte_size(request_.output_limit)));
  }
  receiver(std::string_view(received_).substr(0, count));
  last_progress_ = Clock::now();
  return true;
}

void ChildProcess::send(std::string_view& unsent) {
  const ssize_t count = write_quietly(pipes_[0], unsent);
  if (count < 0 && errno == EPIPE) close_stream(0);
  if (count <= 0) return;
  unsent.remove_prefix(count);
  last_progress_ = Clock::now();
}

// Moves what can be moved, waiting briefly if nothing can.
void ChildProcess::exchange(std::string_view& unsent) {
  request_.monitor->throw_if_cancelled();
  std::array<pollfd, 3> streams = {
      {{unsent.empty() ? -1 : pipes_[0], POLLOUT, 0}, {pipes_[1], POLLIN, 0}, {pipes_[2], POLLIN, 0}}};
  const bool has_closed_output = pipes_[1] < 0 && pipes_[2] < 0;
  ::poll(streams.data(), streams.size(), has_closed_output ? 1 : poll_ms);
  if (streams[0].revents != 0) send(unsent);
  if (streams[1].revents != 0) receive(1, request_.on_output);
  if (streams[2].revents != 0) receive(2, request_.on_error);

  if (has_exited()) {
    // What it left running must not keep the pipes open.
    ::kill(-id_, SIGKILL);
    while (receive(1, request_.on_output) || receive(2, request_.on_error))
      request_.monitor->throw_if_cancelled();
    close_stream(0);
    has_ended_ = true;
  } else if (Clock::now() - last_progress_ > std::chrono::seconds(request_.hang_seconds)) {
    throw HopelessTask(fmt::format("it neither read nor printed anything for {} (mrlab.task.hang.seconds)",
                                   counted(request_.hang_seconds, "second")));
  }
}

void ChildProcess::write(std::string_view bytes) {
  bytes_offered_ += std::ssize(bytes);
  pending_ += bytes;
  if (pending_.size() >= chunk_size) wait_until([] { return true; });
}

void ChildProcess::wait_until(const std::function<bool()>& holds) {
  last_progress_ = Clock::now();
  std::string_view unsent = pending_;
  while (!unsent.empty() && pipes_[0] >= 0) exchange(unsent);
  has_dropped_input_ |= !std::exchange(unsent, {}).empty();
  pending_.clear();
  while (!has_ended_ && !holds()) exchange(unsent);
}

int ChildProcess::finish() {
  wait_until([] { return true; });
  close_stream(0);
  wait_until([] { return false; });
  siginfo_t status{};
  ::waitid(P_PID, id_, &status, WEXITED | WNOWAIT);
  return status.si_code == CLD_EXITED ? status.si_status : 128 + status.si_status;
}

void append_to_log(std::string& log, std::string_view text) {
  log += text.substr(text.size() - std::min(text.size(), longest_log));
  if (log.size() > longest_log) log.erase(0, log.size() - longest_log);
}

}  // namespace mrlab
