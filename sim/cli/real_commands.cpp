#include "cli/real_commands.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/terminal_monitor.h"
#include "history/import.h"
#include "history/on_hadoop.h"

namespace mrlab::cli {

SavedRun run_on_hadoop_and_log(const Scenario& scenario, const RecordOptions& options) {
  const auto log = [](std::string_view lines) { fmt::print(stderr, "{}", printable_lines(lines)); };
  SavedRun run = history::run_on_hadoop(scenario, Workspace::from_environment(), options, log,
                                        TerminalMonitor().monitor());
  fmt::print(stderr, "{}", text_of(run.findings));
  return run;
}

void import_real(const std::string& file) {
  for (const auto& [id, run] :
       history::import_real_jobs(Workspace::from_environment(), file, TerminalMonitor().monitor())) {
    const RunInfo& info = run.info;
    if (!info.description.empty()) fmt::print(stderr, "{}\n", printable(info.description));
    fmt::print(stderr,
               "{1}Imported run {0}: {2}, {3} in {4:.1f} s. For its counters: mrlab runs show {0}. To play "
               "it back: mrlab view {0}\n",
               id, text_of(run.findings), printable(info.job_id), name_of(info.status),
               to_seconds(info.duration));
  }
}

}  // namespace mrlab::cli
