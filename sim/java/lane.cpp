#include "java/lane.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "base/platform.h"
#include "process/spawn.h"

namespace mrlab::java {
namespace {

constexpr int pipe_size = 256 << 10;
constexpr int poll_ms = 50;

}  // namespace

Pipe::Pipe() {
  if (::pipe2(ends_.data(), O_CLOEXEC) != 0) fail_with_errno("make a pipe for", "java");
}

Pipe::~Pipe() {
  for (const int end : ends_) {
    if (end >= 0) ::close(end);
  }
}

void Pipe::keep_only(int end) {
  ::close(std::exchange(ends_[end == ends_[0] ? 1 : 0], -1));
  ::fcntl(end, F_SETFL, O_NONBLOCK);
}

void Lane::started() {
  in_.keep_only(in_.reading_end());
  out_.keep_only(out_.writing_end());
  for (const int end : {in_.reading_end(), out_.writing_end()}) platform::widen_pipe(end, pipe_size);
}

bool Lane::read_some() {
  buffer_.resize(pipe_size);
  const ssize_t count = ::read(in_.reading_end(), buffer_.data(), buffer_.size());
  has_ended_ |= count == 0;
  if (count > 0) inbox_.add(std::string_view(buffer_).substr(0, count));
  return count > 0;
}

void Lane::wait(bool wants_to_write, bool wants_to_read, double& idle_seconds) {
  std::array<pollfd, 2> ends = {{{wants_to_write ? out_.writing_end() : -1, POLLOUT, 0},
                                 {wants_to_read ? in_.reading_end() : -1, POLLIN, 0}}};
  // Counting the waits, and not the clock, lets a stopped process go on unharmed.
  idle_seconds = ::poll(ends.data(), ends.size(), poll_ms) == 0 ? idle_seconds + poll_ms / 1000.0 : 0;
  watch_(idle_seconds);
}

void Lane::send(std::string_view bytes, const std::function<void(Message)>& take) {
  for (double idle_seconds = 0; !has_ended_; wait(true, static_cast<bool>(take), idle_seconds)) {
    const ssize_t count = write_quietly(out_.writing_end(), bytes);
    if (count < 0 && errno == EPIPE) return;
    if (count > 0) bytes.remove_prefix(count);
    while (take) {
      const std::optional<Message> message = try_receive();
      if (!message) break;
      take(*message);
    }
    if (bytes.empty()) return;
  }
}

std::optional<Message> Lane::try_receive() {
  do {
    if (const auto next = inbox_.next<Kind>()) return Message{next->first, next->second};
  } while (read_some());
  return std::nullopt;
}

std::optional<Message> Lane::receive() {
  for (double idle_seconds = 0;; wait(false, true, idle_seconds)) {
    if (std::optional<Message> message = try_receive(); message || has_ended_) return message;
  }
}

}  // namespace mrlab::java
