#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "java/protocol.h"

namespace mrlab::java {

// Both ends of a pipe, closed on exec and when this goes.
class Pipe {
 public:
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  int reading_end() const { return ends_[0]; }
  int writing_end() const { return ends_[1]; }
  // Closes the other end, which a child now has, and keeps this one from blocking.
  void keep_only(int end);

 private:
  std::array<int, 2> ends_{};
};

// Messages to and from a JVM. Use it on one thread at a time.
class Lane {
 public:
  // Is called several times a second during a wait, with the seconds since a byte last moved. It may throw.
  using Watch = std::function<void(double idle_seconds)>;

  explicit Lane(Watch watch) : watch_(std::move(watch)) {}

  // The JVM's ends. Call started() once it has them.
  std::array<int, 2> their_ends() const { return {out_.reading_end(), in_.writing_end()}; }
  void started();
  int incoming_descriptor() const { return in_.reading_end(); }

  // Hands `take` the messages that come meanwhile, so that neither side can block the other. Does nothing
  // once the JVM has ended.
  void send(std::string_view bytes, const std::function<void(Message)>& take = {});
  // A message is valid until the lane's next use. None once the JVM has ended.
  std::optional<Message> receive();
  // Does not wait.
  std::optional<Message> try_receive();
  bool has_ended() const { return has_ended_; }

 private:
  bool read_some();
  void wait(bool wants_to_write, bool wants_to_read, double& idle_seconds);

  Watch watch_;
  Pipe in_;
  Pipe out_;
  Inbox inbox_;
  std::string buffer_;
  bool has_ended_ = false;
};

}  // namespace mrlab::java
