#include "study/compare.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <future>

#include "base/text.h"
#include "base/utf8.h"
#include "cli/json_output.h"
#include "cli/study_commands.h"
#include "study/documents.h"

namespace mrlab::cli {
namespace {

constexpr std::size_t most_lines = 20;

template <class Value>
Json rows_as_json(const std::vector<Comparison::Row<Value>>& rows) {
  Json object = Json::object();
  for (const auto& [name, values] : rows) object[name] = values;
  return object;
}

Json path_as_json(const RunView& run, const std::vector<PathStep>& path) {
  Json steps = Json::array();
  for (const PathStep& step : path)
    steps.push_back({{"what", name_of(run, step)},
                     {"activity", activity_of(step)},
                     {"start", to_seconds(step.start)},
                     {"end", to_seconds(step.end)}});
  return steps;
}

Json as_json(const Comparison& comparison, const std::array<RunView, 2>& runs, Json summaries) {
  Json keys = Json::array();
  for (const KeyDifference& key : comparison.answers.smallest_keys)
    keys.push_back(
        {{"key", key.key}, {"values", key.values}, {"stage", key.stage.empty() ? Json() : Json(key.stage)}});
  return {{"runs", std::move(summaries)},
          {"summary", comparison.sentences},
          {"settings", rows_as_json(comparison.settings)},
          {"code", comparison.code},
          {"input", comparison.input},
          {"counters", rows_as_json(comparison.counters)},
          {"phases", rows_as_json(comparison.phases)},
          {"output",
           {{"agreement", name_of(comparison.answers.agreement)},
            {"differing_keys", comparison.answers.differing_keys},
            {"keys", std::move(keys)}}},
          {"critical_paths",
           {path_as_json(runs[0], comparison.paths[0]), path_as_json(runs[1], comparison.paths[1])}}};
}

template <class Item, class Text>
void print_list(std::string_view title, const std::vector<Item>& items, const Text& text_of) {
  fmt::print("\n{}{}\n", title, items.empty() ? ": the same" : "");
  for (std::size_t index = 0; index < std::min(items.size(), most_lines); ++index)
    fmt::print("  {}\n", printable(text_of(items[index])));
  if (items.size() > most_lines) fmt::print("  … and {} more; --json has all\n", items.size() - most_lines);
}

void print(const Comparison& comparison, const std::array<RunView, 2>& runs) {
  for (std::size_t side = 0; side < 2; ++side)
    fmt::print("{}: {}\n", side == 0 ? "A" : "B", printable(runs[side].last().info.name));
  fmt::print("\n");
  for (const std::string& sentence : comparison.sentences) fmt::print("{}\n", sentence);
  fmt::print("{}\n", verdict_on(comparison.answers));
  for (const KeyDifference& key : comparison.answers.smallest_keys) fmt::print("  {}\n", text_of(key));
  print_list("Settings", comparison.settings, [](const auto& row) {
    return fmt::format("{}: {} → {}", row.name, row.values[0], row.values[1]);
  });
  print_list("Code", comparison.code, std::identity());
  print_list("Input", comparison.input, std::identity());
  print_list("Counters", comparison.counters, [](const auto& row) {
    return fmt::format("{:<30}{:>16}{:>16}{:>8}", row.name, with_commas(row.values[0]),
                       with_commas(row.values[1]),
                       change_text(static_cast<double>(row.values[0]), static_cast<double>(row.values[1])));
  });
  if (comparison.phases.empty()) return;
  print_list("Seconds in each phase, over all tasks", comparison.phases, [](const auto& row) {
    return fmt::format("{:<30}{:>16.1f}{:>16.1f}{:>8}", row.name, row.values[0], row.values[1],
                       change_text(row.values[0], row.values[1]));
  });
  for (std::size_t side = 0; side < 2; ++side) {
    print_list(side == 0 ? "A's critical path" : "B's critical path", comparison.paths[side],
               [&](const PathStep& step) {
                 return fmt::format("{:8.2f} s  {}", to_seconds(step.end - step.start),
                                    name_of(runs[side], step));
               });
  }
}

}  // namespace

void compare(const std::string& first, const std::string& second, bool json) {
  const Workspace workspace = Workspace::from_environment();
  const std::array files = {workspace.find(first), workspace.find(second)};
  auto loading = std::async(std::launch::async, load_run, workspace, files[1]);
  const std::array loaded = {load_run(workspace, files[0]), loading.get()};
  const std::array runs = {RunView(loaded[0]), RunView(loaded[1])};
  const Comparison comparison = compare_runs(runs[0], runs[1]);
  if (json) {
    print_json(as_json(comparison, runs,
                       {run_as_json(workspace.id_of(files[0]), runs[0].summary()),
                        run_as_json(workspace.id_of(files[1]), runs[1].summary())}));
  } else {
    print(comparison, runs);
  }
}

}  // namespace mrlab::cli
