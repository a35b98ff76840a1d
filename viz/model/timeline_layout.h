#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/key_path.h"
#include "viz/model/geometry.h"

namespace mrlab::viz {

// The stretch of simulated time that the timeline shows, in seconds.
struct TimeWindow {
  double start = 0;
  double end = 1;

  static TimeWindow whole(const Replay& replay) {
    return {0, std::max(to_seconds(replay.timeline().end), 1e-3)};
  }
  double length() const { return end - start; }
  float x_of(SimTime time, const Rect& area) const;
  double seconds_at(float x, const Rect& area) const { return start + length() * (x - area.x) / area.w; }
  // Both stay within `limits`. `anchor` keeps its place on screen.
  void zoom(double factor, double anchor, const TimeWindow& limits);
  void pan(double seconds, const TimeWindow& limits);
};

struct TimelineLayout {
  struct Bar {
    Rect rect;
    SpanId span;  // the first, where several narrow ones are folded into this
    bool is_folded;
    bool is_lit;
  };
  struct Node {
    NodeId node;
    Rect rect;
  };

  std::vector<Bar> bars;
  std::vector<Node> nodes;
  std::vector<std::pair<float, std::string>> ticks;
  float full_height = 0;
};

// What the lanes would like, so that a small cluster leaves more room to the views.
float timeline_height_wanted(const Replay& replay);

// Costs what is on screen: lanes out of sight are skipped, and spans of a few pixels are folded together.
// `scroll` is brought within range.
TimelineLayout lay_out_timeline(const Replay& replay, const KeyPath* path, const TimeWindow& window,
                                Rect area, float& scroll);

}  // namespace mrlab::viz
