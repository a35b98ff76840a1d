#include <algorithm>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/program.h"
#include "box/box.h"
#include "cli/commands.h"
#include "cli/options.h"

namespace mrlab::cli {
namespace {

// Hadoop's programs parse their own arguments. In `mrlab shell` they are links to this executable.
int dispatch(int argc, char** argv) {
  const auto is_hadoop_program = [](std::string_view name) {
    return std::ranges::count(hadoop_programs, name) > 0;
  };
  if (argc > 1 && argv[1] == box_command) {
    serve_box();
    return 0;
  }
  interrupt::handle_with(interrupt::end_after_cleaning_up);
  const std::string called_as = Path(argv[0]).filename();
  if (is_hadoop_program(called_as)) return run_hadoop_program(called_as, {argv + 1, argv + argc});
  if (argc > 1 && is_hadoop_program(argv[1])) return run_hadoop_program(argv[1], {argv + 2, argv + argc});
  is_daemon_script(called_as) ? run_daemon_script() : run_own_command(argc, argv);
  return 0;
}

}  // namespace
}  // namespace mrlab::cli

int main(int argc, char** argv) {
  int status = 0;
  const int failure = mrlab::run_program([&] { status = mrlab::cli::dispatch(argc, argv); });
  return failure != 0 ? failure : status;
}
