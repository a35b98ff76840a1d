#include "scheduler/fault_player.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/numbers.h"
#include "base/text.h"

namespace mrlab {
namespace {

constexpr double datanode_heartbeat_seconds = 3;

std::vector<NodeId> random_nodes(int count, int nodes, Random random) {
  std::vector<NodeId> all(nodes);
  std::iota(all.begin(), all.end(), 0);
  for (int index = 0; index < count; ++index) std::swap(all[index], all[index + random.below(nodes - index)]);
  all.resize(count);
  std::ranges::sort(all);
  return all;
}

}  // namespace

std::string fault_name_of(const JobWork& work, const Attempt& attempt) {
  const std::string_view kind = name_of(attempt.kind);
  return attempt.task ? fmt::format("{} {}", kind, work.tasks[*attempt.task].number) : std::string(kind);
}

void FaultPlayer::begin() {
  const ClusterSpec& cluster = world_.cluster;
  const auto stragglers = static_cast<int>(std::lround(cluster.straggler_share * cluster.nodes));
  if (cluster.straggler_slowdown > 1) {
    slow_down(random_nodes(stragglers, cluster.nodes, {world_.request.seed, "stragglers"}),
              FaultKind::slow_processor, cluster.straggler_slowdown);
  }
  for (int index = 0; const Fault& fault : world_.request.faults) plan(fault, index++);
  std::ranges::stable_sort(past_, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [time, action] : past_) action(time);
  if (!past_.empty()) settle();
}

void FaultPlayer::plan_at(SimTime time, const std::function<void(SimTime)>& action, bool may_help) {
  time -= world_.request.submitted;
  if (time < SimTime()) {
    past_.emplace_back(time, action);
    return;
  }
  helps_to_come_ += may_help ? 1 : 0;
  world_.events.at(time, [this, time, action, may_help] {
    helps_to_come_ -= may_help ? 1 : 0;
    world_.before_fault();
    action(time);
    settle();
  });
}

void FaultPlayer::plan(const Fault& fault, int index) {
  const FaultKind kind = fault.kind;
  const SimTime at = fault.at.value_or(SimTime());
  if (kind == FaultKind::fail || kind == FaultKind::corrupt) {
    if (kind == FaultKind::fail && !fault.at && world_.request.submitted == SimTime()) check_task(fault);
    if (at < world_.request.submitted || (kind == FaultKind::fail && !fault.at)) return;
    plan_at(at, [this, &fault](SimTime) {
      fault.kind == FaultKind::fail ? fail_running(fault) : corrupt(fault);
    });
    return;
  }
  const auto set = [this, &fault, nodes = nodes_of(fault, index)](bool is_broken) {
    return [this, &fault, nodes, is_broken](SimTime time) {
      if (fault.is_slowdown()) {
        slow_down(nodes, fault.kind, is_broken ? fault.factor : 1);
      } else if (fault.kind == FaultKind::kill || fault.kind == FaultKind::revive) {
        set_up(nodes, !is_broken, time);
      } else {
        set_cut_off(*fault.rack, is_broken, time);
      }
    };
  };
  const bool mends = kind == FaultKind::revive || kind == FaultKind::reconnect;
  plan_at(at, set(!mends), mends);
  if (fault.lasts) plan_at(at + *fault.lasts, set(false), kind == FaultKind::kill || kind == FaultKind::cut);
}

std::vector<NodeId> FaultPlayer::nodes_of(const Fault& fault, int index) const {
  if (fault.node) return {*fault.node};
  if (!fault.rack)
    return random_nodes(fault.count, world_.cluster.nodes,
                        {world_.request.seed, fmt::format("fault {}", index)});
  const NodeId first = world_.topology.first_node(*fault.rack);
  std::vector<NodeId> nodes(world_.topology.first_node(*fault.rack + 1) - first);
  std::iota(nodes.begin(), nodes.end(), first);
  return nodes;
}

void FaultPlayer::check_task(const Fault& fault) const {
  if (number_in(fault.task, "map ") >= world_.work.maps ||
      number_in(fault.task, "reduce ") >= world_.work.reduces) {
    fail("{}there is no {}; the job has {} and {}, counted from 0", fault.origin, fault.task,
         counted(world_.work.maps, "map"), counted(world_.work.reduces, "reducer"));
  }
  if (fault.task == "master" && world_.cluster.scheduler != Scheduler::yarn)
    fail("{}a cluster with slots has no application master", fault.origin);
}

void FaultPlayer::set_up(const std::vector<NodeId>& nodes, bool is_up, SimTime time) {
  for (const NodeId node : nodes) {
    if (world_.is_up(node) == is_up) continue;
    world_.note({is_up ? IncidentKind::node_returned : IncidentKind::node_died, node});
    world_.set_up(node, is_up);
    nodes_[node].has_restarted = true;
    if (!is_up) job_.node_died(node);
    notice(node, time);
  }
}

void FaultPlayer::set_cut_off(RackId rack, bool is_cut_off, SimTime time) {
  if (world_.is_cut_off(rack) == is_cut_off) return;
  const NodeId first = world_.topology.first_node(rack);
  world_.note({is_cut_off ? IncidentKind::rack_cut : IncidentKind::rack_reconnected, first});
  world_.set_cut_off(rack, is_cut_off);
  for (NodeId node = first; node < world_.topology.first_node(rack + 1); ++node) notice(node, time);
}

void FaultPlayer::slow_down(const std::vector<NodeId>& nodes, FaultKind kind, double factor) {
  IncidentKind incident = IncidentKind::node_slowed;
  if (kind != FaultKind::slow)
    incident = kind == FaultKind::slow_disk ? IncidentKind::disk_slowed : IncidentKind::processor_slowed;
  for (const NodeId node : nodes) {
    world_.note({.kind = incident, .node = node, .amount = factor});
    if (kind != FaultKind::slow_processor)
      world_.hardware.slow_down(node_device(node, DeviceKind::disk), factor);
    if (kind != FaultKind::slow_disk)
      world_.hardware.slow_down(node_device(node, DeviceKind::processor), factor);
  }
}

void FaultPlayer::fail_running(const Fault& fault) {
  check_task(fault);
  const auto running = std::ranges::find_if(job_.open_attempts(), [&](AttemptId id) {
    return world_.is_running(id) && fault_name_of(world_.work, world_.timeline.attempts[id]) == fault.task;
  });
  if (running != job_.open_attempts().end()) job_.end_attempt(*running, Mishap::injected);
}

void FaultPlayer::corrupt(const Fault& fault) {
  const Layout& layout = world_.hdfs.layout();
  const auto file = std::ranges::find_if(layout.files, [&](const HdfsFile& each) {
    return each.path == fault.file || each.path.ends_with("/" + fault.file);
  });
  if (file == layout.files.end()) fail("{}HDFS has no file {}", fault.origin, in_quotes(fault.file));
  const std::int64_t blocks = divide_up(file->size, file->block_size);
  if (fault.block >= blocks) {
    fail("{}{} has {}, counted from 0, so there is no block {}", fault.origin, in_quotes(fault.file),
         counted(blocks, "block"), fault.block);
  }
  const BlockId block = file->first_block + fault.block;
  NameNode& name_node = job_.name_node();
  int left = fault.count;
  for (const NodeId node : name_node.locations(block)) {
    if (fault.node.value_or(node) == node && left-- > 0) name_node.corrupt(block, node);
  }
  if (fault.node && left == fault.count &&
      std::ranges::count(layout.blocks[block].replicas, *fault.node) == 0) {
    fail("{}{} has no replica of block {} of {}", fault.origin, node_name(*fault.node), fault.block,
         in_quotes(fault.file));
  }
}

// A node that has restarted registers anew, and so is written off at once, with all that it had.
void FaultPlayer::notice(NodeId id, SimTime time) {
  Node& node = nodes_[id];
  if (std::exchange(node.is_heard, world_.is_connected(id)) == world_.is_connected(id)) return;
  ++node.changes;
  if (node.is_heard) {
    if (std::exchange(node.has_restarted, false) && job_.is_usable(id))
      job_.node_expired(id, node.silent_since);
    if (!job_.is_usable(id)) job_.node_rejoined(id);
    if (job_.name_node().is_dead(id)) job_.name_node().take_back(id);
    return;
  }
  node.silent_since = time;
  const JobSettings& settings = world_.settings;
  if_still_silent(id, settings.node_expiry_ms / 1000.0, [this, id, time] { job_.node_expired(id, time); });
  if_still_silent(id, 2 * (settings.datanode_recheck_ms / 1000.0) + 10 * datanode_heartbeat_seconds,
                  [this, id, time] { job_.name_node().declare_dead(id, time); });
  if (settings.task_timeout_ms >= settings.node_expiry_ms) return;
  if_still_silent(id, settings.task_timeout_ms / 1000.0, [this, id] {
    for (const AttemptId attempt : job_.open_attempts_on(id)) {
      if (world_.timeline.attempts[attempt].task) job_.give_up(attempt, Mishap::timed_out);
    }
  });
}

void FaultPlayer::if_still_silent(NodeId id, double seconds, Action action) {
  world_.events.at(std::max(world_.now(), nodes_[id].silent_since + from_seconds(seconds)),
                   [this, id, changes = nodes_[id].changes, action = std::move(action)] {
                     if (nodes_[id].changes != changes) return;
                     action();
                     settle();
                   });
}

void FaultPlayer::settle() {
  if (job_.has_ended()) return;
  job_.name_node().health_changed();
  job_.map_servers().health_changed();
  world_.health_changed();
  job_.master().wake();
  if (helps_to_come_ == 0 && !job_.master().can_go_on()) job_.fail({});
}

}  // namespace mrlab
