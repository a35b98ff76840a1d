#include "calibration/milestones.h"

#include <algorithm>

#include "base/numbers.h"

namespace mrlab::calibration {
namespace {

using enum Milestone;

class Means {
 public:
  void add(Milestone milestone, SimTime time) {
    sums_[static_cast<std::size_t>(milestone)] += to_seconds(time);
    ++counts_[static_cast<std::size_t>(milestone)];
  }
  Milestones result() const {
    Milestones means;
    for (std::size_t index = 0; index < milestone_count; ++index) {
      if (counts_[index] > 0) means[index] = sums_[index] / counts_[index];
    }
    return means;
  }

 private:
  std::array<double, milestone_count> sums_{};
  std::array<int, milestone_count> counts_{};
};

// Of one attempt.
struct Moments {
  std::optional<SimTime> input_end;
  SimTime processor_time{};
};

std::vector<Moments> moments_of(const Timeline& timeline) {
  std::vector<Moments> all(timeline.attempts.size());
  for (const Span& span : timeline.spans) {
    const Attempt& attempt = timeline.attempts[span.attempt];
    const Phase taking_input = !attempt.task ? Phase::start : Phase::map;
    if ((span.phase == taking_input || span.phase == Phase::shuffle) && span.end < attempt.end)
      all[span.attempt].input_end = span.end;
    if (span.phase != Phase::start) all[span.attempt].processor_time += span.processor_time;
  }
  return all;
}

Milestones measure(const Timeline& timeline, const std::vector<Moments>& moments) {
  Means means;
  SimTime first = timeline.end;
  SimTime last_map{};
  SimTime last_task{};
  for (const Attempt& attempt : timeline.attempts) {
    if (!attempt.task || attempt.outcome != Outcome::succeeded) continue;
    first = std::min(first, attempt.start);
    last_task = std::max(last_task, attempt.end);
    if (attempt.kind == TaskKind::map) last_map = std::max(last_map, attempt.end);
  }
  for (AttemptId id = 0; id < count_of(moments); ++id) {
    const Attempt& attempt = timeline.attempts[id];
    const std::optional<SimTime> input_end = moments[id].input_end;
    if (attempt.outcome != Outcome::succeeded) continue;
    if (moments[id].processor_time > SimTime() && attempt.task)
      means.add(processor_time, moments[id].processor_time);
    if (attempt.kind == TaskKind::map) means.add(map_time, attempt.end - attempt.start);
    if (!input_end) continue;
    if (attempt.kind == TaskKind::master) {
      means.add(master_start, attempt.start);
      means.add(master_ready, *input_end);
    }
    if (attempt.task)
      means.add(attempt.kind == TaskKind::map ? map_tail : reduce_tail, attempt.end - *input_end);
    if (attempt.kind == TaskKind::reduce)
      means.add(shuffle_tail, *input_end - std::max(attempt.start, last_map));
  }
  means.add(first_launch, first);
  means.add(maps_end, last_map);
  means.add(wind_up, timeline.end - last_task);
  means.add(job_time, timeline.end);
  return means.result();
}

}  // namespace

Milestones milestones_of(const Timeline& simulated) { return measure(simulated, moments_of(simulated)); }

Milestones milestones_of(const Recording& real) {
  std::vector<Moments> moments = moments_of(real.timeline);
  for (const auto& [attempt, counter, value] : real.real.attempt_counters) {
    if (counter == Counter::cpu_milliseconds)
      moments[attempt].processor_time = std::chrono::milliseconds(value);
  }
  return measure(real.timeline, moments);
}

}  // namespace mrlab::calibration
