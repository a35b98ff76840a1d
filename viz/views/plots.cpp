// A run at a glance: its data rates, and its attempts by phase.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float column_width = 2;
constexpr std::array kinds = {TransferKind::read, TransferKind::fetch, TransferKind::write};
constexpr std::array<std::string_view, 3> rate_names = {"Input", "Shuffle", "Output"};

// Calls draw(column, from, to) across the area, with shown seconds.
template <class Draw>
void for_each_column(const TimeWindow& window, Rect area, const Draw& draw) {
  for (int index = 0; times(index, column_width) < area.w; ++index) {
    const float x = area.x + times(index, column_width);
    const Rect column{x, area.y, std::min(column_width, area.right() - x), area.h};
    draw(column, window.seconds_at(x, area), window.seconds_at(column.right(), area));
  }
}

void draw_rate(Frame& frame, Rect area, const Curve& curve, TransferKind kind, const TimeWindow& window) {
  frame.ui.fill(Rect(area).take_bottom(1), frame.theme.border);
  for_each_column(window, area, [&](Rect column, double from, double to) {
    const auto height = static_cast<float>(ratio(curve.mean(from, to), curve.peak())) * area.h;
    if (height > 0) frame.ui.fill(column.take_bottom(std::max(height, 1.0F)), frame.theme.of(kind));
  });
}

std::string rate_text(const Frame& frame, double bytes_per_second) {
  return fmt::format("{}{}/s", frame.about(), byte_size(std::llround(bytes_per_second)));
}

}  // namespace

void draw_rate_rows(Frame& frame, Rect names, Rect area, const TimeWindow& window, const Curves& curves) {
  for (int index = 0; index < count_of(kinds); ++index) {
    const Curve& curve = curves.rate(kinds[index]);
    Rect label = names.cell(index, 1, 3, 3);
    frame.ui.explain(label, rate_names[index], "The peak of this rate, over the whole cluster.");
    if (label.h >= 28) {
      frame.ui.text(label.take_bottom(label.h / 2).take_top(14), rate_text(frame, curve.peak()), Font::tiny,
                    frame.theme.muted);
      label = label.take_bottom(14);
    }
    frame.ui.text(label, rate_names[index], Font::small_bold, frame.theme.ink);
    draw_rate(frame, area.cell(index, 1, 3, 3), curve, kinds[index], window);
  }
}

void draw_phase_plot(Frame& frame, Rect names, Rect area, const TimeWindow& window, const Curves& curves) {
  frame.ui.text(names.take_top(16), with_commas(std::llround(curves.most_attempts())) + " at once",
                Font::small, frame.theme.muted);
  frame.ui.text(names.take_bottom(16), "none", Font::small, frame.theme.muted);
  draw_phase_columns(frame, area, window, curves);
}

void draw_phase_columns(Frame& frame, Rect area, const TimeWindow& window, const Curves& curves) {
  for_each_column(window, area, [&](Rect column, double from, double to) {
    for (const Phase phase : {Phase::reduce, Phase::shuffle, Phase::merge, Phase::spill, Phase::map,
                              Phase::commit, Phase::start}) {
      const auto height =
          static_cast<float>(ratio(curves.attempts(phase).mean(from, to), curves.most_attempts())) * area.h;
      // The last few attempts of a large job must still show.
      const bool is_lowest = column.h == area.h;
      if (height > 0)
        frame.ui.fill(column.take_bottom(is_lowest ? std::max(height, 1.5F) : height), frame.theme.of(phase));
    }
  });
}

void draw_rate_panels(Frame& frame, Rect area, TimelineState& state) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const TimeWindow whole = state.whole(replay);
  const SimTime time = frame.session.playhead().time;
  ui.panel(area);
  area = area.inset(12, 8);
  for (int index = 0; index < count_of(kinds); ++index) {
    const Curve& curve = state.curves(replay).rate(kinds[index]);
    Rect plot = area.cell(index, 1, 3, 6);
    Rect header = plot.take_top(18, 2);
    header.take_left(ui.text(header, rate_names[index], Font::small_bold, frame.theme.ink), 8);
    const std::string now = rate_text(frame, curve.mean(whole.shown(time), whole.shown(time)));
    ui.text_that_fits(header, {fmt::format("{}, peak {}", now, rate_text(frame, curve.peak())), now},
                      Font::small, frame.theme.muted, Align::right);
    draw_rate(frame, plot, curve, kinds[index], whole);
    ui.fill({whole.x_of(time, plot) - 0.75F, plot.y, 1.5F, plot.h}, frame.theme.playhead);
  }
}

}  // namespace mrlab::viz
