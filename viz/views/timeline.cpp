#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/narration.h"
#include "analysis/real_story.h"
#include "analysis/trouble.h"
#include "viz/model/glossary.h"
#include "viz/views/real_views.h"

namespace mrlab::viz {
namespace {

constexpr float transport_height = 28;
constexpr float axis_height = 20;
constexpr float frame_height = transport_height + axis_height + 20;

// A bar that starts an attempt has its name, and the others their phase's.
void label_bar(Frame& frame, Rect rect, const Span& span) {
  const Attempt& attempt = frame.replay().timeline().attempts[span.attempt];
  const bool is_named = attempt.kind == TaskKind::master ? span.phase == Phase::manage
                                                         : span.start == attempt.start && !span.in_background;
  std::string name =
      is_named ? attempt_name(frame.replay().run(), attempt) : std::string(name_of(span.phase));
  const std::string plain = name;
  if (is_named && attempt.purpose == Purpose::backup) name += " backup";
  if (is_named && attempt.outcome == Outcome::failed && !attempt.has_finished()) name += " fails";
  frame.ui.text_that_fits(rect.inset(is_named && rect.w > 60 ? 6 : 1, 0),
                          {name, plain, glossary::letters_of(span.phase)},
                          rect.h >= 18 ? Font::small_bold : Font::tiny, frame.theme.of(span.phase).ink(),
                          is_named ? Align::left : Align::center);
}

void draw_bar(Frame& frame, const TimelineLayout::Bar& bar, Rect lanes) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const Span& span = replay.timeline().spans[bar.span];
  const Attempt& attempt = replay.timeline().attempts[span.attempt];
  const Color color = frame.theme.of(span.phase);
  Rect rect = bar.rect;
  if (rect.w > 4) rect.w -= 1;
  ui.fill(rect, color, rect.h > 10 && rect.w > 8 ? 3 : 0);
  if (attempt.outcome == Outcome::failed) ui.outline(rect, frame.theme.danger, 3, 2.5F);
  if (attempt.outcome == Outcome::killed && attempt.kind != TaskKind::master)
    ui.fill(Rect(bar.rect).take_bottom(std::min(3.0F, rect.h / 2)), frame.theme.danger);
  if (bar.is_lit && rect.w >= 8) ui.outline(rect, frame.theme.ink, 3, rect.h > 14 ? 2 : 1);
  if (bar.is_lit && rect.w < 8) ui.fill(Rect(bar.rect).take_top(2), frame.theme.ink);
  if (frame.session.selection() == span.attempt)
    ui.fill(Rect(bar.rect).take_bottom(2.5F), frame.theme.playhead);

  const bool is_in_sight = rect.y >= lanes.y - 1 && rect.bottom() <= lanes.bottom() + 1;
  if (rect.h >= 11 && rect.w >= 12 && !bar.is_folded && is_in_sight) label_bar(frame, rect, span);
  if (!ui.hovers(bar.rect.within(lanes))) return;
  const std::string what = span.operation ? operation_name(replay.work().operations[*span.operation])
                                          : std::string(name_of(span.phase));
  std::string meaning(bar.is_folded ? "Zoom in to tell them apart." : glossary::of(span.phase));
  if (replay.run().info.is_real() && !bar.is_folded) meaning = meaning_of_real(span.phase);
  if (attempt.outcome != Outcome::succeeded)
    meaning = fmt::format("This attempt counts as {}, because {}.", name_of(attempt.outcome),
                          explain_setback(replay.run(), attempt));
  ui.explain(bar.rect,
             fmt::format("{} · {} · {:.2f} s", attempt_name(replay.run(), attempt),
                         bar.is_folded ? "several phases" : what, to_seconds(span.end - span.start)),
             meaning);
}

void draw_node_names(Frame& frame, const TimelineLayout& layout, Rect names, Rect lanes,
                     const TimeWindow& window) {
  const Topology topology = frame.replay().run().info.topology();
  const bool names_racks = has_true_racks(frame.replay().run());
  float free_from = lanes.y - 8;
  for (const auto& [node, rect] : layout.nodes) {
    if (node % 2 == 0)
      frame.ui.fill({names.x - 4, rect.y, lanes.right() - names.x + 4, rect.h}, frame.theme.inset, 4);
    frame.offer_what_if({names.x, rect.y, names.w, rect.h}, "lane", node);
    draw_node_health(frame, node, rect, window);
  }
  for (const auto& [node, rect] : layout.nodes) {
    Rect label = Rect{names.x, rect.y, names.w, rect.h}.centered(names.w, 14);
    if (label.y + 2 < free_from || label.bottom() > lanes.bottom() + 3) continue;
    free_from = label.bottom() - 0.1F;
    const Font font = rect.h >= 16 ? Font::small : Font::tiny;
    const bool begins_rack = node == topology.first_node(topology.rack_of(node)) || topology.nodes() > 12;
    const Rect rack = label.take_left(topology.racks() > 9 ? 52 : 42);
    if (begins_rack && names_racks)
      frame.ui.text(rack, rack_name(topology.rack_of(node)), font, frame.theme.muted);
    frame.ui.text(label, node_name(node), font, frame.theme.ink);
  }
}

void take_pointer(Frame& frame, const TimelineLayout& layout, Rect names, Rect axis, Rect lanes,
                  TimelineState& state) {
  Ui& ui = frame.ui;
  const TimeWindow whole = state.whole(frame.replay());
  const TimeWindow window = state.window.value_or(whole);
  const Rect both{lanes.x - 6, axis.y, lanes.w + 12, lanes.bottom() - axis.y};
  const double pointed = window.seconds_at(ui.pointer().x, lanes);
  state.scroll -= 30 * (ui.wheel(names) + (Ui::is_shift_down() ? ui.wheel(both) : 0));
  if (const float notches = ui.wheel(both); notches != 0 && !Ui::is_shift_down())
    zoom_timeline(frame.session, std::pow(1.3, notches), pointed, state);
  if (ui.is_dragging(both, 1)) {
    state.scroll -= ui.pointer_motion().y;
    if (state.window) state.window->pan(-ui.pointer_motion().x * window.length() / lanes.w, whole);
  }
  if (ui.is_dragging(both, 0)) {
    frame.ask([time = window.time_at(std::clamp(pointed, window.start, window.end))](Session& session) {
      session.player().seek(session.replay().at_time(time));
    });
  }
  // A click also selects the bar's attempt. A drag does not.
  if (!ui.clickable(lanes, [] { return "timeline"; }).is_clicked || ui.was_dragged()) return;
  std::optional<AttemptId> clicked;
  for (const TimelineLayout::Bar& bar : layout.bars) {
    if (bar.rect.contains(ui.pointer())) clicked = frame.replay().timeline().spans[bar.span].attempt;
  }
  frame.ask([clicked](Session& session) { session.select(clicked); });
}

TimelineMode choose_mode(Frame& frame, Rect place, TimelineState& state) {
  if (frame.replay().run().info.origin == Origin::console_log) return TimelineMode::progress;
  const bool is_large = frame.replay().run().info.nodes > most_nodes_in_detail;
  const TimelineMode mode = state.mode.value_or(is_large ? TimelineMode::phases : TimelineMode::nodes);
  std::vector<MenuItem> items = {
      {"Nodes", "a lane for each"}, {"Phases", "attempts in each"}, {"Rates", "input, shuffle, output"}};
  if (frame.replay().run().info.is_real()) items.pop_back();
  items[static_cast<int>(mode)].is_chosen = true;
  if (const auto picked =
          menu(frame.ui, "timeline mode", place, items[static_cast<int>(mode)].label, [&] { return items; }))
    state.mode = static_cast<TimelineMode>(*picked);
  return mode;
}

}  // namespace

TimeWindow TimelineState::whole(const Replay& replay) {
  if (!folds) folds.emplace(replay);
  return TimeWindow::whole(replay, &*folds);
}

const Curves& TimelineState::curves(const Replay& replay) {
  if (!made_curves) made_curves.emplace(replay, *whole(replay).folds);
  return *made_curves;
}

float timeline_height(const Replay& replay, float window_height) {
  return frame_height + std::clamp(timeline_height_wanted(replay), 66.0F,
                                   std::max(66.0F, window_height * 0.285F - frame_height));
}

void zoom_timeline(const Session& session, double factor, std::optional<double> anchor,
                   TimelineState& state) {
  const TimeWindow whole = state.whole(session.replay());
  if (!state.window) state.window = whole;
  state.window->zoom(factor,
                     anchor.value_or(std::clamp(whole.shown(session.playhead().time), state.window->start,
                                                state.window->end)),
                     whole);
}

void draw_ticks(Frame& frame, const TimelineLayout& layout, Rect axis, Rect lanes) {
  for (const auto& [x, label] : layout.ticks) {
    frame.ui.fill({x, lanes.y - 2, 1, lanes.h + 2}, frame.theme.border);
    if (x < lanes.right() - 12)
      frame.ui.text({x - 45, axis.y, 90, axis.h - 2}, label, Font::small, frame.theme.muted, Align::center);
  }
}

void draw_playhead(Frame& frame, float x, Rect lanes) {
  if (x < lanes.x - 1 || x > lanes.right() + 1) return;
  frame.ui.fill({x - 1, lanes.y - 3, 2, lanes.h + 5}, frame.theme.playhead);
  frame.ui.circle({x, lanes.y - 2}, 4.5F, frame.theme.playhead);
}

void draw_timeline(Frame& frame, Rect area, TimelineState& state) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const SimTime time = frame.session.playhead().time;
  const TimeWindow whole = state.whole(replay);
  // A zoomed window turns the page when the playhead leaves it.
  if (std::exchange(state.time, time) != time && state.window &&
      (whole.shown(time) < state.window->start || whole.shown(time) > state.window->end)) {
    state.window->pan(whole.shown(time) - state.window->start - state.window->length() / 10, whole);
  }
  const TimeWindow window = state.window.value_or(whole);

  ui.panel(area);
  area = area.inset(12, 8);
  draw_transport(frame, area.take_top(transport_height, 4));
  Rect names = area.take_left(replay.run().info.nodes > 99 ? 124 : 100);
  area.take_right(10);
  const TimelineMode mode = choose_mode(frame, names.take_top(axis_height).take_left(78), state);
  const Rect axis = area.take_top(axis_height);
  const TimelineLayout layout =
      mode == TimelineMode::nodes ? lay_out_timeline(replay, frame.session.path(), window, area, state.scroll)
                                  : lay_out_axis(window, area);

  draw_node_names(frame, layout, names, area, window);
  draw_ticks(frame, layout, axis, area);
  if (mode == TimelineMode::phases) draw_phase_plot(frame, names, area, window, state.curves(replay));
  if (mode == TimelineMode::progress) {
    ui.text(names, "Progress", Font::small, frame.theme.muted);
    draw_progress_plot(frame, area.inset(0, 2), window);
  }
  if (mode == TimelineMode::rates) draw_rate_rows(frame, names, area, window, state.curves(replay));
  const float playhead = window.x_of(time, area);
  {
    const Canvas::Clip clip(ui, area.inset(-1));
    for (const TimelineLayout::Bar& bar : layout.bars) draw_bar(frame, bar, area);
    ui.fill(Rect{playhead, area.y - 1, 3 * area.w, area.h + 2}.within(area.inset(-1)),
            frame.theme.panel.faded(0.5F));
  }
  draw_folds(frame, layout, axis, area);
  draw_fault_marks(frame, area, window);
  draw_playhead(frame, playhead, area);
  if (layout.full_height > area.h + 1) {
    const float length = std::max(10.0F, area.h * area.h / layout.full_height);
    ui.fill({area.right() + 6, area.y + (area.h - length) * state.scroll / (layout.full_height - area.h), 3,
             length},
            frame.theme.faint, 1.5F);
  }
  take_pointer(frame, layout, names, axis, area, state);
}

}  // namespace mrlab::viz
