// Two runs on one time axis, under one playhead.
#include <fmt/core.h>

#include <algorithm>

#include "viz/model/glossary.h"
#include "viz/views/study_views.h"

namespace mrlab::viz {
namespace {

constexpr float names_width = 92;
constexpr float strip_height = 20;
constexpr float thinnest_lane = 4;

void draw_bar(Frame& frame, Rect rect, Color color, std::initializer_list<std::string_view> wordings) {
  if (rect.w > 4) rect.w -= 1;
  frame.ui.fill(rect, color, rect.h > 10 && rect.w > 8 ? 3 : 0);
  if (rect.h >= 12)
    frame.ui.text_that_fits(rect.inset(2, 0), wordings, Font::tiny, color.ink(), Align::center);
}

void draw_path(Frame& frame, Rect strip, const RunView& run, const std::vector<PathStep>& path,
               const TimeWindow& window) {
  for (const PathStep& step : path) {
    const Rect rect = strip.slice(to_seconds(step.start) / window.end, to_seconds(step.end) / window.end);
    const std::string name = name_of(run, step);
    draw_bar(frame, rect, step.attempt ? frame.theme.of(step.phase) : frame.theme.border,
             {step.attempt ? name : "waiting", activity_of(step)});
    frame.ui.explain(rect, fmt::format("{} · {:.2f} s", name, to_seconds(step.end - step.start)),
                     "On the critical path: if this were shorter, the run would end sooner.");
  }
}

// `window` is in the job's own time.
void draw_job(Frame& frame, Rect lanes, const Replay& job, const Curves& curves, const TimeWindow& window) {
  if (times(job.index().spans_of_lane.size(), thinnest_lane) > lanes.h) {
    const Rect part = lanes.slice(-window.start / window.length(),
                                  (to_seconds(job.timeline().end) - window.start) / window.length());
    draw_phase_columns(frame, part, TimeWindow::whole(job), curves);
    return;
  }
  float scroll = 0;
  for (const TimelineLayout::Bar& bar : lay_out_timeline(job, nullptr, window, lanes, scroll).bars) {
    const Span& span = job.timeline().spans[bar.span];
    const Attempt& attempt = job.timeline().attempts[span.attempt];
    const std::string name = attempt_name(job.run(), attempt);
    const bool is_named = (span.start == attempt.start && !span.in_background) || span.phase == Phase::manage;
    draw_bar(frame, bar.rect, frame.theme.of(span.phase),
             {is_named ? name : name_of(span.phase), glossary::letters_of(span.phase)});
    if (attempt.task && attempt.outcome != Outcome::succeeded)
      frame.ui.fill(Rect(bar.rect).take_bottom(2), frame.theme.danger);
    frame.ui.explain(bar.rect, fmt::format("{} on {}", name, node_name(attempt.node)),
                     glossary::of(span.phase));
  }
}

void draw_side(Frame& frame, Rect area, const ComparedRuns& runs, int side, const TimeWindow& window) {
  Ui& ui = frame.ui;
  const auto& [run, curves] = runs.sides[side];
  Rect names = area.take_left(names_width);
  ui.text(names.take_bottom(strip_height), "critical path", Font::small, frame.theme.muted);
  ui.text(names.take_top(26), side == 0 ? "A" : "B", Font::title, frame.theme.ink);
  ui.text(names.take_top(18),
          fmt::format("{}{:.1f} s", run.info().is_estimated() ? "≈" : "", runs.comparison.seconds[side]),
          Font::small, frame.theme.muted);
  draw_path(frame, area.take_bottom(strip_height, 5), run.view(), runs.comparison.paths[side], window);
  double start = 0;
  for (std::size_t job = 0; job < run.jobs.size(); start += to_seconds(run.jobs[job++]->timeline().end))
    draw_job(frame, area, *run.jobs[job], curves[job], {-start, window.end - start});
}

std::string state_at(const ComparedRuns& runs, int side, double seconds) {
  const std::vector<PathStep>& path = runs.comparison.paths[side];
  if (path.empty()) return "has no known tasks";
  const auto step = std::ranges::upper_bound(path, from_seconds(seconds), {}, &PathStep::end);
  if (step == path.end()) return "has ended";
  return step->attempt ? "waits for " + name_of(runs.sides[side].run.view(), *step)
                       : "waits for the scheduler";
}

}  // namespace

void draw_compared_timelines(Frame& frame, Rect area, const ComparedRuns& runs) {
  Ui& ui = frame.ui;
  const Study& study = frame.session.study();
  const TimeWindow window{0, runs.seconds()};
  ui.panel(area);
  area = area.inset(12, 8);
  Rect bar = area.take_top(28, 2);
  draw_step_buttons(frame, bar, study.is_playing());
  ui.text(bar.take_left(80), fmt::format("{:.2f} s", study.seconds()), Font::small_bold, frame.theme.ink);
  ui.text(
      bar,
      fmt::format("A {}  ·  B {}", state_at(runs, 0, study.seconds()), state_at(runs, 1, study.seconds())),
      Font::small, frame.theme.muted);
  area.take_right(10);

  Rect lanes = area;
  lanes.take_left(names_width);
  const Rect axis = lanes.take_top(20);
  area.take_top(axis.h);
  draw_ticks(frame, lay_out_axis(window, lanes), axis, lanes);
  for (int side = 0; side < 2; ++side) draw_side(frame, area.cell(side, 1, 2, 14), runs, side, window);
  ui.fill(area.centered(area.w, 1), frame.theme.faint);
  const float playhead = window.x_of(from_seconds(study.seconds()), lanes);
  ui.fill(Rect{playhead, lanes.y, lanes.w, lanes.h}.within(lanes), frame.theme.panel.faded(0.5F));
  draw_playhead(frame, playhead, lanes);
  ui.clickable(lanes, [] { return "timeline"; });
  if (ui.is_dragging({lanes.x - 6, axis.y, lanes.w + 12, lanes.bottom() - axis.y}, 0))
    frame.ask([seconds = window.seconds_at(ui.pointer().x, lanes)](Session& session) {
      session.study().seek(seconds);
    });
}

}  // namespace mrlab::viz
