#include "viz/ui/widgets.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "base/numbers.h"

namespace mrlab::viz {
namespace {

constexpr float menu_row = 28;
constexpr float widest_menu = 520;

// Returns the colour for what goes on it.
Color button_face(Ui& ui, Rect rect, Emphasis emphasis, bool is_hovered) {
  const Theme& theme = ui.theme();
  const Color face = emphasis == Emphasis::strong ? theme.ink : theme.inset;
  const Color ink = emphasis == Emphasis::strong ? theme.panel : theme.ink;
  ui.fill(rect, is_hovered ? face.mixed(ink, 0.14F) : face, 6);
  return ink;
}

void draw_icon(Ui& ui, Point at, Icon icon, Color color) {
  const auto arrow = [&](float base, float tip) {
    ui.triangle({at.x + base, at.y - 6}, {at.x + tip, at.y}, {at.x + base, at.y + 6}, color);
  };
  const auto bar = [&](float left, float width) { ui.fill({at.x + left, at.y - 6, width, 12}, color); };
  switch (icon) {
    case Icon::first:
    case Icon::last: {
      const float way = icon == Icon::last ? 1 : -1;
      arrow(-8 * way, -1 * way);
      arrow(-1 * way, 6 * way);
      bar(7 * way - 1, 2);
      break;
    }
    case Icon::previous:
    case Icon::next: {
      const float way = icon == Icon::next ? 1 : -1;
      arrow(-6 * way, 4 * way);
      bar(5 * way - 1, 2);
      break;
    }
    case Icon::play:
      arrow(-4, 7);
      break;
    case Icon::pause:
      bar(-5, 4);
      bar(1, 4);
      break;
    case Icon::plus:
      ui.fill({at.x - 1, at.y - 5, 2, 10}, color);
      [[fallthrough]];
    case Icon::minus:
      ui.fill({at.x - 5, at.y - 1, 10, 2}, color);
      break;
    case Icon::more:
      for (const float across : {-5.0F, 0.0F, 5.0F}) ui.circle({at.x + across, at.y}, 1.6F, color);
      break;
    case Icon::close:
      ui.line({at.x - 4, at.y - 4}, {at.x + 4, at.y + 4}, color, 2);
      ui.line({at.x - 4, at.y + 4}, {at.x + 4, at.y - 4}, color, 2);
      break;
  }
}

// `shown` is the share in sight, and `position` goes from 0 to 1.
void draw_scroll_mark(Ui& ui, Rect area, double shown, double position) {
  const float length = std::max(12.0F, area.h * static_cast<float>(shown));
  ui.fill({area.right() + 3, area.y + (area.h - length) * static_cast<float>(position), 3, length},
          ui.theme().faint, 1.5F);
}

}  // namespace

std::optional<int> open_list(Ui& ui, const std::string& id, Rect anchor, const std::vector<MenuItem>& items) {
  const Canvas::Overlay above(ui);
  const Theme& theme = ui.theme();
  float width = anchor.w;
  for (const MenuItem& item : items) {
    width = std::max(width,
                     ui.width_of(item.label, Font::body_bold) + ui.width_of(item.detail, Font::small) + 56);
  }
  const bool opens_up = anchor.y > ui.bounds().h / 2;
  const float room = (opens_up ? anchor.y : ui.bounds().h - anchor.bottom()) - 28;
  Rect list{anchor.x, anchor.bottom() + 4, std::min(width, widest_menu),
            times(std::min(count_of(items), how_many_fit(room, menu_row)), menu_row) + 12};
  if (opens_up) list.y = anchor.y - list.h - 4;
  list.x = std::min(list.x, ui.bounds().w - list.w - 8);
  ui.fill({list.x - 1, list.y + 1, list.w + 2, list.h + 3}, Color{0, 0.12F}, 10);
  ui.panel(list);

  std::optional<int> picked;
  const bool is_dismissed =
      ui.clickable(ui.bounds(), [] { return "outside"; }).is_clicked && !list.contains(ui.pointer());
  Rect rows = list.inset(6);
  const auto [first, end] = visible_rows(ui, rows, count_of(items), menu_row, 0, ui.menu_scroll);
  for (int index = first; index < end; ++index) {
    const MenuItem& item = items[index];
    Rect row = rows.take_top(menu_row);
    const Ui::Hit hit =
        item.is_heading ? Ui::Hit() : ui.control(id + ":" + item.label + "#" + std::to_string(index), row);
    if (hit.is_hovered) ui.fill(row, theme.inset, 5);
    if (hit.is_clicked) picked = index;
    row = row.inset(10, 0);
    row.take_right(ui.text(row, item.detail, Font::small, theme.muted, Align::right), 12);
    const Font font = item.is_chosen ? Font::body_bold : Font::body;
    ui.text(row, item.label, item.is_heading ? Font::small_bold : font,
            item.is_heading ? theme.muted : theme.ink);
  }
  ui.set_open_menu(picked || is_dismissed ? "" : id);
  return picked;
}

float button_width(Ui& ui, std::string_view label) { return ui.width_of(label, Font::small_bold) + 26; }

bool button(Ui& ui, const std::string& id, Rect rect, std::string_view label, Emphasis emphasis) {
  const Ui::Hit hit = ui.control(id, rect);
  ui.text(rect.inset(6, 0), label, Font::small_bold, button_face(ui, rect, emphasis, hit.is_hovered),
          Align::center);
  return hit.is_clicked;
}

bool icon_button(Ui& ui, const std::string& id, Rect rect, Icon icon, Emphasis emphasis) {
  const Ui::Hit hit = ui.control(id, rect);
  draw_icon(ui, rect.center(), icon, button_face(ui, rect, emphasis, hit.is_hovered));
  return hit.is_clicked;
}

bool toggle(Ui& ui, const std::string& id, Rect rect, bool is_on) {
  const Rect track = rect.centered(38, 21);
  ui.fill(track, is_on ? ui.theme().accent : ui.theme().faint, 10.5F);
  ui.circle({is_on ? track.right() - 10.5F : track.x + 10.5F, track.center().y}, 8, {0xFFFFFF});
  return ui.control(id, track).is_clicked;
}

std::optional<int> menu(Ui& ui, const std::string& id, Rect rect, std::string_view label,
                        const std::function<std::vector<MenuItem>()>& items, bool has_frame) {
  const Theme& theme = ui.theme();
  const Ui::Hit hit = ui.control(id, rect);
  if (hit.is_hovered) ui.fill(rect, theme.inset, 6);
  if (has_frame) ui.outline(rect, theme.border, 6);
  Rect inside = rect.inset(has_frame ? 11 : 7, 0);
  const Point arrow = inside.take_right(8, 5).center();
  ui.triangle({arrow.x - 4, arrow.y - 2}, {arrow.x + 4, arrow.y - 2}, {arrow.x, arrow.y + 3}, theme.muted);
  ui.text(inside, label, has_frame ? Font::body : Font::small, has_frame ? theme.ink : theme.muted);
  if (ui.open_menu() == id) return open_list(ui, id, rect, items());
  if (hit.is_clicked) {
    ui.menu_scroll = 0;
    ui.set_open_menu(id);
  }
  return std::nullopt;
}

void pair_chip(Ui& ui, Rect rect, std::string_view key, std::string_view value, const PairLook& look) {
  const Theme& theme = ui.theme();
  const Color color = theme.of_reducer(look.partition);
  if (look.is_current) ui.fill(rect.inset(-3, -2.5F), theme.of(Phase::spill).faded(0.6F * look.opacity), 8);
  ui.fill(rect, theme.tint(color).faded(look.opacity), 5);
  if (look.is_lit) ui.outline(rect, theme.ink.faded(look.opacity), 5, 2);

  Rect inside = rect.inset(3, 0);
  if (look.partition && !look.is_numbered)
    ui.fill(inside.take_left(4, 3).inset(0, 5), color.faded(look.opacity), 2);
  if (look.partition && look.is_numbered) {
    const std::string number = std::to_string(*look.partition);
    const Rect badge =
        inside.take_left(ui.width_of(number, Font::tiny) + 5).inset(0, std::max(3.0F, (rect.h - 18) / 2));
    ui.fill(badge, color.faded(look.opacity), 3);
    ui.text(badge, number, Font::tiny, color.ink().faded(look.opacity), Align::center);
  }
  inside.take_left(4);
  inside.take_right(rect.w > 120 ? 5 : 2);
  const auto fits = [&](Font font) {
    return ui.width_of(key, font) + ui.width_of(value, font) + 5 <= inside.w;
  };
  if (!fits(Font::code) && !look.short_value.empty()) value = look.short_value;
  auto [key_font, value_font] = std::pair(Font::code, Font::code);
  if (fits(Font::mono)) std::tie(key_font, value_font) = std::pair(Font::mono, Font::mono_bold);
  if (rect.h >= 33 && fits(Font::mono_large))
    std::tie(key_font, value_font) = std::pair(Font::mono_large, Font::mono_large_bold);
  if (look.is_lit) key_font = value_font;
  // Each keeps at least half, if it needs that much.
  const float for_value = std::max(inside.w / 2, inside.w - ui.width_of(key, key_font) - 4);
  const float value_width =
      ui.text(Rect(inside).take_right(for_value), value, value_font, color.faded(look.opacity), Align::right);
  inside.take_right(value_width, value.empty() ? 0 : 4);
  ui.text(inside, key, key_font, theme.ink.faded(look.opacity));
}

void meter(Ui& ui, Rect rect, double fraction, Color color) {
  const float radius = std::min(rect.h / 2, 4.0F);
  ui.fill(rect, ui.theme().border, radius);
  ui.fill(rect.slice(0, std::clamp(fraction, 0.0, 1.0)), color, radius);
}

void partition_bar(Ui& ui, Rect rect, const std::vector<std::pair<int, std::int64_t>>& bytes_by_partition) {
  std::int64_t total = 0;
  for (const auto& [partition, bytes] : bytes_by_partition) total += bytes;
  std::int64_t start = 0;
  std::int64_t end = 0;
  for (const auto& [partition, bytes] : bytes_by_partition) {
    end += bytes;
    Rect part = rect.slice(ratio(start, total), ratio(end, total));
    if (part.w < 2 && end < total) continue;
    start = end;
    part.w -= 1;
    const Color color = ui.theme().of_reducer(partition);
    ui.fill(part, color, 2);
    if (rect.h >= 12)
      ui.text_that_fits(part, {std::to_string(partition)}, Font::tiny, color.ink(), Align::center);
  }
}

Rect titled_panel(Ui& ui, Rect rect, std::string_view title, std::string_view detail,
                  std::string_view meaning) {
  ui.panel(rect);
  Rect inside = rect.inset(12, 8);
  Rect header = inside.take_top(22, 4);
  const Rect name = header.take_left(ui.text(header, title, Font::body_bold, ui.theme().ink), 10);
  ui.text_that_fits(header, {detail}, Font::small, ui.theme().muted, Align::right);
  if (!meaning.empty()) ui.explain(name, title, meaning);
  return inside;
}

bool list_row(Ui& ui, const std::string& id, Rect row, std::string_view title, std::string_view detail) {
  const Ui::Hit hit = ui.control(id, row);
  if (hit.is_hovered) ui.fill(row, ui.theme().inset, 6);
  row = row.inset(6, 4);
  ui.text(row.take_top(20), title, Font::body, ui.theme().ink);
  if (ui.width_of(detail, Font::small) > row.w) detail = detail.substr(0, detail.rfind(" · "));
  ui.text(row, detail, Font::small, ui.theme().muted);
  return hit.is_clicked;
}

Scrolled::Scrolled(Ui& ui, Rect area, float height, float& scroll) : ui_(ui), clip_(ui, area.inset(-7, -1)) {
  const float hidden = std::max(height - area.h, 0.0F);
  scroll = std::clamp(scroll - 40 * ui.wheel(area), 0.0F, hidden);
  room = {area.x, area.y - scroll, area.w, std::max(height, area.h) + 1};
  if (hidden > 0) draw_scroll_mark(ui, area, area.h / height, scroll / hidden);
  ui.confine(area);
}

RowRange visible_rows(Ui& ui, Rect area, int count, float row_height, int anchor_row, int& scroll) {
  const int shown = std::min(count, how_many_fit(area.h, row_height));
  const int anchored = std::clamp(anchor_row - shown + 1, 0, count - shown);
  scroll =
      std::clamp(scroll + (shown < count ? ui.scrolled_rows(area) : 0), -anchored, count - shown - anchored);
  const int first = anchored + scroll;
  if (shown < count) draw_scroll_mark(ui, area, ratio(shown, count), ratio(first, count - shown));
  return {first, first + shown};
}

}  // namespace mrlab::viz
