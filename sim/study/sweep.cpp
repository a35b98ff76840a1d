#include "study/sweep.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/text.h"
#include "study/csv.h"

namespace mrlab {
namespace {

constexpr std::size_t most_points = 400;

template <Counter counter>
double count_of_run(const RunSummary& run) {
  const auto found = std::ranges::find(run.counters, counter, &CounterValue::counter);
  return found == run.counters.end() ? 0 : static_cast<double>(found->value);
}

}  // namespace

void apply_setting(const std::string& key, const std::string& value, Scenario& scenario) {
  static const std::map<std::string, std::string> hadoops = {{"reducers", "mapreduce.job.reduces"},
                                                             {"blocksize", "dfs.blocksize"},
                                                             {"buffer", "mapreduce.task.io.sort.mb"}};
  if (key == "combiner") {
    if (value != "on" && value != "off" && value != "true" && value != "false")
      fail("combiner must be on or off, not {}", in_quotes(value));
    scenario.use_combiner = value == "on" || value == "true";
  } else if (key == "nodes") {
    int& nodes = scenario.cluster.nodes;
    if (!absl::SimpleAtoi(value, &nodes) || nodes < 1 || nodes > limits::nodes)
      fail("nodes must be a whole number from 1 to {}, not {}", with_commas(limits::nodes), in_quotes(value));
  } else if (key == "seed") {
    if (!absl::SimpleAtoi(value, &scenario.seed) || scenario.seed < 0)
      fail("seed must be a whole number, 0 or more, not {}", in_quotes(value));
  } else if (hadoops.contains(key) || key.find('.') != std::string::npos) {
    scenario.configuration.set(hadoops.contains(key) ? hadoops.at(key) : key, value);
  } else {
    fail("there is no setting {}; the nearest is {}, and any of Hadoop's keys will do too", in_quotes(key),
         nearest_name(key, SweepAxis::short_keys));
  }
}

SweepAxis SweepAxis::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    fail("a setting to vary is written key=a,b,c, not {}", in_quotes(text));
  SweepAxis axis{std::string(text.substr(0, equals)),
                 absl::StrSplit(std::string(text.substr(equals + 1)), ',', absl::SkipWhitespace())};
  absl::StripAsciiWhitespace(&axis.key);
  for (std::string& value : axis.values) absl::StripAsciiWhitespace(&value);
  if (axis.values.empty()) fail("{} needs values to try, as in {}=a,b,c", axis.key, axis.key);
  return axis;
}

std::span<const Sweep::Measure> Sweep::measures() {
  const auto count = [](double value) { return with_commas(std::llround(value)); };
  static const std::array<Measure, 5> all = {{
      {"seconds", [](const RunSummary& run) { return to_seconds(run.info.duration); },
       [](double value) { return fmt::format("{:.1f}", value); }},
      {"maps", [](const RunSummary& run) { return static_cast<double>(run.info.maps); }, count},
      {"shuffle bytes", count_of_run<Counter::reduce_shuffle_bytes>, count},
      {"spilled records", count_of_run<Counter::spilled_records>, count},
      {"data-local maps", count_of_run<Counter::data_local_maps>, count},
  }};
  return all;
}

Scenario Sweep::scenario_of(const SweepPoint& point) const {
  Scenario scenario = base;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    apply_setting(axes[axis].key, point.values[axis], scenario);
    scenario.name += fmt::format(" {}={}", axes[axis].key, point.values[axis]);
  }
  return scenario;
}

std::string Sweep::csv() const {
  std::string text;
  for (const SweepAxis& axis : axes) text += csv_field(axis.key) + ",";
  text += "status,estimated";
  for (const Measure& measure : measures()) text += fmt::format(",{}", measure.name);
  for (const SweepPoint& point : points) {
    text += "\r\n";
    for (const std::string& value : point.values) text += csv_field(value) + ",";
    text += fmt::format("{},{}", point.status(), point.run.info.is_estimated());
    for (const Measure& measure : measures())
      text += point.refusal.empty() ? fmt::format(",{}", measure.of(point.run)) : ",";
  }
  return text + "\r\n";
}

Sweep run_sweep(Scenario base, std::vector<SweepAxis> axes, const RunScenario& run, Monitor& monitor) {
  if (axes.empty() || axes.size() > 2) fail("a sweep varies one setting or two");
  if (axes.size() == 2 && axes[0].key == axes[1].key) fail("{} is varied twice", axes[0].key);
  const std::size_t count = axes[0].values.size() * (axes.size() == 2 ? axes[1].values.size() : 1);
  if (count > most_points) fail("this sweep has {} points, and the limit is {}", count, most_points);
  Sweep sweep{std::move(base), std::move(axes), {}};
  for (const std::string& value : sweep.axes[0].values) {
    if (sweep.axes.size() == 1) sweep.points.push_back({{value}});
    for (const std::string& other :
         sweep.axes.size() == 2 ? sweep.axes[1].values : std::vector<std::string>())
      sweep.points.push_back({{value, other}});
  }
  for (const SweepPoint& point : sweep.points) sweep.scenario_of(point);

  monitor.begin("sweeping", count_of(sweep.points));
  parallel_for(count_of(sweep.points), platform::core_count(), [&](int index) {
    SweepPoint& point = sweep.points[index];
    try {
      Monitor inner(&monitor);
      point.run = summary_of(run(sweep.scenario_of(point), inner).jobs);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      point.refusal = error.what();
    }
    monitor.advance(1);
  });
  if (std::ranges::none_of(sweep.points, &std::string::empty, &SweepPoint::refusal))
    fail("{}", sweep.points.front().refusal);
  return sweep;
}

}  // namespace mrlab
