#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viz/ui/ui.h"

namespace mrlab::viz {

enum class Emphasis : std::uint8_t { plain, strong };
enum class Icon : std::uint8_t { first, previous, play, pause, next, last, minus, plus, close, more };

float button_width(Ui& ui, std::string_view label);
bool button(Ui& ui, const std::string& id, Rect rect, std::string_view label,
            Emphasis emphasis = Emphasis::plain);
bool icon_button(Ui& ui, const std::string& id, Rect rect, Icon icon, Emphasis emphasis = Emphasis::plain);
// Returns whether it was switched.
bool toggle(Ui& ui, const std::string& id, Rect rect, bool is_on);

struct MenuItem {
  std::string label;
  std::string detail = {};
  bool is_heading = false;
  bool is_chosen = false;
};
// The list of the menu that is open. Returns the item that was picked.
std::optional<int> open_list(Ui& ui, const std::string& id, Rect anchor, const std::vector<MenuItem>& items);
// A button that opens a list. `items` is only called while it is open. Returns the item that was picked.
std::optional<int> menu(Ui& ui, const std::string& id, Rect rect, std::string_view label,
                        const std::function<std::vector<MenuItem>()>& items, bool has_frame = false);

// A key and a value, in its reducer's colour and, unless that is the only one, with its number.
struct PairLook {
  std::optional<int> partition;
  bool is_lit = false;
  bool is_current = false;
  float opacity = 1;
  std::string_view short_value = {};  // in place of a value that does not fit
  bool is_numbered = true;
};
void pair_chip(Ui& ui, Rect rect, std::string_view key, std::string_view value, const PairLook& look);

// A bar filled to `fraction`.
void meter(Ui& ui, Rect rect, double fraction, Color color);
// Parts side by side, each as wide as its bytes and in its reducer's colour.
void partition_bar(Ui& ui, Rect rect, const std::vector<std::pair<int, std::int64_t>>& bytes_by_partition);

// A panel with a title, which explains itself on hover. Returns the room inside.
Rect titled_panel(Ui& ui, Rect rect, std::string_view title, std::string_view detail = {},
                  std::string_view meaning = {});

// A title over a detail. Returns whether it was clicked.
inline constexpr float list_row_height = 46;
bool list_row(Ui& ui, const std::string& id, Rect row, std::string_view title, std::string_view detail);

// While one lives, drawing and clicking are confined to `area`, through which the wheel moves `room`.
class Scrolled {
 public:
  Scrolled(Ui& ui, Rect area, float height, float& scroll);
  Scrolled(const Scrolled&) = delete;
  Scrolled& operator=(const Scrolled&) = delete;
  ~Scrolled() { ui_.confine(std::nullopt); }

  Rect room;

 private:
  Ui& ui_;
  Canvas::Clip clip_;
};

// The rows of a list that fit, with a mark for the position when some do not. `scroll` follows the wheel.
struct RowRange {
  int first;
  int end;
};
RowRange visible_rows(Ui& ui, Rect area, int count, float row_height, int anchor_row, int& scroll);

}  // namespace mrlab::viz
