#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/wording.h"
#include "viz/ui/rich_text.h"
#include "viz/views/lesson_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 14;

void go_on_click(Frame& frame, bool is_clicked, int step) {
  if (is_clicked) frame.ask([step](Session& session) { session.course().go_to(step); });
}

void draw_steps(Frame& frame, Rect area, const Course& course) {
  for (int step = 0; step <= course.last_step(); ++step) {
    const Rect cell = area.cell(step, course.last_step() + 1, 1, 3);
    const Ui::Hit hit = frame.ui.clickable(cell, [&] { return fmt::format("step:{}", step + 1); });
    const Color color = step < course.step() ? frame.theme.accent : frame.theme.border;
    frame.ui.fill(cell.centered(cell.w, hit.is_hovered ? 7 : 5),
                  step == course.step() ? frame.theme.ink : color, 2.5F);
    go_on_click(frame, hit.is_clicked, step);
  }
}

void draw_answering(Frame& frame, Rect& area, const Course& course, std::string& typed) {
  Ui& ui = frame.ui;
  if (const std::optional<CheckResult>& reply = course.reply()) {
    const Rect box = area.take_bottom(
        std::min(ui.paragraph_height(reply->feedback, Font::small, area.w - 20) + 16, area.h / 2), 8);
    const Color color = frame.theme.tint(reply->is_passed ? frame.theme.accent : frame.theme.danger);
    ui.fill(box, reply->is_withheld ? frame.theme.inset : color, 6);
    ui.paragraph(box.inset(10, 7.5F), reply->feedback, Font::small, frame.theme.ink);
  }
  Rect row = area.take_bottom(30, 10);
  bool is_given = button(ui, "give answer", row.take_right(button_width(ui, "Answer"), 6), "Answer",
                         course.reply() ? Emphasis::plain : Emphasis::strong);
  is_given |= ui.field("answer", row, typed, {.hint = "Your prediction"}).is_submitted;
  if (is_given) frame.ask([typed](Session& session) { session.course().answer(typed); });
}

}  // namespace

void draw_lesson_panel(Frame& frame, Rect area, LessonState& state) {
  Ui& ui = frame.ui;
  const Course& course = frame.session.course();
  const Lesson& lesson = course.work().lesson();
  if (const std::pair page(lesson.name, course.step()); std::exchange(state.page, page) != page) {
    state.text_scroll = 0;
    state.answer = course.question() != nullptr ? course.typed_answer() : "";
  }
  ui.panel(area);
  area = area.inset(18, 12);
  Rect header = area.take_top(24, 2);
  if (icon_button(ui, "close lesson", header.take_right(24, 8), Icon::close))
    frame.ask([](Session& session) { session.course().close(); });
  ui.text(header, lesson.title, Font::small_bold, frame.theme.muted);
  draw_steps(frame, area.take_top(16, 10), course);

  Rect buttons = area.take_bottom(30, 12);
  const bool is_last = course.step() == course.last_step();
  if (course.step() > 0)
    go_on_click(frame, button(ui, "previous step", Rect(buttons).take_left(80), "Back"), course.step() - 1);
  ui.text(buttons, fmt::format("{} of {}", course.step() + 1, course.last_step() + 1), Font::small,
          frame.theme.muted, Align::center);
  if (!is_last)
    go_on_click(frame,
                button(ui, "next step", buttons.take_right(80), "Next",
                       course.hides_run() && !course.reply() ? Emphasis::plain : Emphasis::strong),
                course.step() + 1);
  if (course.question() != nullptr) draw_answering(frame, area, course, state.answer);

  const float heading_height = ui.paragraph_height(course.heading(), Font::title, area.w) + 8;
  Scrolled page(ui, area.inset(-4, 0), heading_height + rich_text_height(ui, course.text(), area.w),
                state.text_scroll);
  page.room = page.room.inset(4, 0);
  ui.paragraph(page.room.take_top(heading_height), course.heading(), Font::title, frame.theme.ink);
  draw_rich_text(ui, course.text(), page.room);
}

void draw_cover(Frame& frame, Rect area) {
  const bool is_withheld = frame.session.course().question()->answer.empty();
  frame.ui.panel(area);
  area = area.centered(area.w, 80);
  frame.ui.text(area.take_top(50), is_withheld ? "This question is graded" : "Predict first", Font::huge,
                frame.theme.faint, Align::center);
  frame.ui.text(area,
                is_withheld ? "Its answer is not in your copy of the lesson."
                            : "Once you have answered, the run is shown here.",
                Font::body, frame.theme.muted, Align::center);
}

void draw_lesson_list(Frame& frame, Rect area, LessonState& state) {
  Ui& ui = frame.ui;
  area = area.inset(std::max(16.0F, (area.w - 1360) / 2), 16);
  ui.text(area.take_top(52), "Lessons", Font::huge, frame.theme.ink);
  ui.text(area.take_top(26, 16),
          "Each has a text beside the simulation, and something for you to do. Drop a work folder here to "
          "open it.",
          Font::body, frame.theme.muted);
  const std::vector<Course::Entry>& entries = frame.session.course().entries();
  const int columns = std::clamp(how_many_fit(area.w, 370), 1, 3);
  const auto [first, end] = visible_rows(ui, area, static_cast<int>(divide_up(count_of(entries), columns)),
                                         100, 0, state.list_scroll);
  for (int index = first * columns; index < std::min(end * columns, count_of(entries)); ++index) {
    const Course::Entry& entry = entries[index];
    Rect card = area.cell(index - first * columns, columns, end - first, gap);
    const Ui::Hit hit = ui.control("lesson:" + entry.name, card);
    ui.panel(card);
    if (hit.is_hovered) ui.outline(card, frame.theme.ink, 8, 2);
    if (hit.is_clicked) frame.ask([name = entry.name](Session& session) { session.course().open(name); });
    card = card.inset(14, 10);
    const Rect number = card.take_left(30, 12).take_top(30);
    ui.circle(number.center(), 15, entry.is_done ? frame.theme.accent : frame.theme.inset);
    ui.text(number, std::to_string(index + 1), Font::small_bold,
            entry.is_done ? frame.theme.accent.ink() : frame.theme.ink, Align::center);
    ui.text(card.take_top(24), entry.title, Font::body_bold, frame.theme.ink);
    ui.text(Rect(card).take_bottom(14), capitalized(entry.progress), Font::tiny, frame.theme.accent);
    ui.paragraph(card, entry.summary, Font::small, frame.theme.muted);
  }
}

}  // namespace mrlab::viz
