#pragma once

#include <memory>

#include "scheduler/world.h"

namespace mrlab {

class JobState;

// Decides when and where each task runs, and ends the job.
class Master {
 public:
  virtual ~Master() = default;
  virtual void submit() = 0;

  // Whether the job has a master now that can act.
  virtual bool is_awake() const = 0;
  // Whether an attempt on the node could talk to the job's master now.
  virtual bool hears(NodeId node) const = 0;
  // The attempt has ended by itself. Sooner or later, this must lead to JobState::take_report().
  virtual void attempt_ended(AttemptId id) = 0;
  // The attempt's container or slot is free, and the job knows what came of it.
  virtual void attempt_settled(AttemptId id) = 0;
  // There may be new work, or new room for it.
  virtual void wake() = 0;
  // Called once the node's attempts are settled, and when it can be used again.
  virtual void node_usable(NodeId node, bool is_usable) = 0;
  // Whether some task of this kind still waits for its first attempt.
  virtual bool has_unplaced(TaskKind kind) const = 0;
  // Whether the usable nodes have room for the rest of the job.
  virtual bool can_go_on() const = 0;
};

// YARN's capacity scheduler together with a MapReduce application master.
std::unique_ptr<Master> make_yarn_master(World& world, JobState& job);
// Hadoop 1's JobTracker.
std::unique_ptr<Master> make_slot_master(World& world, JobState& job);

}  // namespace mrlab
