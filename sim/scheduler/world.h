#pragma once

#include <vector>

#include "cluster/hardware.h"
#include "kernel/fair_share.h"
#include "scheduler/schedule.h"

namespace mrlab {

// The simulated cluster while one job runs on it, and the timeline so far.
class World {
 public:
  World(const ScheduleRequest& job_request, Hdfs& file_system);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  SimTime now() const { return events.now(); }
  void after(double seconds, Action action) { events.after(from_seconds(seconds), std::move(action)); }

  SpanId begin_span(AttemptId attempt, Phase phase, std::optional<OperationId> operation = {});
  void end_span(SpanId span) { timeline.spans[span].end = now(); }
  // Records the transfer, waits `latency`, and moves its bytes as `demand` says.
  void transfer(Transfer transfer, double latency, Demand demand, Action done);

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
  void note_load(DeviceId device, double fraction);

  std::vector<int> load_percent_;
};

}  // namespace mrlab
