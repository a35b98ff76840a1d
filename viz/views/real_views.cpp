#include "viz/views/real_views.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/real_story.h"
#include "base/text.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;

void draw_curve(Frame& frame, Rect area, const TimeWindow& window, double Progress::* part, Phase phase) {
  const SimTime now = frame.session.playhead().time;
  Point reached{window.x_of(SimTime(), area), area.bottom()};
  const auto go_to = [&](Point next) {
    frame.ui.line(std::exchange(reached, next), next, frame.theme.of(phase), 2.5F);
  };
  for (const Progress& progress : frame.replay().timeline().progress) {
    if (progress.at > now) break;
    const Point next{window.x_of(progress.at, area),
                     area.bottom() - area.h * static_cast<float>(progress.*part)};
    if (reached.y - next.y < 1) continue;
    go_to({next.x, reached.y});
    go_to(next);
  }
  go_to({window.x_of(now, area), reached.y});
}

void draw_progress_panel(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const bool is_logged = frame.replay().run().info.origin == Origin::console_log;
  area = titled_panel(ui, area, "Progress", is_logged ? "as the client printed it" : "by finished tasks");
  Rect legend = area.take_bottom(18, 4);
  for (const Phase phase : {Phase::map, Phase::reduce}) {
    ui.fill(legend.take_left(16, 5).centered(16, 3), frame.theme.of(phase));
    legend.take_left(ui.text(legend, name_of(phase), Font::small, frame.theme.ink), 14);
  }
  ui.text(legend, fmt::format("{:.0f} s", to_seconds(frame.replay().timeline().end)), Font::small,
          frame.theme.muted, Align::right);
  if (area.h < 40) return;
  Rect scale = area.take_left(40);
  ui.text(scale.take_top(16), "100%", Font::small, frame.theme.muted);
  ui.text(scale.take_bottom(16), "0%", Font::small, frame.theme.muted);
  ui.fill(area, frame.theme.inset, 4);
  draw_progress_plot(frame, area.inset(6), TimeWindow::whole(frame.replay(), nullptr));
}

void draw_totals(Frame& frame, Rect area, int& scroll) {
  constexpr float row_height = 58;
  Ui& ui = frame.ui;
  const Recording& run = frame.replay().run();
  area = titled_panel(ui, area, "Counters", "at the end, and what they mean");
  std::vector<ExplainedCounter> counters;
  // Those about the data come first.
  for (const bool is_about_data : {true, false}) {
    for (const CounterValue& counter : run.counters) {
      if ((info_of(counter.counter).group == CounterGroup::framework) == is_about_data)
        counters.push_back(explained(counter));
    }
  }
  for (const UserCounter& counter : run.user_counters) counters.push_back(explained(counter));
  if (counters.empty()) ui.text(Rect(area).take_top(20), "None are known.", Font::small, frame.theme.muted);
  const auto [first, end] = visible_rows(ui, area, count_of(counters), row_height, 0, scroll);
  for (const ExplainedCounter& counter : std::span(counters).subspan(first, end - first)) {
    Rect row = area.take_top(row_height);
    row.take_right(6);
    Rect header = row.take_top(18);
    header.take_right(
        ui.text(header, with_commas(counter.value), Font::small_bold, frame.theme.ink, Align::right), 8);
    ui.text(header, counter.label, Font::small_bold, frame.theme.ink);
    ui.paragraph(row, counter.meaning, Font::small, frame.theme.muted);
  }
}

}  // namespace

void draw_progress_plot(Frame& frame, Rect area, const TimeWindow& window) {
  const Canvas::Clip clip(frame.ui, area.inset(-2));
  draw_curve(frame, area, window, &Progress::map, Phase::map);
  if (frame.replay().timeline().progress.empty() || frame.replay().timeline().progress.back().reduce == 0)
    return;
  draw_curve(frame, area, window, &Progress::reduce, Phase::reduce);
}

void draw_real_overview(Frame& frame, Rect area, int& scroll) {
  const RunInfo& info = frame.replay().run().info;
  draw_totals(frame, area.take_right(area.w * 0.54F, gap), scroll);
  std::string note = origin_note(info);
  if (info.origin == Origin::hadoop) note += " To see the records, run it in the Edit view.";
  const float height = frame.ui.paragraph_height(note, Font::body, area.w - 32) + 54;
  frame.ui.paragraph(titled_panel(frame.ui, area.take_top(height, gap), info.job_id), note, Font::body,
                     frame.theme.ink);
  draw_progress_panel(frame, area);
}

void draw_real_phases(Frame& frame, Rect area, AttemptId id) {
  Ui& ui = frame.ui;
  area = titled_panel(ui, area, "Phases", "its records and spills are not known");
  const SimTime now = frame.session.playhead().time;
  for (const SpanId span_id : frame.replay().index().spans_of_attempt[id]) {
    const Span& span = frame.replay().timeline().spans[span_id];
    Rect header = area.take_top(22, 3);
    const Rect tag = header.take_left(76, 10);
    ui.fill(tag, frame.theme.of(span.phase).faded(span.start <= now ? 1 : 0.45F), 4);
    ui.text(tag, name_of(span.phase), Font::small_bold, frame.theme.of(span.phase).ink(), Align::center);
    ui.text(header.take_right(64, 10), fmt::format("{:.1f} s", to_seconds(span.end - span.start)),
            Font::small_bold, frame.theme.ink, Align::right);
    meter(ui, header.centered(header.w, 6),
          std::clamp(ratio((now - span.start).count(), (span.end - span.start).count()), 0.0, 1.0),
          frame.theme.of(span.phase));
    area.take_top(ui.paragraph(area, meaning_of_real(span.phase), Font::small, frame.theme.muted), 10);
  }
}

}  // namespace mrlab::viz
