#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "viz/model/geometry.h"

namespace mrlab::viz {

// Cards of rows, one above another in a fixed height.
struct CardStack {
  static constexpr float header_height = 26;
  static constexpr float padding = 6;

  struct Slot {
    int index;
    Rect rect;
    int rows;  // zero when it is folded to one line
  };

  std::vector<Slot> slots;
  float row_height = 0;
  // For the cards that are left out, and where to say so.
  int hidden = 0;
  Rect hidden_note;
};

// Shows every row if they fit; else as many of each card as fit, if that is enough to read; else the focused
// card open among folded ones, side by side if need be. `scroll` moves the cards that are shown, and is
// brought within range.
CardStack stack_cards(Rect area, int count, const std::function<int(int)>& rows_of, std::optional<int> focus,
                      int most_columns, int& scroll);

}  // namespace mrlab::viz
