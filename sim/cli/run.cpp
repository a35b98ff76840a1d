#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <limits>

#include "analysis/trouble.h"
#include "base/limits.h"
#include "base/platform.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/real_commands.h"
#include "cli/report.h"
#include "mapreduce/codec.h"

namespace mrlab::cli {
namespace {

constexpr std::int64_t most_lines_on_terminal = 40;

template <class Number>
Number whole_number(std::string_view option, const std::string& text, Number lowest, Number highest) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < lowest || number > highest) {
    fail("{} must be a whole number from {} to {}, not {}", option, lowest, with_commas(highest),
         in_quotes(text));
  }
  return number;
}

// The part files, one after another. A terminal gets only their first lines.
void print_output(const FinishedRun& run) {
  std::vector<FileId> parts;
  for (FileId file = 0; file < std::ssize(run.contents); ++file) {
    if (run.last().file_uses[file].role == FileRole::output) parts.push_back(file);
  }
  std::ranges::sort(parts, {}, [&](FileId file) { return run.last().file_uses[file].name; });

  const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  std::int64_t lines_left = most_lines_on_terminal;
  bool is_cut = false;
  const auto print = [&](std::string_view piece) {
    std::size_t end = is_terminal ? 0 : piece.size();
    for (; end < piece.size() && lines_left > 0; ++end) lines_left -= piece[end] == '\n' ? 1 : 0;
    is_cut |= end < piece.size();
    if (std::fwrite(piece.data(), 1, end, stdout) != end) fail_with_errno("write to", "standard output");
  };
  for (const FileId file : parts) {
    const std::string& name = run.last().file_uses[file].name;
    for_each_unpacked(*run.contents[file], codec_of(name), name, print);
  }
  std::fflush(stdout);
  if (is_cut) fmt::print(stderr, "… and more. For all of it, use --output DIR or redirect to a file.\n");
}

// A program that ran no job has no run to print, but may have findings.
SavedRun run_or_explain(const RunOptions& options, const RecordOptions& record_options) {
  try {
    if (options.on == "hadoop") return run_on_hadoop_and_log(scenario_from(options), record_options);
    return run_and_log(Simulation(scenario_from(options)), Workspace::from_environment(), record_options);
  } catch (const ErrorWithDetail& error) {
    if (options.json)
      print_json({{"id", Json()}, {"status", "failed"}, {"findings", findings_as_json(error.findings)}});
    throw;
  }
}

}  // namespace

Scenario scenario_from(const RunOptions& options) {
  Scenario scenario = load_scenario(options.scenario, options.cluster);
  if (!options.inputs.empty()) scenario.use_local_inputs({options.inputs.begin(), options.inputs.end()});
  if (scenario.inputs.empty() && !scenario.java)
    fail("{} has no [[input]]; add one, or use --input", options.scenario);
  for (const std::string& definition : options.definitions) scenario.configuration.set(definition);
  if (options.no_combiner) scenario.use_combiner = false;
  if (options.nodes) scenario.cluster.nodes = whole_number("--nodes", *options.nodes, 1, limits::nodes);
  if (options.seed) {
    scenario.seed =
        whole_number<std::int64_t>("--seed", *options.seed, 0, std::numeric_limits<std::int64_t>::max());
  }
  for (const std::string& kill : options.kills) scenario.faults.push_back(parse_kill(kill));
  for (const std::string& slowdown : options.slowdowns) scenario.faults.push_back(parse_slow(slowdown));
  if (options.stands_for) scenario.stands_for = parse_full_size(*options.stands_for);
  scenario.followed_keys.insert(scenario.followed_keys.end(), options.followed_keys.begin(),
                                options.followed_keys.end());
  if (options.name) {
    Workspace::check_name(*options.name);
    scenario.name = *options.name;
  }
  return scenario;
}

void run(const RunOptions& options) {
  RecordOptions record_options;
  record_options.threads =
      options.threads ? whole_number("--threads", *options.threads, 1, 256) : platform::core_count();
  if (options.output) record_options.output_folder = *options.output;
  const SavedRun run = run_or_explain(options, record_options);

  const bool failed = run.last().info.status == Status::failed;
  if (options.json) {
    print_run_as_json(run.id, summary_of(run.jobs));
  } else if (!options.output && !failed) {
    print_output(run);
  }
  if (run.last().info.is_estimated() && !options.json && !failed)
    fmt::print(stderr, "The output is the sample's, and the simulated time an estimate.\n");
  print_farewell(run);
  if (options.view) view({std::to_string(run.id)});
  if (failed) fail("the job failed {}", explain_job_failure(run.last()));
  if (run.exit_status != 0) fail("the program's main() ended with status {}", run.exit_status);
}

}  // namespace mrlab::cli
