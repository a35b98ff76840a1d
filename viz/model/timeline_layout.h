#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/key_path.h"
#include "viz/model/geometry.h"
#include "viz/model/time_folds.h"

namespace mrlab::viz {

// The stretch of simulated time that the timeline shows, in shown seconds.
struct TimeWindow {
  double start = 0;
  double end = 1;
  const TimeFolds* folds = nullptr;  // must outlive this

  static TimeWindow whole(const Replay& replay, const TimeFolds* folds = nullptr) {
    const SimTime last = replay.timeline().end;
    return {0, std::max(folds != nullptr ? folds->shown(last) : to_seconds(last), 1e-3), folds};
  }
  double shown(SimTime time) const { return folds != nullptr ? folds->shown(time) : to_seconds(time); }
  SimTime time_at(double seconds) const {
    return folds != nullptr ? folds->time_at(seconds) : from_seconds(seconds);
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
    SpanId span;  // the first, or one that did not succeed, where several narrow ones are folded into this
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
  std::vector<std::pair<Rect, std::string>> folds;
  float full_height = 0;
};

// What the lanes would like, so that a small cluster leaves more room to the views.
float timeline_height_wanted(const Replay& replay);

// Only the ticks and the folds.
TimelineLayout lay_out_axis(const TimeWindow& window, Rect area);

// Costs what is on screen: lanes out of sight are skipped, and spans of a few pixels are folded together.
// `scroll` is brought within range.
TimelineLayout lay_out_timeline(const Replay& replay, const KeyPath* path, const TimeWindow& window,
                                Rect area, float& scroll);

}  // namespace mrlab::viz
