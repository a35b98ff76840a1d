#include "viz/model/what_if.h"

#include <fmt/core.h>

#include "analysis/narration.h"

namespace mrlab::viz {
namespace {

constexpr int most_attempts_offered = 3;

// A fault names a task, and meets the earliest of its attempts that runs.
void add_failures(const Replay& replay, NodeId node, SimTime time, std::vector<WhatIf>& choices) {
  const std::vector<int>& lanes = replay.index().first_lane_of_node;
  for (int lane = lanes[node], offered = 0; lane < lanes[node + 1] && offered < most_attempts_offered;
       ++lane) {
    const std::optional<SpanId> span = replay.span_in_lane(lane, time);
    if (!span) continue;
    const Attempt& attempt = replay.timeline().attempts[replay.timeline().spans[*span].attempt];
    if (attempt.end <= time || attempt.purpose == Purpose::backup || attempt.kind > TaskKind::master)
      continue;
    const std::string name = attempt_name(replay.run(), attempt);
    choices.push_back({"Crash " + name, {.kind = FaultKind::fail, .task = attempt.task ? name : "master"}});
    ++offered;
  }
}

// The replica is of a block that a map has still to read, if the node has such a one.
void add_corruption(const Replay& replay, NodeId node, SimTime time, std::vector<WhatIf>& choices) {
  const Recording& run = replay.run();
  for (TaskId map = 0; map < run.work.maps; ++map) {
    const Split& split = run.work.splits[map];
    const std::span<const SpanId> spans =
        replay.index().spans_of_attempt[replay.index().attempt_of_task[map]];
    if (split.length == 0 || spans.empty() || run.timeline.spans[spans.front()].end <= time) continue;
    const HdfsFile& file = run.layout.files[split.file];
    const BlockId block = file.block_at(split.offset);
    if (replay.health().of_replica(run, block, node, time) != ReplicaHealth::sound) continue;
    choices.push_back(
        {"Corrupt its replica of " + block_name(run, block),
         {.kind = FaultKind::corrupt, .node = node, .file = file.path, .block = block - file.first_block}});
    return;
  }
}

}  // namespace

std::vector<WhatIf> what_ifs(const Replay& replay, NodeId node, SimTime time) {
  const NodeHealth health = replay.health().of_node(node, time);
  const std::string name = node_name(node);
  const RackId rack = replay.run().info.topology().rack_of(node);
  std::vector<WhatIf> choices;
  if (health.is_dead) {
    choices.push_back({"Bring back " + name, {.kind = FaultKind::revive, .node = node}});
  } else {
    choices.push_back({"Kill " + name, {.kind = FaultKind::kill, .node = node}});
    choices.push_back({"Make it 10× slower", {.kind = FaultKind::slow, .node = node, .factor = 10}});
    choices.push_back(
        {"Make its disk 10× slower", {.kind = FaultKind::slow_disk, .node = node, .factor = 10}});
  }
  if (health.is_slow())
    choices.push_back({"Give it back its speed", {.kind = FaultKind::slow, .node = node}});
  choices.push_back({fmt::format("{} {}", health.is_cut_off ? "Reconnect" : "Cut off", rack_name(rack)),
                     {.kind = health.is_cut_off ? FaultKind::reconnect : FaultKind::cut, .rack = rack}});
  if (health.is_silent()) return choices;
  add_failures(replay, node, time, choices);
  add_corruption(replay, node, time, choices);
  return choices;
}

std::string describe(const NodeHealth& health) {
  if (health.is_silent())
    return fmt::format("{}{}", health.is_dead ? "dead" : "cut off",
                       health.is_expired ? ", written off" : ", not yet noticed");
  if (health.processor_slowdown > 1) return fmt::format("{:g}× slower", health.processor_slowdown);
  return health.is_slow() ? fmt::format("disk {:g}× slower", health.disk_slowdown) : "";
}

}  // namespace mrlab::viz
