#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "analysis/narration.h"
#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "viz/views/real_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;

void draw_header(Frame& frame, Rect area, AttemptId id) {
  Ui& ui = frame.ui;
  const Recording& run = frame.replay().run();
  const Attempt& attempt = run.timeline.attempts[id];
  if (icon_button(ui, "previous task", area.take_left(32, 4), Icon::previous))
    frame.ask(Command::previous_task);
  if (icon_button(ui, "next task", area.take_left(32, 12), Icon::next)) frame.ask(Command::next_task);
  if (frame.session.selection()) {
    const std::string_view label = "Go with the playhead";
    if (button(ui, "unpin", area.take_right(button_width(ui, label), 12), label))
      frame.ask([](Session& session) { session.select(std::nullopt); });
  }
  area.take_left(ui.text(area, capitalized(attempt_name(run, attempt)), Font::title, frame.theme.ink), 12);
  std::string where = fmt::format("on {}, {:.1f} s to {:.1f} s", node_name(attempt.node),
                                  to_seconds(attempt.start), to_seconds(attempt.end));
  if (attempt.locality && run.info.is_real()) where += fmt::format(" · {}", name_of(*attempt.locality));
  if (attempt.locality && !run.info.is_real())
    where += fmt::format(" · {} · {}", name_of(*attempt.locality), split_name(run, *attempt.task));
  if (attempt.outcome == Outcome::never_started) where = "never ran, because the job failed";
  if (attempt.outcome == Outcome::unknown)
    where = attempt.is_placeholder() ? "is not in the history" : where + ", and on";
  const std::string brief = where.substr(0, where.find(" · "));
  std::string notes;
  if (attempt.number > 0)
    notes =
        attempt.purpose == Purpose::backup ? " · a backup" : fmt::format(" · attempt {}", attempt.number + 1);
  if (run.work.is_estimated()) notes += " · estimated";
  ui.text(area, ui.width_of(where + notes, Font::body) <= area.w ? where + notes : brief + notes, Font::body,
          frame.theme.muted);
}

// The attempt's events so far, the latest at the bottom.
void draw_log(Frame& frame, Rect area, AttemptId id, int& scroll) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  area = titled_panel(ui, area, "Log");
  std::vector<StepId> events;
  for (const StepId step : replay.steps_of_attempt(id)) {
    if (!frame.has_happened(step)) break;
    if (replay.steps()[step].grain != Grain::record) events.push_back(step);
  }
  if (events.empty()) ui.text(area.take_top(20), "It has not started yet.", Font::small, frame.theme.muted);
  scroll = std::clamp(scroll + ui.scrolled_rows(area), std::min(0, 1 - count_of(events)), 0);

  constexpr float time_width = 56;
  std::vector<std::tuple<StepId, std::string, float>> shown;
  float room = area.h + 2;
  for (int index = count_of(events) - 1 + scroll; index >= 0; --index) {
    std::string sentence = narrate(replay, events[index]);
    const float height = ui.paragraph_height(sentence, Font::small, area.w - time_width);
    if (height > room && !shown.empty()) break;
    room -= height + 3;
    shown.emplace_back(events[index], std::move(sentence), height);
  }
  for (const auto& [step, sentence, height] : std::views::reverse(shown)) {
    Rect row = area.take_top(height, 3);
    if (ui.clickable(row, [] { return "log"; }).is_clicked) {
      frame.ask(
          [target = step](Session& session) { session.player().seek(session.replay().at_step(target)); });
    }
    const bool is_lit = frame.session.path() != nullptr && frame.session.path()->has_step(replay, step);
    if (is_lit) ui.fill({row.x - 6, row.y + 1, 2.5F, row.h - 2}, frame.theme.ink);
    ui.text(Rect(row.take_left(time_width)).take_top(ui.line_height(Font::small)),
            fmt::format("{:.1f} s", to_seconds(replay.steps()[step].at)), Font::small, frame.theme.muted);
    ui.paragraph(row, sentence, Font::small, step == events.back() ? frame.theme.ink : frame.theme.muted);
  }
}

void draw_failure(Frame& frame, Rect area, const Attempt& attempt, int& scroll) {
  const Failure& failure = frame.replay().work().failures[*attempt.failure];
  const char* detail =
      frame.replay().run().info.is_real() ? "as Hadoop reports it" : "with the end of what it printed";
  area =
      titled_panel(frame.ui, area, attempt.outcome == Outcome::killed ? "Why it is killed" : "Why it fails",
                   failure.log.empty() ? "" : detail);
  area.take_top(frame.ui.paragraph(area, failure.cause, Font::small_bold, frame.theme.danger), 6);
  if (!failure.log.empty()) draw_lines(frame, area, failure.log, scroll, true);
}

void draw_mishap(Frame& frame, Rect area, const Attempt& attempt) {
  const Recording& run = frame.replay().run();
  const bool has_failed = attempt.outcome == Outcome::failed;
  area = titled_panel(frame.ui, area, has_failed ? "Why it fails" : "Why it is killed");
  const std::string cause = capitalized(explain_setback(run, attempt));
  area.take_top(frame.ui.paragraph(area, cause + ".", Font::body_bold, frame.theme.playhead), 8);
  if (const std::string reported = diagnostics_of(run, attempt); reported != cause)
    area.take_top(frame.ui.paragraph(area, reported, Font::code, frame.theme.ink), 8);
  frame.ui.paragraph(
      area,
      has_failed ? "A failure counts towards the limit on attempts."
                 : "A killed attempt is no failure, and does not count towards the limit on attempts.",
      Font::body, frame.theme.muted);
}

}  // namespace

void draw_task_view(Frame& frame, Rect area, TaskState& state) {
  const AttemptId id = frame.session.focus();
  if (std::exchange(state.playhead, frame.session.playhead()) != frame.session.playhead()) {
    state.list_scroll = state.log_scroll = 0;
  }
  draw_header(frame, area.take_top(28, gap), id);
  const JobWork& work = frame.replay().work();
  const Attempt& attempt = frame.replay().timeline().attempts[id];
  const std::optional<TaskId> task = attempt.task;
  if (attempt.failure) draw_failure(frame, area.take_left(area.w * 0.62F, gap), attempt, state.stderr_scroll);
  if (frame.replay().run().info.is_real() && !attempt.failure && !attempt.is_placeholder())
    draw_real_phases(frame, area.take_left(area.w * 0.5F, gap), id);
  const bool has_had_mishap = attempt.mishap && frame.has_happened(frame.replay().step_of_setback(id));
  if (has_had_mishap) draw_mishap(frame, area.take_left(area.w * 0.45F, gap), attempt);
  if (!task || attempt.failure || has_had_mishap || attempt.outcome == Outcome::never_started ||
      !work.tasks[*task].has_finished()) {
    draw_log(frame, area, id, state.log_scroll);
    return;
  }
  Rect data = area.take_left(area.w * 0.4F, gap);
  draw_task_data(frame, data.take_top(data.h * 0.54F, gap), *task, state);
  draw_merge_tree(frame, data, *task, state);
  draw_current_call(frame, area.take_top(std::max(area.h * 0.58F, std::min(232.0F, area.h - 84)), gap), *task,
                    state);
  if (const std::string& log = work.tasks[*task].log; !log.empty()) {
    draw_lines(frame, titled_panel(frame.ui, area.take_right(area.w * 0.45F, gap), "What it printed"), log,
               state.stderr_scroll, true);
  }
  draw_log(frame, area, id, state.log_scroll);
}

}  // namespace mrlab::viz
