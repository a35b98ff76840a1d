#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/monitor.h"

namespace mrlab {

// A learner's program on pipes. Its output is taken while its input is written, so neither can block the
// other. One that hangs or floods throws HopelessTask. When this goes, so does the program's whole process
// group.
class ChildProcess {
 public:
  using Receiver = std::function<void(std::string_view)>;
  struct Request {
    std::vector<std::string> command;
    Path folder;
    std::map<std::string, std::string> environment;  // on top of mrlab's own
    int hang_seconds;
    std::int64_t output_limit;
    const Monitor* monitor;
    Receiver on_output;
    Receiver on_error;
  };

  // Throws std::runtime_error if it cannot be run. Use it on one thread only.
  explicit ChildProcess(Request request);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t id() const { return id_; }
  bool has_ended() const { return has_ended_; }

  // Input that the program no longer takes is dropped.
  void write(std::string_view bytes);
  bool has_dropped_input() const { return has_dropped_input_; }
  std::int64_t bytes_offered() const { return bytes_offered_; }
  // Sends what has been written, and waits until `holds` does or the program ends.
  void wait_until(const std::function<bool()>& holds);
  // Ends the input and waits. Returns the exit code, or 128 plus the signal.
  int finish();

 private:
  void exchange(std::string_view& unsent);
  bool receive(int stream, const Receiver& receiver);
  void send(std::string_view& unsent);
  void close_stream(int stream);
  bool has_exited() const;

  Request request_;
  std::array<int, 4> pipes_ = {-1, -1, -1, -1};  // the standard streams, then the lifeline
  pid_t id_ = 0;
  std::string pending_;
  std::string received_;
  std::int64_t bytes_offered_ = 0;
  std::int64_t bytes_received_ = 0;
  bool has_dropped_input_ = false;
  bool has_ended_ = false;
  std::chrono::steady_clock::time_point last_progress_;
};

// Adds to an attempt's log, of which only the end is kept.
void append_to_log(std::string& log, std::string_view text);

}  // namespace mrlab
