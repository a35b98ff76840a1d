#include "analysis/wording.h"
#include "viz/views/views.h"

namespace mrlab::viz {

std::vector<std::string> code_rows(Ui& ui, std::string_view text, float room) {
  const std::size_t width = how_many_fit(room, ui.width_of("mmmmmmmmmm", Font::code) / 10);
  std::vector<std::string> rows;
  for (const std::string_view line : last_lines(text)) {
    const std::size_t indent = std::min(line.find_first_not_of(' '), width / 3) + 4;
    rows.emplace_back(line);
    while (rows.back().size() > width) {
      std::size_t end = rows.back().rfind(' ', width);
      const bool has_space = end != std::string::npos && end > indent;
      // A stack trace's line has none, but has its place in brackets.
      if (!has_space) end = rows.back().rfind('(', width);
      if (end == std::string::npos || end <= indent) break;
      std::string rest = std::string(indent, ' ') + rows.back().substr(end + (has_space ? 1 : 0));
      rows.back().resize(end);
      rows.push_back(std::move(rest));
    }
  }
  return rows;
}

void draw_lines(Frame& frame, Rect area, std::string_view text, int& scroll, bool shows_end) {
  constexpr float row_height = 17;
  frame.ui.fill(area, frame.theme.inset, 6);
  area = area.inset(8, 5);
  const std::vector<std::string> lines = code_rows(frame.ui, text, area.w - 2);
  const auto [first, end] =
      visible_rows(frame.ui, area, count_of(lines), row_height, shows_end ? count_of(lines) - 1 : 0, scroll);
  for (int index = first; index < end; ++index)
    frame.ui.text(area.take_top(row_height), lines[index], Font::code, frame.theme.ink);
}

}  // namespace mrlab::viz
