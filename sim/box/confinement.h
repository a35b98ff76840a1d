#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/file.h"

// How untrusted code is held in. All of it is particular to Linux.
namespace mrlab {

struct Confinement {
  enum class Kind : std::uint8_t {
    sandbox,    // bubblewrap: it sees only the system's programs, and a scratch folder
    container,  // root drops to `nobody`, for a container that holds one submission
    none,       // one's own code, with one's own rights
  };

  Kind kind = Kind::sandbox;
  std::vector<Path> secrets = {};  // folders that it must not be able to read,
  std::vector<Path> results = {};  // and to write to
};

// The words that go before a command to start it so. `folder` is new and empty, and must outlive the command.
std::vector<std::string> confined_command(const Confinement& confinement, const Path& folder);
// What that command must do first of all. Its children inherit it.
void confine_this_process(const Confinement& confinement);

// Ends a process and all below it when together they pass a limit on time, memory, processes or disk, and
// when this goes.
class Watchdog {
 public:
  // The process must not be reaped while this lives.
  Watchdog(pid_t root, Path folder);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  // From now.
  void allow_seconds(std::optional<int> seconds);
  // "it used over 2 GB of memory", or nothing.
  std::string breach() const { return is_breached_ ? breach_ : ""; }

 private:
  using Clock = std::chrono::steady_clock;

  void watch(const std::stop_token& stop);
  std::string find_breach() const;
  void end_all() const;

  pid_t root_;
  Path folder_;
  std::atomic<int> seconds_ = 0;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::string breach_;
  std::atomic<bool> is_breached_ = false;
  std::jthread thread_;
};

inline constexpr std::int64_t box_memory_bytes = std::int64_t{2} << 30;
inline constexpr std::int64_t box_disk_bytes = 256 << 20;
inline constexpr int box_processes = 64;
inline constexpr int box_threads = 512;

}  // namespace mrlab
