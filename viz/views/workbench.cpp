// Where a lesson's files are edited, and its marks are shown.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/wording.h"
#include "viz/views/lesson_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float code_row = 17;
constexpr float mark_width = 20;
constexpr auto language_names = name_list("Python", "Java", "C++");

void draw_languages(Frame& frame, Rect area, const Course& course) {
  const std::vector<Language>& languages = course.work().lesson().write->languages;
  const auto items = [&] {
    std::vector<MenuItem> all;
    all.reserve(languages.size());
    for (const Language language : languages)
      all.push_back({std::string(language_names[static_cast<std::size_t>(language)]), "", false,
                     language == course.language()});
    return all;
  };
  if (const std::optional<int> picked =
          menu(frame.ui, "language", area, language_names[static_cast<std::size_t>(*course.language())],
               items, true))
    frame.ask(
        [language = languages[*picked]](Session& session) { session.course().change_language(language); });
}

void draw_editor(Frame& frame, Rect area, const Course& course, LessonState& state) {
  Ui& ui = frame.ui;
  ui.panel(area);
  area = area.inset(12, 10);
  ui.text(area.take_bottom(16, 4), course.work().path().native(), Font::tiny, frame.theme.muted);
  Rect tabs = area.take_top(28, gap);
  if (course.language()) draw_languages(frame, tabs.take_right(96, gap), course);
  const Files& files = course.files();
  if (files.empty()) return;
  if (!files.contains(state.file))
    state.file =
        std::next(files.begin(), files.size() > 1 && files.begin()->first == answers_file ? 1 : 0)->first;
  for (const auto& [name, bytes] : files) {
    if (button(ui, "file:" + name, tabs.take_left(button_width(ui, name) - 8, 4), name,
               name == state.file ? Emphasis::strong : Emphasis::plain))
      state.file = name;
  }
  // A field keeps its own copy while it is active, so a file that is read anew gets another.
  std::string text = files.at(state.file);
  if (ui.field(fmt::format("editor {}", course.files_revision()), area, text,
               {.font = Font::code, .is_multiline = true})
          .is_changed)
    frame.ask([name = state.file, text](Session& session) { session.course().save(name, text); });
}

float height_of(Ui& ui, const CheckResult& check, float width) {
  const float evidence =
      check.evidence.empty()
          ? 0
          : times(count_of(code_rows(ui, check.evidence, width - mark_width - 18)), code_row) + 16;
  return 24 + ui.paragraph_height(check.feedback, Font::small, width - mark_width) + evidence +
         (check.recording.empty() ? 0.0F : 32.0F) + gap;
}

void draw_check(Frame& frame, Rect area, const CheckResult& check, int index) {
  Ui& ui = frame.ui;
  const Color color = check.is_passed ? frame.theme.accent : frame.theme.danger;
  ui.circle(area.take_left(mark_width).take_top(24).take_left(12).center(), 6,
            check.is_withheld ? frame.theme.faint : color);
  Rect header = area.take_top(24);
  header.take_right(ui.text(header, check.score_text(), Font::small, frame.theme.muted, Align::right), gap);
  ui.text(header, check.name, Font::small_bold, frame.theme.ink);
  area.take_top(ui.paragraph(area, check.feedback, Font::small, frame.theme.ink));
  area.take_bottom(gap);
  if (!check.recording.empty() &&
      button(ui, "watch " + check.name, area.take_bottom(26, 6).take_left(button_width(ui, "Watch this run")),
             "Watch this run"))
    frame.ask([index](Session& session) { session.course().watch(index); });
  area.take_top(5);
  if (int unscrolled = 0; !check.evidence.empty()) draw_lines(frame, area, check.evidence, unscrolled);
}

void draw_marks(Frame& frame, Rect area, const Course& course, float& scroll) {
  Ui& ui = frame.ui;
  ui.panel(area);
  area = area.inset(14, 10);
  Rect header = area.take_top(28, 12);
  if (button(ui, "check work", header.take_left(button_width(ui, "Check"), 6), "Check", Emphasis::strong))
    frame.ask([](Session& session) { session.course().check(); });
  if (button(ui, "submit", header.take_left(button_width(ui, "Make zip"), 6), "Make zip"))
    frame.ask([](Session& session) { session.course().submit(); });
  const std::optional<Marks>& marks = course.marks();
  if (!marks) {
    ui.paragraph(area,
                 fmt::format("This lesson has {} points.", points_text(course.work().lesson().points())),
                 Font::small, frame.theme.muted);
    return;
  }
  ui.text(header, fmt::format("{} of {}", points_text(marks->score()), points_text(marks->max())),
          Font::title, marks->score() >= marks->max() ? frame.theme.accent : frame.theme.ink, Align::right);
  float height = 0;
  for (const std::string& note : marks->notes) height += ui.paragraph_height(note, Font::small, area.w) + gap;
  for (const CheckResult& check : marks->checks) height += height_of(ui, check, area.w);
  Scrolled list(ui, area, height, scroll);
  for (const std::string& note : marks->notes)
    list.room.take_top(ui.paragraph(list.room, note, Font::small, frame.theme.danger), gap);
  for (int index = 0; const CheckResult& check : marks->checks)
    draw_check(frame, list.room.take_top(height_of(ui, check, area.w)), check, index++);
}

}  // namespace

void draw_workbench(Frame& frame, Rect area, LessonState& state) {
  const Course& course = frame.session.course();
  draw_marks(frame, area.take_right(std::clamp(area.w * 0.36F, 300.0F, 440.0F), gap), course,
             state.marks_scroll);
  draw_editor(frame, area, course, state);
}

}  // namespace mrlab::viz
