#pragma once

#include <span>
#include <vector>

#include "mapreduce/job_settings.h"
#include "scale/profile.h"

// The operations of one task at full size, with ids that count from zero. The engine plans their merges, as
// it does for real files.
namespace mrlab {

struct MapPlan {
  std::vector<Operation> operations;
  std::int64_t pairs = 0;  // from map()
  MapTotal output;
};

MapPlan plan_map(const MapProfile& profile, const JobSettings& settings, std::int64_t input_bytes);

// Gives the operations their ids in the job.
void append_task(JobWork& work, TaskKind kind, int number, std::span<const Operation> operations);

[[noreturn]] void fail_for_spills(const JobSettings& settings);

// What reduce() itself does is left for the caller to fill in.
std::vector<Operation> plan_reduce(const JobSettings& settings, std::span<const MapTotal> maps, double share);

}  // namespace mrlab
