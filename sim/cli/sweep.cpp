#include "study/sweep.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/platform.h"
#include "base/utf8.h"
#include "cli/json_output.h"
#include "cli/report.h"
#include "cli/study_commands.h"
#include "cli/terminal_monitor.h"
#include "study/sandbox.h"

namespace mrlab::cli {
namespace {

constexpr int longest_bar = 24;

void print_table(const Sweep& sweep) {
  std::vector<std::vector<std::string>> rows = {{"point"}};
  for (const SweepAxis& axis : sweep.axes) rows[0].push_back(printable(axis.key));
  for (const Sweep::Measure& measure : Sweep::measures()) rows[0].emplace_back(measure.name);
  std::vector<std::string> endings = {""};
  const double longest = to_seconds(std::ranges::max(sweep.points, {}, [](const SweepPoint& point) {
                                      return point.run.info.duration;
                                    }).run.info.duration);
  for (const SweepPoint& point : sweep.points) {
    std::vector<std::string>& row = rows.emplace_back(1, std::to_string(rows.size()));
    for (const std::string& value : point.values) row.push_back(printable(value));
    for (const Sweep::Measure& measure : Sweep::measures())
      row.push_back(point.refusal.empty() ? measure.text(measure.of(point.run)) : "");
    std::string& ending = endings.emplace_back(printable(point.refusal));
    for (auto left = std::lround(longest_bar * ratio(to_seconds(point.run.info.duration), longest)); left > 0;
         --left)
      ending += "█";
    if (point.status() == "failed") ending += " failed";
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows)
    std::ranges::transform(row, widths, widths.begin(), [](const std::string& cell, std::size_t width) {
      return std::max(cell.size(), width);
    });
  for (std::size_t line = 0; line < rows.size(); ++line) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      fmt::print("{:>{}}  ", rows[line][column], widths[column]);
    fmt::print("{}\n", endings[line]);
  }
  if (sweep.base.stands_for > 0) fmt::print("These figures are estimated from a sample.\n");
}

void print_points(const Sweep& sweep) {
  Json points = Json::array();
  for (const SweepPoint& point : sweep.points) {
    Json entry = point.refusal.empty() ? run_as_json(std::nullopt, point.run)
                                       : Json{{"status", "refused"}, {"error", point.refusal}};
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
      entry["settings"][sweep.axes[axis].key] = point.values[axis];
    points.push_back(std::move(entry));
  }
  print_json(points);
}

}  // namespace

void sweep(const SweepOptions& options) {
  const Workspace workspace = Workspace::from_environment();
  std::vector<SweepAxis> axes;
  std::int64_t points = 1;
  for (const std::string& text : options.axes)
    points *= std::ssize(axes.emplace_back(SweepAxis::parse(text)).values);
  for (const int kept : options.kept_points) {
    if (kept < 1 || kept > points) fail("--keep must be a point from 1 to {}, not {}", points, kept);
  }
  if (options.csv && std::filesystem::exists(*options.csv)) fail("{} already exists", *options.csv);
  const auto run = [&](const Scenario& scenario, Monitor& monitor) {
    return run_here(scenario, workspace, 1, monitor);
  };
  const Sweep result =
      run_sweep(scenario_from(options.run), std::move(axes), run, TerminalMonitor().monitor());
  options.run.json ? print_points(result) : print_table(result);
  if (options.csv) replace_file(*options.csv, result.csv());
  for (const int kept : options.kept_points) {
    print_farewell(record_run(Simulation(result.scenario_of(result.points[kept - 1])), workspace,
                              {platform::core_count(), {}}, TerminalMonitor().monitor()));
  }
}

}  // namespace mrlab::cli
