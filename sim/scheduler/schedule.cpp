#include "scheduler/schedule.h"

#include <stdexcept>

#include "scheduler/fault_player.h"
#include "scheduler/speculator.h"

namespace mrlab {

void check_job_fits(const ClusterSpec& cluster, const JobSettings& settings) {
  if (cluster.scheduler != Scheduler::yarn) return;
  const int master_mb = settings.container_mb(settings.master_memory_mb);
  const auto check = [&](std::string_view key, int requested_mb, int taken_mb) {
    const int size = settings.container_mb(requested_mb);
    if (requested_mb > settings.max_allocation_mb) {
      fail("{} asks for {} MB, but yarn.scheduler.maximum-allocation-mb is {}", key, requested_mb,
           settings.max_allocation_mb);
    }
    if (size > settings.node_memory_mb - taken_mb) {
      fail(
          "{} needs a container of {} MB, but no node has more than {} MB free "
          "(yarn.nodemanager.resource.memory-mb)",
          key, size, settings.node_memory_mb - taken_mb);
    }
  };
  check("yarn.app.mapreduce.am.resource.mb", settings.master_memory_mb, 0);
  const int taken_mb = cluster.nodes == 1 ? master_mb : 0;
  check("mapreduce.map.memory.mb", settings.map_memory_mb, taken_mb);
  if (settings.reduces > 0) check("mapreduce.reduce.memory.mb", settings.reduce_memory_mb, taken_mb);
}

bool needs_grouping(const JobWork& work, const JobSettings& settings) {
  constexpr std::int64_t most_exact_segments = 20'000;
  constexpr int most_exact_maps = 2'000;
  if (settings.shuffle_model == "exact") check_job_size(work.maps, work.reduces);
  if (settings.shuffle_model != "auto") return settings.shuffle_model == "grouped";
  return work.is_estimated() &&
         (work.maps > most_exact_maps || std::int64_t{work.maps} * work.reduces > most_exact_segments);
}

Schedule schedule_job(const ScheduleRequest& request, Hdfs& hdfs, Monitor& monitor) {
  monitor.begin("simulating", std::ssize(request.job.work.tasks));
  World world(request, hdfs);
  JobState job(world, monitor);
  FaultPlayer faults(world, job);
  faults.begin();
  job.master().submit();
  world.after(request.cluster.submit_seconds, [&] { speculate(world, job); });
  while (!job.has_ended()) {
    monitor.throw_if_cancelled();
    if (!world.events.step()) throw std::logic_error("the simulated job is stuck");
  }
  return job.take_schedule();
}

}  // namespace mrlab
