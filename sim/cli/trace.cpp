#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <range/v3/view/filter.hpp>

#include "analysis/key_path.h"
#include "analysis/narration.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "recording/recording_file.h"

namespace mrlab::cli {
namespace {

Json path_as_json(const Replay& replay, const KeyPath& path) {
  const JobWork& work = replay.work();
  Json inputs = Json::array();
  for (const CallId id : path.lines()) {
    const Call& line = work.calls[id];
    const TaskId map = replay.operation_of(line).task;
    inputs.push_back({{"file", replay.run().layout.files[work.file_of(line)].path},
                      {"offset", line.offset < 0 ? Json() : Json(line.offset)},
                      {"line", line.value},
                      {"map", map}});
  }
  Json calls = Json::array();
  const auto is_grouped = [&](CallId id) {
    return replay.operation_of(work.calls[id]).kind != OperationKind::map;
  };
  for (const CallId id : path.calls() | ranges::views::filter(is_grouped)) {
    const Operation& operation = replay.operation_of(work.calls[id]);
    calls.push_back({{"task", task_name(replay.run(), operation.task)},
                     {"operation", name_of(operation.kind)},
                     {"key", work.calls[id].key},
                     {"value_count", work.calls[id].values},
                     {"values", work.calls[id].value}});
  }
  Json outputs = Json::array();
  for (const PairId id : path.outputs()) {
    const Pair& pair = work.pairs[id];
    outputs.push_back({{"file", part_file_name(replay, work.operations[pair.operation].task)},
                       {"key", pair.key},
                       {"value", pair.value}});
  }
  return {{"key", path.key()},
          {"complete", path.coverage() == KeyPath::Coverage::whole},
          {"lineage", path.is_by_task() ? "task" : "record"},
          {"inputs", std::move(inputs)},
          {"calls", std::move(calls)},
          {"outputs", std::move(outputs)}};
}

void print_path(const Replay& replay, const KeyPath& path) {
  fmt::print("{}\n", in_quotes(path.key()));
  for (const std::string& sentence : path.summary()) fmt::print("  {}\n", sentence);
  fmt::print("\nInput\n");
  for (const CallId id : path.lines()) {
    const Call& line = replay.work().calls[id];
    fmt::print("  {} at {}: {}\n", printable(replay.run().file_uses[replay.work().file_of(line)].name),
               line.offset < 0 ? "key " + in_quotes(line.key) : fmt::format("byte {}", line.offset),
               printable(line.value, 100));
  }
  fmt::print("\nPath\n");
  for (StepId step = 0; step <= replay.last_step(); ++step) {
    if (path.has_step(replay, step))
      fmt::print("  {:7.2f} s  {}\n", to_seconds(replay.steps()[step].at), narrate(replay, step));
  }
}

}  // namespace

void trace(const std::string& run, const std::string& key, bool json, std::optional<int> job) {
  std::vector<Recording> jobs = read_recording(Workspace::from_environment().find(run));
  if (job && (*job < 1 || *job > count_of(jobs))) fail("this run has {}", counted(count_of(jobs), "job"));
  const Replay replay(std::move(jobs[job.value_or(count_of(jobs)) - 1]));
  if (replay.run().info.is_real()) fail("this is a real job, whose records are not known");
  if (replay.work().is_estimated())
    fail(
        "this run is estimated, and has no whole paths; run its sample with --stands-for none, and trace "
        "that");
  const KeyPath path(replay, key);
  if (path.coverage() == KeyPath::Coverage::sample) {
    fail("this run is large and keeps only a sample of its records; run it again with --follow {}", key);
  }
  if (path.is_empty()) fail("no pair in this run has the key {}", in_quotes(key));
  if (json) {
    print_json(path_as_json(replay, path));
  } else {
    print_path(replay, path);
  }
}

}  // namespace mrlab::cli
