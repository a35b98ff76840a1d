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
constexpr float tick_spacing = 90;

std::vector<std::pair<float, std::string>> ticks_of(const TimeWindow& window, const Rect& area) {
  const double least = window.length() * tick_spacing / std::max(area.w, 1.0F);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double step = decade;
  for (const int multiple : {2, 5, 10}) {
    if (step < least) step = decade * multiple;
  }
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  std::vector<std::pair<float, std::string>> ticks;
  for (auto index = static_cast<std::int64_t>(std::ceil(window.start / step));
       static_cast<double>(index) * step <= window.end; ++index) {
    const double seconds = static_cast<double>(index) * step;
    ticks.emplace_back(window.x_of(from_seconds(seconds), area), fmt::format("{:.{}f} s", seconds, decimals));
  }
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
    return std::ranges::upper_bound(from, ids.end(), from_seconds(seconds), {},
                                    [&](SpanId id) { return spans[id].end; });
  };
  // Buckets are aligned to absolute time, so that folded bars hold still while panning.
  const double bucket = window.length() * narrowest_bar / lane.w;
  for (auto at = first_ending_after(ids.begin(), window.start);
       at != ids.end() && to_seconds(spans[*at].start) < window.end;) {
    const Span& span = spans[*at];
    auto next = at + 1;
    if (to_seconds(span.end - span.start) < bucket) {
      next = first_ending_after(next, (std::floor(to_seconds(span.end) / bucket) + 1) * bucket);
    }
    const float left = std::max(window.x_of(span.start, lane), lane.x);
    const float right = std::min(window.x_of(spans[*(next - 1)].end, lane), lane.right());
    bars.push_back({{left, lane.y, std::max(right - left, 1.0F), lane.h},
                    *at,
                    next - at > 1,
                    is_on_path(replay, path, span)});
    at = next;
  }
}

}  // namespace

float TimeWindow::x_of(SimTime time, const Rect& area) const {
  return area.x + area.w * static_cast<float>(std::clamp((to_seconds(time) - start) / length(), -1.0, 2.0));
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

TimelineLayout lay_out_timeline(const Replay& replay, const KeyPath* path, const TimeWindow& window,
                                Rect area, float& scroll) {
  const RunIndex& index = replay.index();
  const int lanes = index.spans_of_lane.size();
  const float pitch = std::clamp(area.h / static_cast<float>(lanes), thinnest_lane, tallest_lane);
  TimelineLayout layout;
  layout.full_height = times(lanes, pitch);
  layout.ticks = ticks_of(window, area);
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
