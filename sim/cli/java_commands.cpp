#include "cli/java_commands.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include "analysis/job_log.h"
#include "base/environment.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/report.h"
#include "cli/terminal_monitor.h"
#include "filesystem/file_system.h"
#include "java/installation.h"

namespace mrlab::cli {

int run_java(const Scenario& site, const std::optional<Path>& program, std::vector<std::string> arguments) {
  const Workspace workspace = Workspace::from_environment();
  FileSystem files(workspace, site);
  Scenario scenario = site;
  const std::string file = program ? scenario.add_java_program(*program) : "";
  scenario.name = program ? Path(file).stem().string() : arguments.front();
  scenario.title = fmt::format("{} {}", file, fmt::join(arguments, " "));
  scenario.use_java({file, "", std::move(arguments), files.user()});

  const JavaShell shell{files, [](std::span<const Recording> jobs) {
                          // A line of progress may be in the way.
                          fmt::print(stderr, "{}{}", ::isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "",
                                     last_job_log(jobs));
                        }};
  Simulation simulation(std::move(scenario));
  simulation.run_in(shell);
  const SavedRun run =
      record_run(simulation, workspace, {platform::core_count(), {}}, TerminalMonitor().monitor());
  fmt::print(stderr, "{}", text_of(run.findings));
  if (!run.jobs.empty()) print_farewell(run);
  return run.exit_status;
}

int print_class_path(const Scenario& /*site*/, std::vector<std::string> arguments) {
  if (!arguments.empty() && arguments != std::vector<std::string>{"--glob"})
    fail("classpath takes only --glob, and was given {}", in_quotes(arguments.back()));
  std::vector<std::string> entries;
  for (const Path& jar : java::hadoop_jars()) entries.push_back(jar);
  if (const std::string own = variable_or("HADOOP_CLASSPATH", ""); !own.empty()) entries.push_back(own);
  fmt::print("{}\n", fmt::join(entries, ":"));
  return 0;
}

}  // namespace mrlab::cli
