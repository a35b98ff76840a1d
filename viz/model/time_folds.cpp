#include "viz/model/time_folds.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mrlab::viz {
namespace {

constexpr SimTime shortest_wait = from_seconds(25);
constexpr SimTime margin = from_seconds(1);
// Of the time that is not folded.
constexpr double share_of_each = 0.09;

using Stretch = std::pair<SimTime, SimTime>;

// The wait before the first work is the job's start-up, and is left as it is.
std::vector<Stretch> idle_stretches(const Timeline& timeline) {
  std::vector<Stretch> idle;
  std::vector<bool> is_busy(timeline.devices.size());
  int busy = 0;
  for (std::size_t index = 0; index < timeline.loads.size(); ++index) {
    const Load& load = timeline.loads[index];
    busy += static_cast<int>(load.percent > 0) - static_cast<int>(is_busy[load.device]);
    is_busy[load.device] = load.percent > 0;
    const SimTime next = index + 1 < timeline.loads.size() ? timeline.loads[index + 1].at : timeline.end;
    if (busy == 0 && next - load.at >= shortest_wait) idle.emplace_back(load.at, next);
  }
  return idle;
}

}  // namespace

TimeFolds::TimeFolds(const Replay& replay) {
  SimTime unfolded = replay.timeline().end;
  for (auto [from, to] : idle_stretches(replay.timeline())) {
    for (StepId step = replay.at_time(from).step + 1; from < to && step <= replay.last_step(); ++step) {
      const SimTime until = std::min(to, replay.steps()[step].at);
      if (until - from >= shortest_wait) {
        folds_.push_back({from + margin, until - margin, 0, 0});
        unfolded -= until - from - 2 * margin;
      }
      from = until;
    }
  }
  double saved = 0;
  for (Fold& fold : folds_) {
    const double length = to_seconds(fold.end - fold.start);
    fold.shown_start = to_seconds(fold.start) - saved;
    saved += std::max(0.0, length - share_of_each * to_seconds(unfolded));
    fold.shown_end = to_seconds(fold.end) - saved;
  }
}

double TimeFolds::shown(SimTime time) const {
  const auto after = std::ranges::upper_bound(folds_, time, {}, &Fold::start);
  if (after == folds_.begin()) return to_seconds(time);
  const Fold& fold = *(after - 1);
  if (time >= fold.end) return fold.shown_end + to_seconds(time - fold.end);
  return std::lerp(fold.shown_start, fold.shown_end,
                   ratio((time - fold.start).count(), (fold.end - fold.start).count()));
}

SimTime TimeFolds::time_at(double shown_seconds) const {
  const auto after = std::ranges::upper_bound(folds_, shown_seconds, {}, &Fold::shown_start);
  if (after == folds_.begin()) return from_seconds(shown_seconds);
  const Fold& fold = *(after - 1);
  if (shown_seconds >= fold.shown_end) return fold.end + from_seconds(shown_seconds - fold.shown_end);
  const double share = (shown_seconds - fold.shown_start) / (fold.shown_end - fold.shown_start);
  return fold.start + from_seconds(to_seconds(fold.end - fold.start) * share);
}

}  // namespace mrlab::viz
