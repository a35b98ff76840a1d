#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/course_commands.h"
#include "cli/study_commands.h"

namespace mrlab::cli {
namespace {

// Each use of the option takes one value, so that it cannot swallow the scenario.
void add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                    const std::string& type, const std::string& help) {
  command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

// What `run` and `sweep` share.
void add_scenario_options(CLI::App& command, RunOptions& options) {
  command.add_option("scenario", options.scenario, "A bundled scenario or a TOML file")->required();
  add_repeatable(command, "--input", options.inputs, "PATH", "Read this local file or folder instead");
  add_repeatable(command, "-D", options.definitions, "KEY=VALUE", "Set one of Hadoop's keys");
  command.add_flag("--no-combiner", options.no_combiner, "Run without the job's combiner");
  command.add_option("--cluster", options.cluster, "hadoop3, hadoop1, a TOML file or a folder of *-site.xml")
      ->type_name("NAME");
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
  command.add_option("--name", options.name, "Name the run")->type_name("NAME");
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run a scenario and record it");
  command.footer("Example: mrlab run wordcount --input books/ --output counts -D mapreduce.job.reduces=2");
  add_scenario_options(command, options);
  command.add_option("--output", options.output, "Copy the output to this new folder")->type_name("DIR");
  add_repeatable(command, "--follow", options.followed_keys, "KEY",
                 "Keep this key's whole path in a large run");
  command.add_option("--threads", options.threads, "Real threads to use; changes no result")->type_name("N");
  command.add_flag("--json", options.json, "Print the run's status and counters as JSON");
  command.add_flag("--view", options.view, "Open the run in the window");
  command.add_option("--on", options.on, "Run on the real cluster that HADOOP_CONF_DIR names")
      ->type_name("hadoop")
      ->check(CLI::IsMember({"hadoop"}).description(""))
      ->excludes("--cluster", "--nodes", "--seed", "--follow");
  command.callback([&options] { run(options); });
}

void add_calibrate(CLI::App& app, CalibrateOptions& options) {
  CLI::App& command = *app.add_subcommand("calibrate", "Fit a cluster's costs and speeds to real jobs");
  command.footer("Example: mrlab calibrate 1 2 3 --predict 4 --output lab.toml");
  command.add_option("runs", options.runs, "Imported histories, or runs made with --on hadoop")->required();
  command.add_option("--output", options.output, "Write the cluster to this new file")->type_name("FILE");
  add_repeatable(command, "--predict", options.predicted_runs, "RUN", "Try the result on this real job too");
  command.add_option("--cluster", options.cluster, "The cluster to start from")->type_name("NAME");
  command.add_option("--cores", options.cores, "A node's cores, if you know them")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--json", options.json, "Print JSON");
  command.callback([&options] { calibrate(options); });
}

void add_sweep(CLI::App& app, SweepOptions& options) {
  CLI::App& command = *app.add_subcommand("sweep", "Run a scenario for each value of one or two settings");
  command.footer("Example: mrlab sweep wordcount --vary reducers=1,2,4 --vary combiner=on,off");
  add_repeatable(command, "--vary", options.axes, "KEY=A,B,C",
                 "reducers, blocksize, nodes, buffer, combiner, seed, or one of Hadoop's keys");
  add_scenario_options(command, options.run);
  command.add_option("--csv", options.csv, "Also write the table to this new file")->type_name("FILE");
  command.add_option("--keep", options.kept_points, "Record this point as a run")
      ->type_name("POINT")
      ->allow_extra_args(false);
  command.add_flag("--json", options.run.json, "Print JSON");
  command.callback([&options] { sweep(options); });
}

struct RunQuery {
  std::string run;
  std::string argument;  // what follows the run
  std::optional<int> job;
  bool json = false;
  bool with_code = false;
  bool with_input = false;
  bool trusts = false;
};

CLI::App& add_query(CLI::App& parent, const std::string& name, const std::string& help,
                    const std::string& example, RunQuery& query) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.footer("Example: mrlab " + example);
  command.add_option("run", query.run, "An id, a name, `last` or a recording's file")->required();
  return command;
}

void add_documents(CLI::App& runs, RunQuery& query) {
  add_query(runs, "name", "Give a run another name", "runs name last baseline", query)
      .callback([&query] { relabel(query.run, query.argument, std::nullopt); })
      ->add_option("name", query.argument, "The new name")
      ->required();
  add_query(runs, "note", "Write a note on a run", "runs note last 'before the combiner'", query)
      .callback([&query] { relabel(query.run, std::nullopt, query.argument); })
      ->add_option("note", query.argument, "The text; '' removes it")
      ->required();
  CLI::App& exporting = add_query(runs, "export", "Write a run to a file that can be handed out",
                                  "runs export last demo.sqlite --code", query);
  exporting
      .add_option("file", query.argument,
                  "A new file: .json for a Chrome trace, .svg for the timeline, or else a recording")
      ->required();
  exporting.add_flag("--code", query.with_code, "Put the job's code in");
  exporting.add_flag("--input", query.with_input, "Put the whole input and output in");
  exporting.callback([&query] { export_to(query.run, query.argument, query.with_code, query.with_input); });
  runs.add_subcommand("import", "Add an exported run, or a real job, to your own")
      ->footer("Example: mrlab runs import demo.sqlite")
      ->callback([&query] { import_from(query.argument); })
      ->add_option("file", query.argument, "An exported run, a .jhist file, a Rumen trace or a console log")
      ->required();
}

void add_runs(CLI::App& app, RunQuery& query) {
  CLI::App& runs = *app.add_subcommand("runs", "List, show, label, export, import or remove recorded runs");
  runs.require_subcommand(1)->footer("Example: mrlab runs show last");
  CLI::App& list = *runs.add_subcommand("list", "List the runs, oldest first");
  list.footer("Example: mrlab runs list --search failed");
  list.add_option("--search", query.argument,
                  "Only those with these words in their name, note, job, status or findings")
      ->type_name("WORDS");
  list.add_flag("--json", query.json, "Print JSON");
  list.callback([&query] { list_runs(query.argument, query.json); });
  add_query(runs, "show", "Show a run's tasks, files, job log and findings", "runs show last", query)
      .callback([&query] { show_run(query.run, query.json); })
      ->add_flag("--json", query.json, "Print JSON");
  add_documents(runs, query);
  add_query(runs, "rm", "Remove a run and its stored files", "runs rm 3", query).callback([&query] {
    remove_run(query.run);
  });
}

void add_compare_and_check(CLI::App& app, RunQuery& query) {
  CLI::App& comparing =
      add_query(app, "compare", "Say how two runs differ, and where the time went", "compare 1 last", query);
  comparing.add_option("other", query.argument, "The run to hold against it")->required();
  comparing.add_flag("--json", query.json, "Print JSON");
  comparing.callback([&query] { compare(query.run, query.argument, query.json); });
  CLI::App& checking = add_query(app, "check", "Repeat a job in other ways, and see whether its answer holds",
                                 "check last", query);
  checking.add_flag("--json", query.json, "Print JSON");
  checking.add_flag("--trust", query.trusts, "Do not ask before running the code of an imported run");
  checking.callback([&query] { check(query.run, query.json, query.trusts); });
}

void add_trace(CLI::App& app, RunQuery& query) {
  CLI::App& command =
      add_query(app, "trace", "Print a key's path, from input lines to part file", "trace last Hello", query);
  command.add_option("key", query.argument, "The key, as text")->required();
  command.add_flag("--json", query.json, "Print JSON");
  command.add_option("--job", query.job, "Which job of a chain, counted from 1")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  command.callback([&query] { trace(query.run, query.argument, query.json, query.job); });
}

CLI::App& add_lesson_command(CLI::App& parent, const std::string& name, const std::string& help,
                             const std::string& example, void (*action)(const LessonOptions&),
                             LessonOptions& options) {
  return *parent.add_subcommand(name, help)
              ->footer("Example: mrlab lesson " + example)
              ->callback([action, &options] { action(options); });
}

void add_lesson(CLI::App& app, LessonOptions& options) {
  CLI::App& lesson = *app.add_subcommand("lesson", "Work through a lesson, or write one");
  lesson.require_subcommand(1)->footer("Example: mrlab lesson start write-wordcount work");
  const auto add = [&](const char* name, const char* help, const char* example,
                       void (*action)(const LessonOptions&)) {
    return &add_lesson_command(lesson, name, help, example, action, options);
  };
  CLI::App* list = add("list", "List the bundled lessons, with your progress", "list", list_lessons);
  CLI::App* start =
      add("start", "Make a folder to work in", "start write-wordcount work --student s123", start_lesson);
  CLI::App* check = add("check", "Mark the work in such a folder", "check work", check_lesson);
  CLI::App* submit = add("submit", "Make the zip file to hand in", "submit work", submit_lesson);
  CLI::App* create = add("new", "Begin a lesson of your own",
                         "new sales --data sales.csv --solution code/ --question code=8", new_lesson);
  CLI::App* verify = add("verify", "Say what is wrong with a lesson", "verify sales", verify_lesson);
  CLI::App* hand_out =
      add("export", "Write the students' copy, without solutions", "export sales handout.zip", export_lesson);
  CLI::App* autograder = add("autograder", "Write the autograder for Gradescope",
                             "autograder sales autograder.zip", build_autograder);

  for (CLI::App* command : {start, verify, hand_out, autograder})
    command->add_option("lesson", options.lesson, "A bundled lesson, or a lesson's folder")->required();
  for (CLI::App* command : {start, create})
    command->add_option("folder", options.folder, "A new folder")->required();
  for (CLI::App* command : {check, submit})
    command->add_option("folder", options.folder, "Where you work; the default is here");
  for (CLI::App* command : {hand_out, autograder})
    command->add_option("target", options.folder, "A new .zip file, or a new folder")->required();
  for (CLI::App* command : {list, check}) command->add_flag("--json", options.json, "Print JSON");
  for (CLI::App* command : {check, verify, hand_out})
    command->add_flag("--no-sandbox", options.has_no_sandbox,
                      "Run the code with your own rights; only for code of your own");
  start->add_option("--student", options.student, "Your id, which chooses your questions")->type_name("ID");
  start->add_option("--language", options.language, "Of the starter code")
      ->check(CLI::IsMember({"python", "java", "cpp"}));
  create->add_option("--title", options.title, "The default is the folder's name");
  create->add_option("--data", options.data, "The hidden input; its first lines become the example")
      ->type_name("PATH");
  create
      ->add_option("--generator", options.generator, "Or a script that is given a seed, and prints an input")
      ->type_name("FILE");
  add_repeatable(*create, "--solution", options.solution, "PATH",
                 "A file or folder of the reference solution");
  add_repeatable(*create, "--question", options.questions, "KIND=POINTS",
                 "example, code, variations, shuffle, splits, reducer or combiner");
}

void add_grade(CLI::App& app, GradingOptions& options) {
  CLI::App& command = *app.add_subcommand("grade", "Grade a class's submissions, in a sandbox");
  command.footer("Example: mrlab grade write-wordcount submissions/ --gradebook class.csv");
  command.add_option("lesson", options.lesson, "A bundled lesson, or a lesson's folder")->required();
  command
      .add_option("submissions", options.submissions,
                  "A folder or zip for each student, or a download from Canvas or Moodle")
      ->required();
  command
      .add_option("--output", options.output,
                  "For the marks and the feedback; the default is SUBMISSIONS-grades")
      ->type_name("DIR");
  CLI::Option* gradebook =
      command.add_option("--gradebook", options.gradebook, "Fill in a copy of this CSV file")
          ->type_name("FILE");
  command.add_option("--column", options.column, "The gradebook's column for the scores")
      ->type_name("HEADING")
      ->needs(gradebook);
  command.add_flag("--one", options.is_one, "SUBMISSIONS is one student's work");
  command
      .add_option("--gradescope", options.gradescope, "Write Gradescope's results.json here; implies --one")
      ->type_name("FILE");
  command.add_flag("--container", options.is_in_container,
                   "As root in a container: run the code as nobody, in place of the sandbox; implies --one");
  command.add_option("--threads", options.threads, "Submissions to grade at once")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));
  command.add_flag("--json", options.json, "Print JSON");
  command.callback([&options] { grade(options); });
}

void add_shell(CLI::App& app, ShellOptions& options) {
  CLI::App& command = *app.add_subcommand("shell", "Start your shell, with Hadoop's commands in it");
  command.footer("Example: mrlab shell -c 'hdfs dfs -ls /'");
  command.add_option("--cluster", options.cluster, "hadoop3, hadoop1, a TOML file or a folder of *-site.xml")
      ->type_name("NAME");
  command.add_option("-c", options.command, "Run this, and leave")->type_name("COMMAND");
  command.callback([&options] { shell(options); });
  for (const std::string_view program : hadoop_programs)
    app.add_subcommand(std::string(program), fmt::format("Run Hadoop's {} command", program));
}

}  // namespace

void run_own_command(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "--help";
  if (first == "view") view({argv + 2, argv + argc});

  CLI::App app("A Hadoop cluster that you can see inside.", "mrlab");
  app.set_version_flag("--version", "mrlab " MRLAB_VERSION);
  app.require_subcommand(1)->footer("Example: mrlab run wordcount --view");
  RunOptions run_options;
  ShellOptions shell_options;
  SweepOptions sweep_options;
  CalibrateOptions calibrate_options;
  LessonOptions lesson_options;
  GradingOptions grading_options;
  RunQuery query;
  add_run(app, run_options);
  app.add_subcommand("view", "Open the window");
  add_runs(app, query);
  add_trace(app, query);
  add_compare_and_check(app, query);
  add_sweep(app, sweep_options);
  add_calibrate(app, calibrate_options);
  add_shell(app, shell_options);
  add_lesson(app, lesson_options);
  add_grade(app, grading_options);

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

}  // namespace mrlab::cli
