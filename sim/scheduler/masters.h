#pragma once

#include <memory>

#include "scheduler/job_state.h"

namespace mrlab {

// Decides when and where each task runs, and ends the job.
class Master {
 public:
  virtual ~Master() = default;
  virtual void submit() = 0;
};

// YARN's capacity scheduler together with a MapReduce application master.
std::unique_ptr<Master> make_yarn_master(World& world, JobState& job);
// Hadoop 1's JobTracker.
std::unique_ptr<Master> make_slot_master(World& world, JobState& job);

}  // namespace mrlab
