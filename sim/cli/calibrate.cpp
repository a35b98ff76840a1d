#include "calibration/calibrate.h"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/terminal_monitor.h"
#include "recording/recording_file.h"
#include "recording/workspace.h"

namespace mrlab::cli {
namespace {

std::vector<Recording> jobs_of(const std::vector<std::string>& runs) {
  std::vector<Recording> jobs;
  for (const std::string& run : runs)
    std::ranges::move(read_recording(Workspace::from_environment().find(run)), std::back_inserter(jobs));
  return jobs;
}

void add_rows(const std::vector<Recording>& jobs, const calibration::FittedCluster& cluster, bool is_fitted,
              Json& rows) {
  for (const Recording& job : jobs) {
    rows.push_back({{"name", job.info.name},
                    {"job_id", job.info.job_id},
                    {"fitted", is_fitted},
                    {"seconds", to_seconds(job.info.duration)},
                    {"simulated_seconds", calibration::predicted_seconds(job, cluster)}});
  }
}

void print_table(const Json& rows) {
  constexpr std::string_view row = "{:<9}  {:>8}  {:>9}  {:>6}  {}\n";
  fmt::print(stderr, row, "", "REAL", "SIMULATED", "ERROR", "JOB");
  for (const Json& job : rows) {
    const double real = job["seconds"];
    const double simulated = job["simulated_seconds"];
    fmt::print(
        stderr, row, job["fitted"] == true ? "fitted" : "predicted", fmt::format("{:.1f} s", real),
        fmt::format("{:.1f} s", simulated), fmt::format("{:+.0f}%", 100 * (simulated / real - 1)),
        printable(fmt::format("{} ({})", job["name"].get<std::string>(), job["job_id"].get<std::string>())));
  }
}

}  // namespace

void calibrate(const CalibrateOptions& options) {
  if (options.output && std::filesystem::exists(*options.output)) fail("{} already exists", *options.output);
  const std::vector<Recording> jobs = jobs_of(options.runs);
  const std::vector<Recording> others = jobs_of(options.predicted_runs);
  const calibration::FittedCluster cluster = calibration::calibrate(
      jobs, parse_scenario("", "", options.cluster), options.cores, TerminalMonitor().monitor());
  Json rows = Json::array();
  add_rows(jobs, cluster, true, rows);
  add_rows(others, cluster, false, rows);

  std::vector<std::string> ids;
  ids.reserve(jobs.size());
  for (const Recording& job : jobs) ids.push_back(printable(job.info.job_id));
  const std::string text =
      calibration::cluster_file_text(cluster, fmt::format("Fitted to {}.", fmt::join(ids, ", ")));
  if (options.output) replace_file(*options.output, text);
  if (options.json) {
    print_json({{"cluster", text}, {"jobs", rows}});
    return;
  }
  if (!options.output) fmt::print("{}", text);
  print_table(rows);
  if (options.output)
    fmt::print(stderr, "Wrote {0}. To use it: mrlab run SCENARIO --cluster {0}\n", *options.output);
}

}  // namespace mrlab::cli
