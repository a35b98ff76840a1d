#pragma once

#include <array>
#include <deque>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "scheduler/map_servers.h"
#include "scheduler/masters.h"
#include "scheduler/name_node.h"

namespace mrlab {

// What both kinds of master keep track of: attempts, finished tasks and progress. An attempt is open from its
// launch until the master knows what came of it, which for one on a silent node is long after it stopped.
class JobState {
 public:
  struct MapOutput {
    TaskId map;
    NodeId node;
    AttemptId attempt;
    bool is_lost = false;
    int failed_fetches = 0;
  };
  // A task that waits for a further attempt.
  struct Retry {
    TaskKind kind;
    TaskId task;
    SimTime requested;
  };
  struct Report {
    double fraction = 0;
    SimTime at{};
  };

  JobState(World& world, Monitor& monitor);

  Master& master() { return *master_; }
  NameNode& name_node() { return name_node_; }
  MapServers& map_servers() { return map_servers_; }

  // `attempt` needs only its kind, task, node, memory, missed offers and when it was requested.
  AttemptId begin_attempt(Attempt attempt);
  // The attempt ends by itself, which is a failure if it has a mishap or its code fails. Of a task's
  // attempts, the first to end well commits, and the others are killed.
  void end_attempt(AttemptId id, std::optional<Mishap> mishap = {});
  // The master learns of that. Does nothing if the attempt is no longer open.
  void take_report(AttemptId id);
  // The master ends an open attempt.
  void give_up(AttemptId id, Mishap mishap);
  const std::set<AttemptId>& open_attempts() const { return open_; }
  std::vector<AttemptId> open_attempts_on(NodeId node) const;
  // Whether a fault of the scenario makes the attempt fail.
  bool is_doomed(AttemptId id) const;

  // Stops its attempts, without the master's knowing.
  void node_died(NodeId node);
  // The master writes the node off, with its attempts and its map outputs. `since` is its last heartbeat.
  void node_expired(NodeId node, SimTime since);
  void node_rejoined(NodeId node);
  bool is_usable(NodeId node) const { return is_usable_[node]; }
  int usable_nodes() const { return usable_nodes_; }

  // Longest waiting first. They go before all other tasks.
  std::deque<Retry>& retries() { return retries_; }
  // False once another attempt has committed.
  bool is_wanted(TaskId task) const { return !tasks_[task].committer; }
  // A backup does not go to the node of the attempt that it backs up.
  bool may_run_on(TaskId task, NodeId node) const;
  void ask_for_attempt(TaskId task);
  // Whether the task has exactly one attempt, and could have a second.
  bool may_back_up(TaskId task) const;
  // Whether a task of this kind has no attempt, and waits for one.
  bool is_waiting(TaskKind kind) const;
  // Of a job whose code will fail, only the tasks up to the one that fails it are run.
  int maps_to_run() const { return std::min(world_.work.maps, tasks_to_run_); }
  int reduces_to_run() const { return tasks_to_run_ - maps_to_run(); }

  void report_progress(AttemptId id, double fraction);
  const Report& last_report(AttemptId id) const { return reports_[id]; }
  // The client starts to see progress.
  void mark_running() { note_progress(); }

  // In the order they finished. A map that was run again is there again.
  std::span<const MapOutput> map_outputs() const { return outputs_; }
  // A node that has restarted has lost its map outputs, even while the master has not heard of that.
  bool can_fetch(NodeId from, NodeId to) const { return world_.can_reach(from, to) && !is_wiped_[from]; }
  // `output` is an index in map_outputs().
  void report_failed_fetch(int output);
  int finished(TaskKind kind) const { return tallies_[static_cast<int>(kind)].finished; }
  // Over the attempts that have succeeded.
  double mean_seconds(TaskKind kind) const;
  double longest_map_seconds() const { return longest_map_seconds_; }
  bool is_past_slow_start() const;
  bool all_tasks_finished() const;

  void end();
  // Without an attempt, it is for want of nodes.
  void fail(std::optional<AttemptId> fatal_attempt);
  bool has_ended() const { return has_ended_; }
  Schedule take_schedule();

  // The blocks of the task's files, which the first attempt to get that far creates.
  std::pair<BlockId, BlockId> output_blocks(TaskId task, NodeId writer);

 private:
  struct TaskState {
    std::vector<AttemptId> open;
    std::optional<AttemptId> committer;
    std::optional<std::pair<BlockId, BlockId>> blocks;
    std::int64_t progress = 0;  // in millionths, so that sums are exact
    int launched = 0;
    int failures = 0;
    int code_failures = 0;
    bool is_asked_for = false;
  };
  struct Tally {
    int finished = 0;
    int succeeded = 0;
    double seconds = 0;
    std::int64_t progress = 0;
  };

  Attempt& attempt(AttemptId id) { return world_.timeline.attempts[id]; }
  const Attempt& attempt(AttemptId id) const { return world_.timeline.attempts[id]; }
  Tally& tally(TaskKind kind) { return tallies_[static_cast<int>(kind)]; }
  std::optional<int> next_code_failure(TaskId task) const;
  bool is_shuffling(AttemptId id) const;
  void stop(AttemptId id);
  void write_off(AttemptId id, Mishap mishap);
  void close(AttemptId id);
  void task_succeeded(AttemptId id);
  void task_set_back(AttemptId id);
  void lose_output(MapOutput& output, Mishap mishap);
  void update_progress(TaskId task);
  void note_progress();

  World& world_;
  Monitor& monitor_;
  NameNode name_node_;
  MapServers map_servers_;
  int tasks_to_run_;
  std::vector<TaskState> tasks_;
  std::array<Tally, 2> tallies_;
  std::vector<std::vector<bool>> rows_in_use_;
  std::vector<bool> is_usable_;
  std::vector<bool> is_wiped_;
  int usable_nodes_;
  std::set<AttemptId> open_;
  std::vector<Report> reports_;
  std::vector<MapOutput> outputs_;
  std::deque<Retry> retries_;
  double longest_map_seconds_ = 0;
  int shuffling_ = 0;
  int masters_launched_ = 0;
  std::optional<AttemptId> fatal_attempt_;
  bool has_failed_ = false;
  bool has_ended_ = false;
  std::unique_ptr<Master> master_;
};

}  // namespace mrlab
