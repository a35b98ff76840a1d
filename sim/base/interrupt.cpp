#include "base/interrupt.h"

#include <atomic>
#include <csignal>

#include "base/monitor.h"

namespace mrlab::interrupt {
namespace {

std::atomic<int> holds = 0;
std::atomic<int> pending_signal = 0;

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_with(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void end_after_cleaning_up(int signal) {
  const bool is_repeated = pending_signal.exchange(signal) != 0;
  if (holds == 0 || is_repeated) end_by(signal);
}

void hold() { ++holds; }

void release() {
  if (--holds == 0 && pending_signal != 0) end_by(pending_signal);
}

void throw_if_pending() {
  if (pending_signal != 0) throw Cancelled();
}

}  // namespace mrlab::interrupt
