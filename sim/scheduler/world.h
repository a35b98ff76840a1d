#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "cluster/hardware.h"
#include "kernel/fair_share.h"
#include "scheduler/schedule.h"

namespace mrlab {

// The simulated cluster while one job runs on it, and the timeline so far. Whatever is done for an attempt
// ends when the attempt is stopped, and its actions are then never called.
class World {
 public:
  using Condition = std::function<bool()>;
  // Given the bytes that did not arrive.
  using OnBreak = std::function<void(std::int64_t)>;

  World(const ScheduleRequest& job_request, Hdfs& file_system);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  SimTime now() const { return events.now(); }
  void after(double seconds, Action action) { events.after(from_seconds(seconds), std::move(action)); }
  // Fills in the time, and `since` unless there was a wait.
  void note(Incident incident, std::optional<SimTime> since = {});

  AttemptId begin(const Attempt& attempt);
  void keep_while_running(AttemptId attempt, std::shared_ptr<void> object);
  bool is_running(AttemptId attempt) const { return activities_[attempt].is_running; }
  void stop(AttemptId attempt);

  void after(AttemptId attempt, double seconds, Action action);
  FairShare::Handle use(AttemptId attempt, Demand demand, Action done);
  // Acts at once if `condition` holds, and else when a change of health makes it hold, or at the timeout.
  void when(AttemptId attempt, Condition condition, Action action, double timeout = unlimited,
            Action timed_out = {});
  SpanId begin_span(AttemptId attempt, Phase phase, std::optional<OperationId> operation = {});
  void end_span(SpanId span);
  // `fraction_done` is asked of the span while it lasts, whenever a fault is about to strike.
  void watch_span(SpanId span, std::function<double()> fraction_done);
  void before_fault();
  // Records the transfer, waits `latency`, and moves its bytes as `demand` says. It breaks when one of its
  // nodes is out of reach of the next.
  TransferId transfer(Transfer transfer, double latency, Demand demand, Action done, OnBreak broken);
  double bytes_left(TransferId id) const;
  // For a transfer that its owner plays.
  TransferId begin_transfer(Transfer transfer);
  void end_transfer(TransferId id);

  bool is_up(NodeId node) const { return is_up_[node] != 0; }
  bool is_cut_off(RackId rack) const { return is_cut_off_[rack]; }
  // With the ResourceManager, the JobTracker and the NameNode, which lie in no rack and never fail.
  bool is_connected(NodeId node) const { return is_connected_[node] != 0; }
  bool can_reach(NodeId from, NodeId to) const {
    return (is_connected(from) && is_connected(to)) ||
           (is_up(from) && is_up(to) && topology.rack_of(from) == topology.rack_of(to));
  }
  void set_up(NodeId node, bool is_up);
  void set_cut_off(RackId rack, bool is_cut_off);
  // Breaks transfers and ends waits, once a fault has been dealt with.
  void health_changed();

  const ScheduleRequest& request;
  const ClusterSpec& cluster;
  const JobSettings& settings;
  const JobWork& work;
  Hdfs& hdfs;
  Topology topology;
  EventQueue events;
  FairShare resources;
  Hardware hardware;
  Timeline timeline;
  Random replica_choice;
  Random fetch_choice;

 private:
  struct Activity {
    bool is_running = true;
    std::shared_ptr<void> kept;
    std::vector<FairShare::Handle> flows;
    std::vector<SpanId> spans;
    std::vector<TransferId> transfers;
  };
  struct Moving {
    FairShare::Handle flow;
    OnBreak broken;
  };
  struct Wait {
    AttemptId attempt;
    Condition condition;
    Action action;
  };

  AttemptId attempt_of(TransferId id) const { return timeline.spans[timeline.transfers[id].span].attempt; }
  bool is_whole(const Transfer& transfer) const;
  std::int64_t cut_short(TransferId id);
  void note_load(DeviceId device, double fraction);
  void write_load(DeviceId device);

  std::vector<Activity> activities_;
  std::map<TransferId, Moving> moving_;
  std::map<SpanId, std::function<double()>> watched_;
  std::map<int, Wait> waits_;
  int waits_begun_ = 0;
  std::vector<char> is_up_;
  std::vector<char> is_connected_;
  std::vector<bool> is_cut_off_;
  std::vector<int> load_percent_;
  std::vector<int> written_percent_;
  bool is_sample_planned_ = false;
};

}  // namespace mrlab
