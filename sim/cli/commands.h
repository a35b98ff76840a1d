#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mrlab {
struct Scenario;
}

// Each subcommand's options, as typed, and the function that carries it out.
namespace mrlab::cli {

struct RunOptions {
  std::string scenario;
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  std::vector<std::string> definitions;
  bool no_combiner = false;
  std::optional<std::string> cluster;
  std::optional<std::string> nodes;
  std::optional<std::string> seed;
  std::optional<std::string> threads;
  std::vector<std::string> kills;
  std::vector<std::string> slowdowns;
  std::optional<std::string> stands_for;
  std::vector<std::string> followed_keys;
  std::optional<std::string> name;
  std::optional<std::string> on;
  bool json = false;
  bool view = false;
};
Scenario scenario_from(const RunOptions& options);
void run(const RunOptions& options);

void list_runs(const std::string& search, bool json);
void show_run(const std::string& run, bool json);
void remove_run(const std::string& run);

// `job` counts from 1.
void trace(const std::string& run, const std::string& key, bool json, std::optional<int> job);

struct CalibrateOptions {
  std::vector<std::string> runs;
  std::vector<std::string> predicted_runs;
  std::optional<std::string> output;
  std::optional<std::string> cluster;
  std::optional<int> cores;
  bool json = false;
};
void calibrate(const CalibrateOptions& options);

struct ShellOptions {
  std::optional<std::string> cluster;
  std::optional<std::string> command;
};
// Becomes the user's shell, with Hadoop's programs on the PATH.
[[noreturn]] void shell(const ShellOptions& options);

inline constexpr auto hadoop_programs = std::to_array<std::string_view>({"hdfs", "hadoop", "yarn", "mapred"});
// Returns the exit status.
int run_hadoop_program(std::string_view program, std::vector<std::string> arguments);
// start-all.sh and its relatives.
bool is_daemon_script(std::string_view name);
void run_daemon_script();

// Becomes the window's executable, with these arguments.
[[noreturn]] void view(std::vector<std::string> arguments);

}  // namespace mrlab::cli
