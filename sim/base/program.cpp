#include "base/program.h"

#include <csignal>
#include <cstdio>
#include <new>

#include "base/finding.h"
#include "base/monitor.h"
#include "base/utf8.h"

namespace mrlab {

int run_program(const std::function<void()>& work) {
  // Past a limit on file size, a write should fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    work();
    if (std::fflush(stdout) != 0) fail("cannot write to standard output");
    return 0;
  } catch (const std::exception& error) {
    const bool is_out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    if (const auto* detailed = dynamic_cast<const ErrorWithDetail*>(&error))
      std::fputs((printable_lines(detailed->detail) + text_of(detailed->findings)).c_str(), stderr);
    std::fprintf(stderr, "mrlab: %s\n", is_out_of_memory ? "out of memory" : printable(error.what()).c_str());
    return dynamic_cast<const Cancelled*>(&error) != nullptr ? 128 + SIGINT : 1;
  }
}

}  // namespace mrlab
