#pragma once

#include <deque>
#include <span>
#include <vector>

#include "scheduler/world.h"

namespace mrlab {

// What both kinds of master keep track of: attempts, finished tasks and progress.
class JobState {
 public:
  struct MapOutputLocation {
    TaskId map;
    NodeId node;
  };

  JobState(World& world, Monitor& monitor);

  // `attempt` needs neither a row nor times, apart from when it was requested.
  AttemptId begin_attempt(Attempt attempt);
  void end_attempt(AttemptId attempt);
  // The master learns that a map or reduce attempt has ended.
  void task_ended(AttemptId attempt);
  // The failed tasks that wait to be tried again, longest first. They go before all others.
  std::deque<Attempt>& retries() { return retries_; }
  // Of a job that will fail, only the tasks up to the one that fails it are run.
  int maps_to_run() const { return std::min(world_.work.maps, tasks_to_run_); }
  int reduces_to_run() const { return tasks_to_run_ - maps_to_run(); }
  void report_progress(TaskId task, double fraction);
  // The client starts to see progress.
  void mark_running() { note_progress(); }
  void end();

  // In the order they finished.
  std::span<const MapOutputLocation> finished_maps() const { return finished_maps_; }
  int finished_reduces() const { return finished_reduces_; }
  bool is_past_slow_start() const;
  bool all_tasks_finished() const;
  bool has_ended() const { return has_ended_; }

 private:
  void note_progress();

  World& world_;
  Monitor& monitor_;
  std::vector<std::vector<bool>> rows_in_use_;
  std::vector<MapOutputLocation> finished_maps_;
  int finished_reduces_ = 0;
  int tasks_to_run_;
  bool has_given_up_ = false;
  std::deque<Attempt> retries_;
  // In millionths, so that sums are exact.
  std::vector<std::int64_t> progress_;
  std::int64_t map_progress_ = 0;
  std::int64_t reduce_progress_ = 0;
  bool has_ended_ = false;
};

}  // namespace mrlab
