#include <fmt/core.h>

#include <algorithm>

#include "viz/model/glossary.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 14;
constexpr float shortest_card = 132;

void draw_path_of_a_job(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  for (const Phase phase : {Phase::map, Phase::spill, Phase::merge, Phase::shuffle, Phase::reduce}) {
    const Rect step = area.take_left(ui.width_of(name_of(phase), Font::small_bold) + 28, 4);
    ui.fill(step, frame.theme.of(phase), 5);
    ui.text(step, name_of(phase), Font::small_bold, frame.theme.of(phase).ink(), Align::center);
    ui.explain(step, name_of(phase), glossary::of(phase));
  }
}

void draw_first_lines(Frame& frame, Rect area, const std::vector<std::string>& lines) {
  const auto height_of = [&](const std::string& line) {
    return frame.ui.paragraph_height(line, Font::code, area.w - 20);
  };
  std::size_t count = 0;
  float height = 14;
  for (; count < lines.size() && height + height_of(lines[count]) <= std::min(area.h, 96.0F); ++count)
    height += height_of(lines[count]);
  if (count == 0) return;
  Rect box = area.take_bottom(height);
  frame.ui.fill(box, frame.theme.inset, 6);
  box = box.inset(10, 7);
  for (const std::string& line : std::span(lines).first(count))
    box.take_top(frame.ui.paragraph(box, line, Font::code, frame.theme.ink));
}

void draw_scenarios(Frame& frame, Rect area, int& scroll) {
  Ui& ui = frame.ui;
  const std::vector<Library::Entry>& scenarios = frame.session.library().scenarios;
  const int columns = std::clamp(how_many_fit(area.w, 280), 1, 3);
  const auto all_rows = static_cast<int>(divide_up(count_of(scenarios), columns));
  const auto [first, end] = visible_rows(ui, area, all_rows, shortest_card + gap / 2, 0, scroll);
  for (int index = first * columns; index < std::min(end * columns, count_of(scenarios)); ++index) {
    const Library::Entry& entry = scenarios[index];
    const Rect card = area.cell(index - first * columns, columns, end - first, gap);
    const Ui::Hit hit = ui.control("scenario:" + entry.reference, card);
    ui.panel(card);
    if (hit.is_hovered) ui.outline(card, frame.theme.ink, 8, 2);
    if (hit.is_clicked)
      frame.ask([reference = entry.reference](Session& session) { session.open_scenario(reference); });
    Rect inside = card.inset(18, 14);
    inside.take_top(ui.paragraph(inside, entry.title, Font::title, frame.theme.ink), 6);
    inside.take_top(
        ui.paragraph(inside, entry.description, card.h > 160 ? Font::body : Font::small, frame.theme.muted),
        8);
    draw_first_lines(frame, inside, entry.first_lines);
  }
}

void draw_bookmarks(Frame& frame, Rect area, int& scroll) {
  const std::vector<Bookmark>& bookmarks = frame.session.preferences().bookmarks;
  Rect list = titled_panel(frame.ui, area, "Bookmarks", "[ and ] go through them");
  if (bookmarks.empty()) {
    frame.ui.paragraph(list, "Before class, press Ctrl+B at each moment that you want to show.", Font::small,
                       frame.theme.muted);
  }
  const auto [first, end] = visible_rows(frame.ui, list, count_of(bookmarks), list_row_height, 0, scroll);
  for (int index = first; index < end; ++index) {
    const Bookmark& bookmark = bookmarks[index];
    Rect row = list.take_top(list_row_height);
    const Rect remove = row.take_right(26, 4).centered(26, 26);
    if (list_row(frame.ui, fmt::format("bookmark:{}", index), row,
                 fmt::format("{}. {}", index + 1, bookmark.title), describe(bookmark.place))) {
      frame.ask([index](Session& session) { session.open_bookmark(index); });
    }
    if (icon_button(frame.ui, fmt::format("remove bookmark:{}", index), remove, Icon::close)) {
      frame.ask([bookmark](Session& session) {
        session.change_preferences(
            [&](Preferences& preferences) { std::erase(preferences.bookmarks, bookmark); });
      });
    }
  }
}

}  // namespace

void draw_start_view(Frame& frame, Rect area, StartState& state) {
  Ui& ui = frame.ui;
  area = area.inset(std::max(16.0F, (area.w - 1360) / 2), 16);
  Rect side = area.take_right(300, 2 * gap);
  ui.text(area.take_top(52), "See inside a Hadoop job", Font::huge, frame.theme.ink);
  ui.text(area.take_top(26, 10), "Choose a scenario, or drop your own text files on this window.", Font::body,
          frame.theme.muted);
  draw_path_of_a_job(frame, area.take_top(28, 22));
  draw_scenarios(frame, area, state.scenario_scroll);
  draw_run_list(frame, side.take_top(side.h * 0.6F, gap), state.runs);
  draw_bookmarks(frame, side, state.bookmark_scroll);
}

}  // namespace mrlab::viz
