#include "cli/terminal_monitor.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/interrupt.h"

namespace mrlab::cli {
namespace {

using namespace std::chrono_literals;

constexpr int bar_cells = 20;

std::atomic<Monitor*> monitor_to_cancel = nullptr;

// A terminal gets one line that is rewritten. A log gets a new line now and then.
void report_until_stopped(const std::stop_token& stop, const Monitor& monitor) {
  const bool is_terminal = ::isatty(STDERR_FILENO) != 0;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  bool has_reported = false;
  for (auto pause = is_terminal ? 500ms : 2000ms;
       !sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
       pause = is_terminal ? 100ms : 2000ms) {
    const auto [stage, fraction] = monitor.status();
    if (*stage == '\0') continue;
    std::string bar;
    for (int cell = 0; is_terminal && cell < bar_cells; ++cell)
      bar += cell < fraction * bar_cells ? "█" : "░";
    std::fprintf(stderr, is_terminal ? "\r\033[K%s %s %.0f%%" : "%s%s %.0f%%\n", bar.c_str(), stage,
                 fraction * 100);
    has_reported = true;
  }
  if (is_terminal && has_reported) std::fputs("\r\033[K", stderr);
}

}  // namespace

TerminalMonitor::TerminalMonitor() : reporter_(report_until_stopped, std::cref(monitor_)) {
  monitor_to_cancel = &monitor_;
  interrupt::handle_with([](int /*signal*/) { monitor_to_cancel.load()->cancel(); });
}

TerminalMonitor::~TerminalMonitor() { interrupt::handle_with(interrupt::end_after_cleaning_up); }

}  // namespace mrlab::cli
