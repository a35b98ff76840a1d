#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/program.h"
#include "base/text.h"
#include "cli/commands.h"

namespace mrlab::cli {
namespace {

// Each use of the option takes one value, so that it cannot swallow the scenario.
void add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                    const std::string& type, const std::string& help) {
  command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run a scenario and record it");
  command.footer("Example: mrlab run wordcount --input books/ --output counts -D mapreduce.job.reduces=2");
  command.add_option("scenario", options.scenario, "A bundled scenario or a TOML file")->required();
  add_repeatable(command, "--input", options.inputs, "PATH", "Read this local file or folder instead");
  command.add_option("--output", options.output, "Copy the output to this new folder")->type_name("DIR");
  add_repeatable(command, "-D", options.definitions, "KEY=VALUE", "Set one of Hadoop's keys");
  command.add_flag("--no-combiner", options.no_combiner, "Run without the job's combiner");
  command.add_option("--cluster", options.cluster, "hadoop3, hadoop1 or a TOML file")->type_name("NAME");
  command.add_option("--nodes", options.nodes, "The number of nodes")->type_name("N");
  command.add_option("--seed", options.seed, "Decides placement and heartbeats")->type_name("N");
  add_repeatable(command, "--kill", options.kills, "NODE@SECONDS",
                 "Kill a node or a rack at this simulated time");
  add_repeatable(command, "--slow", options.slowdowns, "NODE=FACTOR",
                 "Make a node or a rack this many times slower; @SECONDS may follow");
  command
      .add_option("--stands-for", options.stands_for,
                  "Take the input as a sample of this much, such as 1TB, or `none`")
      ->type_name("SIZE");
  add_repeatable(command, "--follow", options.followed_keys, "KEY",
                 "Keep this key's whole path in a large run");
  command.add_option("--name", options.name, "Name the run")->type_name("NAME");
  command.add_option("--threads", options.threads, "Real threads to use; changes no result")->type_name("N");
  command.add_flag("--json", options.json, "Print the run's status and counters as JSON");
  command.add_flag("--view", options.view, "Open the run in the window");
  command.callback([&options] { run(options); });
}

struct RunQuery {
  std::string run;
  std::string key;
  std::optional<int> job;
  bool json = false;
};

CLI::App& add_query(CLI::App& parent, const std::string& name, const std::string& help, RunQuery& query) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.add_option("run", query.run, "An id, a name, `last` or a recording's file")->required();
  return command;
}

void add_runs(CLI::App& app, RunQuery& query) {
  CLI::App& runs = *app.add_subcommand("runs", "List, show or remove recorded runs");
  runs.require_subcommand(1)->footer("Example: mrlab runs show last");
  runs.add_subcommand("list", "List the runs, oldest first")
      ->callback([&query] { list_runs(query.json); })
      ->add_flag("--json", query.json, "Print JSON");
  add_query(runs, "show", "Show a run's tasks, files and job log", query)
      .callback([&query] { show_run(query.run, query.json); })
      ->add_flag("--json", query.json, "Print JSON");
  add_query(runs, "rm", "Remove a run and its stored files", query).callback([&query] {
    remove_run(query.run);
  });
}

void add_trace(CLI::App& app, RunQuery& query) {
  CLI::App& command = add_query(app, "trace", "Print a key's path, from input lines to part file", query);
  command.footer("Example: mrlab trace last Hello");
  command.add_option("key", query.key, "The key, as text")->required();
  command.add_flag("--json", query.json, "Print JSON");
  command.add_option("--job", query.job, "Which job of a chain, counted from 1")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  command.callback([&query] { trace(query.run, query.key, query.json, query.job); });
}

void add_shell(CLI::App& app, ShellOptions& options) {
  CLI::App& command = *app.add_subcommand("shell", "Start your shell, with Hadoop's commands in it");
  command.footer("Example: mrlab shell -c 'hdfs dfs -ls /'");
  command.add_option("--cluster", options.cluster, "hadoop3, hadoop1 or a TOML file")->type_name("NAME");
  command.add_option("-c", options.command, "Run this, and leave")->type_name("COMMAND");
  command.callback([&options] { shell(options); });
  for (const std::string_view program : hadoop_programs)
    app.add_subcommand(std::string(program), fmt::format("Run Hadoop's {} command", program));
}

void run_own_command(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "--help";
  if (first == "view") view({argv + 2, argv + argc});

  CLI::App app("A Hadoop cluster that you can see inside.", "mrlab");
  app.set_version_flag("--version", "mrlab " MRLAB_VERSION);
  app.require_subcommand(1)->footer("Example: mrlab run wordcount --view");
  RunOptions run_options;
  ShellOptions shell_options;
  RunQuery query;
  add_run(app, run_options);
  app.add_subcommand("view", "Open the window");
  add_runs(app, query);
  add_trace(app, query);
  add_shell(app, shell_options);

  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
  if (!first.starts_with('-') && std::ranges::find(names, first) == names.end()) {
    fail("there is no command {}; the nearest is {}", in_quotes(first), nearest_name(first, names));
  }
  try {
    if (argc == 1) throw CLI::CallForHelp();
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    fail("{}; see --help", error.what());
  }
}

// Hadoop's programs parse their own arguments. In `mrlab shell` they are links to this executable.
int dispatch(int argc, char** argv) {
  const auto is_hadoop_program = [](std::string_view name) {
    return std::ranges::count(hadoop_programs, name) > 0;
  };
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
