#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scheduler/job_state.h"

namespace mrlab {

// How a fault names the attempt's task: "map 3", "reduce 0" or "master".
std::string fault_name_of(const JobWork& work, const Attempt& attempt);

// Carries out the faults, and lets the masters notice them when they would. Those from before the job's
// submission are in force from its start.
class FaultPlayer {
 public:
  FaultPlayer(World& world, JobState& job) : world_(world), job_(job), nodes_(world.cluster.nodes) {}

  // A fault that names a task or a replica that does not exist fails the run, at the latest when it is due.
  void begin();

 private:
  struct Node {
    bool is_heard = true;
    bool has_restarted = false;
    SimTime silent_since{};
    int changes = 0;  // tells a timer whether it is still of use
  };

  void plan(const Fault& fault, int index);
  void plan_at(SimTime time, const std::function<void(SimTime)>& action, bool may_help = false);
  std::vector<NodeId> nodes_of(const Fault& fault, int index) const;
  void set_up(const std::vector<NodeId>& nodes, bool is_up, SimTime time);
  void set_cut_off(RackId rack, bool is_cut_off, SimTime time);
  void slow_down(const std::vector<NodeId>& nodes, FaultKind kind, double factor);
  void fail_running(const Fault& fault);
  void corrupt(const Fault& fault);
  void check_task(const Fault& fault) const;
  void notice(NodeId id, SimTime time);
  void if_still_silent(NodeId id, double seconds, Action action);
  void settle();

  World& world_;
  JobState& job_;
  std::vector<Node> nodes_;
  std::vector<std::pair<SimTime, std::function<void(SimTime)>>> past_;
  int helps_to_come_ = 0;
};

}  // namespace mrlab
