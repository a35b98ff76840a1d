// What faults add to the timeline: nodes that are out, folded waits, and marks.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/trouble.h"
#include "viz/model/what_if.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float mark_spacing = 8;

Rect stretch_of(const TimeWindow& window, SimTime from, SimTime to, Rect row) {
  const float left = window.x_of(from, row);
  return Rect{left, row.y, window.x_of(to, row) - left, row.h}.within(row);
}

}  // namespace

void draw_node_health(Frame& frame, NodeId node, Rect row, const TimeWindow& window) {
  const std::vector<Health::Change>& changes = frame.replay().health().changes_of(node);
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const NodeHealth& health = changes[index].health;
    const SimTime end = index + 1 < changes.size() ? changes[index + 1].at : frame.replay().timeline().end;
    const Rect band = stretch_of(window, changes[index].at, end, row);
    if (band.is_empty() || health == NodeHealth()) continue;
    frame.ui.fill(band, frame.theme.of(health).faded(health.is_expired ? 0.34F : 0.18F));
    frame.ui.explain(band, node_name(node), describe(health));
    if (health.is_dead && band.h >= 12)
      frame.ui.text_that_fits(band.inset(4, 0), {describe(health), "dead"}, Font::tiny, frame.theme.ink,
                              Align::center);
  }
}

void draw_folds(Frame& frame, const TimelineLayout& layout, Rect axis, Rect lanes) {
  Ui& ui = frame.ui;
  for (const auto& [rect, label] : layout.folds) {
    const Rect tag{rect.x, axis.y, rect.w, axis.h - 2};
    ui.fill(tag, frame.theme.inset, 4);
    ui.text_that_fits(tag, {label + " pass", label}, Font::tiny, frame.theme.muted, Align::center);
    ui.explain(tag, "A wait of " + label, "Nothing happens here, so the timeline is folded.");
    for (const float x : {rect.x, rect.right()}) {
      for (int tooth = 0; times(tooth + 1, 5) <= lanes.h; ++tooth) {
        const float swing = tooth % 2 == 0 ? 2 : -2;
        ui.line({x + swing, lanes.y + times(tooth, 5)}, {x - swing, lanes.y + times(tooth + 1, 5)},
                frame.theme.muted);
      }
    }
  }
}

void draw_fault_marks(Frame& frame, Rect lanes, const TimeWindow& window) {
  float free_from = lanes.x;
  for (const Incident& incident : frame.replay().timeline().incidents) {
    const float x = window.x_of(incident.at, lanes);
    if (incident.kind > IncidentKind::datanode_dead || x < free_from || x > lanes.right()) continue;
    free_from = x + mark_spacing;
    frame.ui.triangle({x - 4, lanes.y - 3}, {x + 4, lanes.y - 3}, {x, lanes.y + 5}, frame.theme.danger);
    const Rect mark{x - 4, lanes.y - 4, 8, 10};
    if (frame.ui.hovers(mark))
      frame.ui.explain(mark, fmt::format("{:.1f} s", to_seconds(incident.at)),
                       narrate_incident(frame.replay().run(), incident));
  }
}

}  // namespace mrlab::viz
