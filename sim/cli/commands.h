#pragma once

#include <optional>
#include <string>
#include <vector>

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
  std::vector<std::string> followed_keys;
  std::optional<std::string> name;
  bool json = false;
  bool view = false;
};
void run(const RunOptions& options);

void list_runs(bool json);
void show_run(const std::string& run, bool json);
void remove_run(const std::string& run);

void trace(const std::string& run, const std::string& key, bool json);

// Becomes the window's executable, with these arguments.
[[noreturn]] void view(std::vector<std::string> arguments);

}  // namespace mrlab::cli
