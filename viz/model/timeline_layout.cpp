#include "viz/model/timeline_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mrlab::viz {
namespace {

constexpr double shortest_window = 1e-4;
constexpr float tallest_lane = 34;
constexpr float comfortable_lane = 22;
constexpr float thinnest_lane = 4;
constexpr float narrowest_bar = 3;
constexpr int most_spans_searched = 64;
constexpr float tick_spacing = 90;

std::span<const TimeFolds::Fold> folds_of(const TimeWindow& window) {
  return window.folds != nullptr ? window.folds->all() : std::span<const TimeFolds::Fold>();
}

std::vector<std::pair<float, std::string>> ticks_of(const TimeWindow& window, const Rect& area) {
  const double least = window.length() * tick_spacing / std::max(area.w, 1.0F);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double step = decade;
  for (const int multiple : {2, 5, 10}) {
    if (step < least) step = decade * multiple;
  }
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  std::vector<std::pair<float, std::string>> ticks;
  const auto add_ticks = [&](double from, double to) {
    const double last = to_seconds(window.time_at(std::min(to, window.end)));
    for (auto index = static_cast<std::int64_t>(
             std::ceil(to_seconds(window.time_at(std::max(from, window.start))) / step));
         static_cast<double>(index) * step <= last; ++index) {
      const double seconds = static_cast<double>(index) * step;
      ticks.emplace_back(window.x_of(from_seconds(seconds), area),
                         fmt::format("{:.{}f} s", seconds, decimals));
    }
  };
  // A fold has a label of its own, which needs room.
  const double clearance = least / 3;
  double from = 0;
  for (const TimeFolds::Fold& fold : folds_of(window)) {
    add_ticks(from, fold.shown_start - clearance);
    from = fold.shown_end + clearance;
  }
  add_ticks(from, window.end);
  return ticks;
}

bool is_on_path(const Replay& replay, const KeyPath* path, const Span& span) {
  if (path == nullptr) return false;
  if (span.operation) return path->has_operation(*span.operation);
  return span.phase == Phase::shuffle &&
         path->has_task(replay.timeline().attempts[span.attempt].task.value_or(0));
}

void lay_out_lane(const Replay& replay, const KeyPath* path, const TimeWindow& window,
                  std::span<const SpanId> ids, Rect lane, std::vector<TimelineLayout::Bar>& bars) {
  const std::vector<Span>& spans = replay.timeline().spans;
  const auto first_ending_after = [&](auto from, double seconds) {
    return std::ranges::upper_bound(from, ids.end(), window.time_at(seconds), {},
                                    [&](SpanId id) { return spans[id].end; });
  };
  // Buckets are aligned to absolute time, so that folded bars hold still while panning.
  const double bucket = window.length() * narrowest_bar / lane.w;
  for (auto at = first_ending_after(ids.begin(), window.start);
       at != ids.end() && window.shown(spans[*at].start) < window.end;) {
    const Span& span = spans[*at];
    auto next = at + 1;
    if (window.shown(span.end) - window.shown(span.start) < bucket) {
      next = first_ending_after(next, (std::floor(window.shown(span.end) / bucket) + 1) * bucket);
    }
    const float left = std::max(window.x_of(span.start, lane), lane.x);
    const float right = std::min(window.x_of(spans[*(next - 1)].end, lane), lane.right());
    const auto has_setback = [&](SpanId id) {
      return replay.timeline().attempts[spans[id].attempt].outcome != Outcome::succeeded;
    };
    // Folding must not hide a failure.
    const auto telling =
        std::find_if(at, at + std::min<std::ptrdiff_t>(next - at, most_spans_searched), has_setback);
    bars.push_back({{left, lane.y, std::max(right - left, 1.0F), lane.h},
                    telling < next && has_setback(*telling) ? *telling : *at,
                    next - at > 1,
                    is_on_path(replay, path, span)});
    at = next;
  }
}

}  // namespace

float TimeWindow::x_of(SimTime time, const Rect& area) const {
  return area.x + area.w * static_cast<float>(std::clamp((shown(time) - start) / length(), -1.0, 2.0));
}

void TimeWindow::zoom(double factor, double anchor, const TimeWindow& limits) {
  const double next = std::clamp(length() / factor, shortest_window, limits.length());
  start = anchor - (anchor - start) * next / length();
  end = start + next;
  pan(0, limits);
}

void TimeWindow::pan(double seconds, const TimeWindow& limits) {
  const double kept = length();
  start = std::max(limits.start, std::min(start + seconds, limits.end - kept));
  end = start + kept;
}

float timeline_height_wanted(const Replay& replay) {
  return times(replay.index().spans_of_lane.size(), comfortable_lane);
}

TimelineLayout lay_out_axis(const TimeWindow& window, Rect area) {
  TimelineLayout layout;
  layout.ticks = ticks_of(window, area);
  for (const TimeFolds::Fold& fold : folds_of(window)) {
    const float left = window.x_of(fold.start, area);
    const Rect rect = Rect{left, area.y, window.x_of(fold.end, area) - left, area.h}.within(area);
    const double seconds = to_seconds(fold.end - fold.start);
    if (rect.is_empty()) continue;
    layout.folds.emplace_back(
        rect, seconds < 100 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60));
  }
  return layout;
}

TimelineLayout lay_out_timeline(const Replay& replay, const KeyPath* path, const TimeWindow& window,
                                Rect area, float& scroll) {
  const RunIndex& index = replay.index();
  const int lanes = index.spans_of_lane.size();
  const float pitch = std::clamp(area.h / static_cast<float>(lanes), thinnest_lane, tallest_lane);
  TimelineLayout layout = lay_out_axis(window, area);
  layout.full_height = times(lanes, pitch);
  scroll = std::clamp(scroll, 0.0F, std::max(0.0F, layout.full_height - area.h));

  const int first = how_many_fit(scroll, pitch);
  const int end = std::min(lanes, how_many_fit(scroll + area.h, pitch) + 1);
  const auto rect_of = [&](int from, int to) {
    return Rect{area.x, area.y - scroll + times(from, pitch), area.w, times(to - from, pitch)};
  };
  for (int lane = first; lane < end; ++lane) {
    lay_out_lane(replay, path, window, index.spans_of_lane[lane],
                 rect_of(lane, lane + 1).inset(0, pitch > 17 ? 1.5F : 0.5F), layout.bars);
  }
  const std::vector<int>& starts = index.first_lane_of_node;
  for (auto node = static_cast<NodeId>(std::ranges::upper_bound(starts, first) - starts.begin()) - 1;
       node < replay.run().info.nodes && starts[node] < end; ++node) {
    layout.nodes.push_back({node, rect_of(starts[node], starts[node + 1]).within(area)});
  }
  return layout;
}

}  // namespace mrlab::viz
