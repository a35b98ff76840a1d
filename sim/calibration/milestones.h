#pragma once

#include <array>
#include <optional>

#include "recording/recording.h"

namespace mrlab::calibration {

// The figures that a history and a simulation both have, in seconds. Those of tasks are means over the
// attempts that succeeded.
enum class Milestone : std::uint8_t {
  master_start,
  master_ready,
  first_launch,
  map_time,
  map_tail,  // after the last record
  maps_end,
  shuffle_tail,    // after the later of the reducer's start and the last map's end
  reduce_tail,     // after the shuffle
  processor_time,  // of a task, once its JVM has started
  wind_up,
  job_time,
};
inline constexpr std::size_t milestone_count = static_cast<std::size_t>(Milestone::job_time) + 1;

// None where the job or its history has no such thing.
using Milestones = std::array<std::optional<double>, milestone_count>;

Milestones milestones_of(const Timeline& simulated);
Milestones milestones_of(const Recording& real);

}  // namespace mrlab::calibration
