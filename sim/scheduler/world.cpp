#include "scheduler/world.h"

#include <cmath>
#include <utility>

#include "base/numbers.h"

namespace mrlab {

World::World(const ScheduleRequest& job_request, Hdfs& file_system)
    : request(job_request),
      cluster(request.cluster),
      settings(request.settings),
      work(request.job.work),
      hdfs(file_system),
      topology(cluster.topology()),
      resources(events, [this](ResourceId device, double fraction) { note_load(device, fraction); }),
      hardware(cluster, resources),
      replica_choice(request.seed, "replica"),
      fetch_choice(request.seed, "fetch"),
      load_percent_(hardware.devices().size()) {
  timeline.devices = hardware.devices();
}

SpanId World::begin_span(AttemptId attempt, Phase phase, std::optional<OperationId> operation) {
  const bool in_background = operation && work.operations[*operation].is_during_shuffle();
  timeline.spans.push_back({attempt, phase, operation, in_background, now(), now(), {}});
  return count_of(timeline.spans) - 1;
}

void World::transfer(Transfer transfer, double latency, Demand demand, Action done) {
  const TransferId id = count_of(timeline.transfers);
  transfer.start = now();
  timeline.transfers.push_back(std::move(transfer));
  after(latency, [this, id, demand = std::move(demand), done = std::move(done)]() mutable {
    resources.start(std::move(demand), [this, id, done = std::move(done)] {
      timeline.transfers[id].end = now();
      done();
    });
  });
}

void World::note_load(DeviceId device, double fraction) {
  const auto percent = static_cast<int>(std::lround(fraction * 100));
  if (std::exchange(load_percent_[device], percent) != percent)
    timeline.loads.push_back({device, now(), percent});
}

}  // namespace mrlab
