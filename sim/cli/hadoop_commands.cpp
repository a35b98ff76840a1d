#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/java_commands.h"
#include "cli/jobs.h"
#include "shell/admin.h"
#include "shell/fs_shell.h"

namespace mrlab::cli {
namespace {

using Arguments = std::vector<std::string>;

struct Subcommand {
  std::string_view name;
  std::vector<std::string_view> programs;
  std::string_view help;
  std::string_view example;  // its arguments
  int (*run)(const Scenario& site, Arguments arguments);
};

bool is_hadoop1(const Scenario& site) { return site.cluster.scheduler == Scheduler::slots; }

int file_shell(const Scenario& site, Arguments arguments) {
  return run_fs_shell(Workspace::from_environment(), site, std::move(arguments), std::cin, std::cout,
                      std::cerr);
}

int fsck(const Scenario& site, Arguments arguments) {
  return run_fsck(Workspace::from_environment(), site, std::move(arguments), std::cout, std::cerr);
}

int dfsadmin(const Scenario& site, Arguments arguments) {
  return run_dfsadmin(Workspace::from_environment(), site, std::move(arguments), std::cout);
}

int getconf(const Scenario& site, Arguments arguments) {
  return run_getconf(site, std::move(arguments), std::cout, std::cerr);
}

int version(const Scenario& site, Arguments arguments) {
  if (!arguments.empty()) fail("version takes no arguments, and was given {}", in_quotes(arguments.front()));
  fmt::print("Hadoop {}\nSimulated by mrlab {}\n", is_hadoop1(site) ? "1.2.1" : "3.4.2", MRLAB_VERSION);
  return 0;
}

// Handouts format once, as a step of installing. Erasing a learner's files then would only do harm.
int namenode(const Scenario& /*site*/, Arguments arguments) {
  if (arguments.empty() || arguments.front() != "-format") fail("namenode supports only -format");
  std::cerr << "This HDFS needs no formatting, and is unchanged. To empty it: hdfs dfs -rm -r '/*'\n";
  return 0;
}

std::vector<Subcommand> subcommands_of(std::string_view program) {
  std::vector<Subcommand> all = {
      {"fs", {"hadoop"}, "work with files; -help lists how", " -put books input", file_shell},
      {"dfs", {"hdfs", "hadoop"}, "work with files; -help lists how", " -put books input", file_shell},
      {"jar", {"hadoop", "yarn"}, "run a job", " WordCount.java input counts", run_jar},
      {"classpath",
       {"hdfs", "hadoop", "yarn", "mapred"},
       "print the jars to compile against",
       "",
       print_class_path},
      {"streaming",
       {"mapred"},
       "run a job whose mapper and reducer are commands",
       " -input input -output sizes -mapper cat -reducer wc",
       run_streaming},
      {"fsck", {"hdfs", "hadoop"}, "show files, blocks and replicas", " / -files -blocks -locations", fsck},
      {"dfsadmin", {"hdfs", "hadoop"}, "show the DataNodes, with -report", " -report", dfsadmin},
      {"getconf", {"hdfs"}, "print a setting, with -confKey", " -confKey dfs.blocksize", getconf},
      {"namenode", {"hdfs", "hadoop"}, "accepts -format, which is never needed", " -format", namenode},
      {"version", {"hdfs", "hadoop", "yarn", "mapred"}, "print the version that is simulated", "", version}};
  std::erase_if(
      all, [&](const Subcommand& command) { return std::ranges::count(command.programs, program) == 0; });
  return all;
}

void print_example(std::ostream& out, std::string_view program, const Subcommand& command) {
  out << fmt::format("\nExample: mrlab {} {}{}\n", program, command.name, command.example);
}

void print_usage(std::ostream& out, std::string_view program) {
  out << "Usage: " << program << " SUBCOMMAND [ARGUMENTS]\n";
  for (const Subcommand& command : subcommands_of(program))
    out << fmt::format("  {:<11}{}\n", command.name, command.help);
}

}  // namespace

int run_hadoop_program(std::string_view program, std::vector<std::string> arguments) {
  const std::string name = arguments.empty() ? "" : arguments.front();
  if (name.empty() || name == "--help" || name == "-help" || name == "-h") {
    print_usage(std::cout, program);
    print_example(std::cout, program, subcommands_of(program).front());
    return name.empty() ? 1 : 0;
  }
  const std::vector<Subcommand> subcommands = subcommands_of(program);
  const auto subcommand = std::ranges::find(subcommands, name, &Subcommand::name);
  // Hadoop takes any other word for a class.
  const bool may_be_class = program == "hadoop" &&
                            name.find_first_of(".ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos &&
                            !name.starts_with('-');
  if (subcommand == subcommands.end() && may_be_class)
    return run_java(parse_scenario("", "", current_cluster()), std::nullopt, std::move(arguments));
  if (subcommand == subcommands.end()) {
    std::cerr << "ERROR: mrlab does not support " << in_quotes(fmt::format("{} {}", program, name)) << '\n';
    print_usage(std::cerr, program);
    return 1;
  }
  if (arguments.size() == 2 && arguments.back() == "--help") {
    std::cout << fmt::format("{} {}: {}\n", program, name, subcommand->help);
    print_example(std::cout, program, *subcommand);
    return 0;
  }
  const Scenario site = parse_scenario("", "", current_cluster());
  if (program == "hadoop" && std::ranges::count(subcommand->programs, "hdfs") > 0 && name != "version" &&
      name != "classpath" && !is_hadoop1(site)) {
    std::cerr << fmt::format(
        "WARNING: Use of this script to execute {0} is deprecated.\n"
        "WARNING: Attempting to execute replacement \"hdfs {0}\" instead.\n\n",
        name);
  }
  arguments.erase(arguments.begin());
  return subcommand->run(site, std::move(arguments));
}

}  // namespace mrlab::cli
