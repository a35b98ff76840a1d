#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "scheduler/job_state.h"

namespace mrlab {

// One reduce attempt's shuffle: it polls for finished maps, has their output fetched, and merges in the
// background what the task's work says was merged meanwhile. Outputs are indexes in the job's map outputs.
class Shuffle {
 public:
  // Must stay where it is while the attempt runs.
  Shuffle(World& world, JobState& job, AttemptId attempt, Action done);
  Shuffle(const Shuffle&) = delete;
  Shuffle& operator=(const Shuffle&) = delete;
  virtual ~Shuffle() = default;

  double fraction_fetched() const;
  // The first of the task's operations that the shuffle does not play.
  OperationId next_operation() const { return next_merge_; }

 protected:
  // The outputs from `first` up to outputs_known_ are new, and those that were lost are known to be.
  virtual void polled(int first) = 0;

  const JobState::MapOutput& output(int index) const { return job_.map_outputs()[index]; }
  Segment segment_of(int index) const { return world_.work.segment(output(index).map, partition_); }
  bool is_needed(int index) const { return !output(index).is_lost && !is_taken_[output(index).map]; }
  bool is_done() const { return maps_fetched_ == world_.work.maps; }
  // Calls `connected` when the node answers, unless the shuffle is done by then. Otherwise the outputs are
  // reported, and `failed` is given the seconds for which to leave the node alone.
  void connect(NodeId node, const std::vector<int>& outputs, Action connected,
               std::function<void(double)> failed);
  void fetched(int index);
  void merge_or_finish();

  World& world_;
  JobState& job_;
  AttemptId attempt_;
  NodeId node_;
  int partition_;
  SpanId span_;
  int outputs_known_ = 0;
  std::vector<bool> is_taken_;  // by map: fetched, or on its way

 private:
  void poll();
  bool is_hopeless() const;
  bool has_inputs_of(OperationId merge);

  Action done_;
  int maps_fetched_ = 0;
  OperationId next_merge_;
  std::map<OperationId, int> segments_awaited_;
  int segments_merged_ = 0;
  bool is_merging_ = false;
  bool has_ended_ = false;

  std::map<int, int> failures_;  // by output
  int failure_count_ = 0;
  SimTime last_fetch_;
};

// Each fetcher takes some outputs from one node at a time.
std::unique_ptr<Shuffle> make_exact_shuffle(World& world, JobState& job, AttemptId attempt, Action done);
// One transfer stands for all the fetches of a large batch of outputs.
std::unique_ptr<Shuffle> make_grouped_shuffle(World& world, JobState& job, AttemptId attempt, Action done);

inline constexpr int most_outputs_per_fetch = 20;

}  // namespace mrlab
