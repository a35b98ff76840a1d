#include "analysis/wording.h"
#include "viz/views/views.h"

namespace mrlab::viz {

void draw_lines(Frame& frame, Rect area, std::string_view text, int& scroll, bool shows_end) {
  constexpr float row_height = 17;
  frame.ui.fill(area, frame.theme.inset, 6);
  area = area.inset(8, 5);
  const std::vector<std::string_view> lines = last_lines(text);
  const auto [first, end] =
      visible_rows(frame.ui, area, count_of(lines), row_height, shows_end ? count_of(lines) - 1 : 0, scroll);
  for (int index = first; index < end; ++index)
    frame.ui.text(area.take_top(row_height), lines[index], Font::code, frame.theme.ink);
}

}  // namespace mrlab::viz
