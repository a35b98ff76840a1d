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
constexpr float folded_pitch = 26;
constexpr float folded_gap = 3;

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

int rows_for(int cards, int columns) { return static_cast<int>(divide_up(cards, columns)); }

}  // namespace

CardStack stack_cards(Rect area, int count, const std::function<int(int)>& rows_of, std::optional<int> focus,
                      int most_columns, int& scroll) {
  if (count == 0) return {};
  if (std::optional<CardStack> all = open_all(area, count, rows_of)) return std::move(*all);

  const int open = focus.value_or(0);
  const auto folded_rows = [&](int columns) {
    return rows_for(open, columns) + rows_for(count - open - 1, columns);
  };
  const float least_open =
      std::min(area.h * 0.42F, frame_height + times(std::max(rows_of(open), 1), shortest_row));
  int columns = 1;
  // Counted for the worst place of the open card, so that the grid keeps its shape as the focus moves.
  while (columns < most_columns &&
         times(rows_for(count + columns - 2, columns), folded_pitch) > area.h - least_open)
    ++columns;

  CardStack stack;
  stack.row_height = shortest_row;
  const float room = std::max(area.h - times(folded_rows(columns), folded_pitch), least_open) - frame_height;
  const int rows = std::clamp(how_many_fit(room, shortest_row), 1, std::max(rows_of(open), 1));
  const float open_height = frame_height + times(rows, shortest_row);

  // Counted in rows of cards, of which the open card is one.
  const int open_row = rows_for(open, columns);
  const int all_rows = folded_rows(columns) + 1;
  if (how_many_fit(area.h - open_height, folded_pitch) + 1 < all_rows)
    stack.hidden_note = area.take_bottom(18);
  const int shown = std::min(all_rows, how_many_fit(area.h - open_height, folded_pitch) + 1);
  const int centered = std::clamp(open_row - shown / 2, 0, all_rows - shown);
  scroll = std::clamp(scroll, -centered, all_rows - shown - centered);
  for (int row = centered + scroll; row < all_rows; ++row) {
    const float height = row == open_row ? open_height : folded_pitch - folded_gap;
    if (area.h < height - 0.5F) break;
    const Rect strip = area.take_top(height, folded_gap);
    if (row == open_row) {
      stack.slots.push_back({open, strip, rows});
      continue;
    }
    const int first = row < open_row ? row * columns : open + 1 + (row - open_row - 1) * columns;
    const int in_row = std::min(columns, (row < open_row ? open : count) - first);
    for (int place = 0; place < in_row; ++place)
      stack.slots.push_back({first + place, strip.cell(place, in_row, 1, folded_gap), 0});
  }
  stack.hidden = count - count_of(stack.slots);
  return stack;
}

}  // namespace mrlab::viz
