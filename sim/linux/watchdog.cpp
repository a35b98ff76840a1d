#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <functional>
#include <limits>
#include <mutex>
#include <set>
#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "box/confinement.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

constexpr auto interval = std::chrono::milliseconds(25);
constexpr std::int64_t bytes_for_each_file = 16 << 10;

struct Family {
  std::vector<pid_t> processes;  // parents first
  int threads = 0;
  std::int64_t memory = 0;
};

// Stops soon after either limit. Processes come and go meanwhile, so errors are passed over.
Family family_of(pid_t root, int most_processes, int most_threads) {
  Family family{{root}};
  for (std::size_t next = 0; next < family.processes.size() && count_of(family.processes) <= most_processes &&
                             family.threads <= most_threads;
       ++next) {
    const Path process = Path("/proc") / std::to_string(family.processes[next]);
    std::error_code gone;
    std::int64_t pages = 0;
    for (fs::directory_iterator thread(process / "task", gone);
         thread != fs::directory_iterator() && ++family.threads <= most_threads; thread.increment(gone)) {
      // A main thread that has ended shows no memory.
      if (std::int64_t mapped = 0; pages == 0) std::ifstream(thread->path() / "statm") >> mapped >> pages;
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) family.processes.push_back(child);
    }
    family.memory += pages * ::sysconf(_SC_PAGESIZE);
  }
  return family;
}

std::int64_t disk_use(const Path& folder) {
  std::int64_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, gone);
       entry != fs::recursive_directory_iterator() && bytes <= box_disk_bytes; entry.increment(gone)) {
    const std::uintmax_t size = entry->is_symlink(gone) ? 0 : entry->file_size(gone);
    bytes += bytes_for_each_file + (gone ? 0 : static_cast<std::int64_t>(size));
  }
  return bytes;
}

}  // namespace

Watchdog::Watchdog(pid_t root, Path folder)
    : root_(root), folder_(std::move(folder)), thread_(std::bind_front(&Watchdog::watch, this)) {}

Watchdog::~Watchdog() {
  thread_.request_stop();
  thread_.join();
  end_all();
}

void Watchdog::allow_seconds(std::optional<int> seconds) {
  seconds_ = seconds.value_or(0);
  deadline_ = seconds ? Clock::now() + std::chrono::seconds(*seconds) : Clock::time_point::max();
}

std::string Watchdog::find_breach() const {
  const Family family = family_of(root_, box_processes, box_threads);
  if (count_of(family.processes) > box_processes || family.threads > box_threads)
    return fmt::format("it started over {} processes or {} threads, which is the limit", box_processes,
                       box_threads);
  if (family.memory > box_memory_bytes)
    return fmt::format("it used over {} of memory, which is the limit", byte_size(box_memory_bytes));
  if (disk_use(folder_) > box_disk_bytes)
    return fmt::format("it wrote over {} of files, which is the limit", byte_size(box_disk_bytes));
  if (Clock::now() > deadline_.load())
    return fmt::format("it ran for over {}, which is the limit", counted(seconds_, "second"));
  return "";
}

void Watchdog::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  while (breach_.empty()) {
    if (sleeper.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) return;
    breach_ = find_breach();
  }
  is_breached_ = true;
  end_all();
}

// The root goes last: while it is there, each orphan becomes its child. It is stopped so that it starts no
// more.
void Watchdog::end_all() const {
  ::kill(root_, SIGSTOP);
  std::set<pid_t> ended = {root_};
  // The first look is short: in a sandbox it finds process 1, whose end is that of all, however fast they
  // multiply.
  for (std::size_t known = 0; std::exchange(known, ended.size()) < ended.size();) {
    const int most = known == 1 ? 1 : std::numeric_limits<int>::max();
    for (const pid_t process : family_of(root_, most, std::numeric_limits<int>::max()).processes) {
      if (ended.insert(process).second) ::kill(process, SIGKILL);
    }
  }
  ::kill(root_, SIGKILL);
}

}  // namespace mrlab
