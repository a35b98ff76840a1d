#include "viz/model/card_stack.h"

#include <algorithm>
#include <numeric>

#include "base/numbers.h"

namespace mrlab::viz {
namespace {

constexpr float frame_height = CardStack::header_height + CardStack::padding;
constexpr float card_gap = 8;
constexpr float tallest_row = 40;
constexpr float shortest_row = 22;
constexpr int fewest_useful_rows = 3;
constexpr float tallest_folded = 25;
constexpr float shortest_folded = 16.5F;
constexpr float folded_gap = 2;

std::optional<CardStack> open_all(Rect area, int count, const std::function<int(int)>& rows_of) {
  const float room = area.h + card_gap - times(count, frame_height + card_gap);
  if (room < times(count, shortest_row)) return std::nullopt;
  std::vector<int> wanted(count);
  for (int card = 0; card < count; ++card) wanted[card] = std::max(rows_of(card), 1);

  // Rows are dealt out in turn, so that short cards are whole and long ones share the rest.
  std::vector<int> rows(count);
  int spare = std::min(how_many_fit(room, shortest_row), std::reduce(wanted.begin(), wanted.end()));
  const int total = spare;
  for (int card = 0; spare > 0; card = (card + 1) % count) {
    if (rows[card] == wanted[card]) continue;
    ++rows[card];
    --spare;
  }
  for (int card = 0; card < count; ++card) {
    if (rows[card] < std::min(wanted[card], fewest_useful_rows)) return std::nullopt;
  }

  CardStack stack;
  stack.row_height = std::min(tallest_row, room / static_cast<float>(total));
  const float extra = (room - times(total, stack.row_height)) / static_cast<float>(count);
  for (int card = 0; card < count; ++card) {
    stack.slots.push_back(
        {card, area.take_top(frame_height + times(rows[card], stack.row_height) + extra, card_gap),
         rows[card]});
  }
  return stack;
}

}  // namespace

CardStack stack_cards(Rect area, int count, const std::function<int(int)>& rows_of, std::optional<int> focus,
                      int& scroll) {
  if (count == 0) return {};
  if (std::optional<CardStack> all = open_all(area, count, rows_of)) return std::move(*all);

  CardStack stack;
  stack.row_height = shortest_row;
  const int open = focus.value_or(0);
  const float room = std::max(area.h - times(count - 1, tallest_folded), area.h * 0.34F) - frame_height;
  const int rows = std::clamp(how_many_fit(room, shortest_row), 1, std::max(rows_of(open), 1));
  const float open_height = frame_height + times(rows, shortest_row);

  const float folded_pitch = std::clamp((area.h - open_height) / static_cast<float>(std::max(count - 1, 1)),
                                        shortest_folded, tallest_folded);
  const float folded_height = folded_pitch - folded_gap;

  int shown = std::min(count, 1 + how_many_fit(area.h - open_height, folded_pitch));
  if (shown < count) {
    stack.hidden_note = area.take_bottom(18);
    shown = 1 + how_many_fit(area.h - open_height, folded_pitch);
  }
  const int centered = std::clamp(open - shown / 2, 0, count - shown);
  scroll = std::clamp(scroll, -centered, count - shown - centered);
  const int first = centered + scroll;
  for (int card = first; card < count && area.h >= folded_height - 0.5F; ++card) {
    if (card == open && area.h < open_height - 0.5F) break;
    stack.slots.push_back({card, area.take_top(card == open ? open_height : folded_height, folded_gap),
                           card == open ? rows : 0});
  }
  stack.hidden = count - count_of(stack.slots);
  return stack;
}

}  // namespace mrlab::viz
