#pragma once

#include <thread>

#include "base/monitor.h"

namespace mrlab::cli {

// While it lives, shows the progress of long work on standard error, and lets Ctrl-C cancel it.
class TerminalMonitor {
 public:
  TerminalMonitor();
  TerminalMonitor(const TerminalMonitor&) = delete;
  TerminalMonitor& operator=(const TerminalMonitor&) = delete;
  ~TerminalMonitor();

  Monitor& monitor() { return monitor_; }

 private:
  Monitor monitor_;
  std::jthread reporter_;
};

}  // namespace mrlab::cli
