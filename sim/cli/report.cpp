#include "cli/report.h"

#include <fmt/core.h>

#include "analysis/job_log.h"
#include "base/utf8.h"
#include "cli/terminal_monitor.h"

namespace mrlab::cli {

SavedRun run_and_log(const Simulation& simulation, const Workspace& workspace, const RecordOptions& options) {
  SavedRun run = record_run(simulation, workspace, options, TerminalMonitor().monitor());
  fmt::print(stderr, "{}{}{}", job_log(run.jobs), printable_lines(run.printed), text_of(run.findings));
  return run;
}

void print_farewell(const SavedRun& run) {
  fmt::print(stderr, "Recorded run {0} ({1:.1f} {2} seconds). To play it back: mrlab view {0}\n", run.id,
             to_seconds(summary_of(run.jobs).info.duration),
             run.last().info.is_real() ? "real" : "simulated");
}

}  // namespace mrlab::cli
