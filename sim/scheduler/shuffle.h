#pragma once

#include <map>
#include <vector>

#include "scheduler/job_state.h"

namespace mrlab {

// One reduce attempt's shuffle: it polls for finished maps, fetches their output over several connections,
// and merges in the background what the task's work says was merged meanwhile.
class Shuffle {
 public:
  // Must stay where it is, and alive until `done` has been called.
  Shuffle(World& world, const JobState& job, AttemptId attempt, Action done);

  double fraction_fetched() const;
  // The first of the task's operations that the shuffle does not play.
  OperationId next_operation() const { return next_merge_; }

 private:
  struct Host {
    std::vector<TaskId> waiting;
    bool is_busy = false;
  };

  void poll();
  void start_fetches();
  void fetch_from(NodeId node);
  void fetched(NodeId node, const std::vector<TaskId>& maps);
  void merge_or_finish();

  World& world_;
  const JobState& job_;
  AttemptId attempt_;
  NodeId node_;
  int partition_;
  SpanId span_;
  Action done_;

  int maps_known_ = 0;
  int maps_fetched_ = 0;
  int idle_fetchers_;
  std::map<NodeId, Host> hosts_;
  std::vector<NodeId> ready_hosts_;  // idle, with output waiting

  OperationId next_merge_;
  std::map<OperationId, int> segments_awaited_;
  bool is_merging_ = false;
};

}  // namespace mrlab
