#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/wording.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

void draw_shortcut(Frame& frame, Rect row, const Shortcut& shortcut) {
  Ui& ui = frame.ui;
  for (const auto& [key, command] : std::views::reverse(shortcut.keys)) {
    const Rect cap = row.take_right(std::max(20.0F, ui.width_of(key, Font::code) + 10), 4).inset(0, 3);
    ui.fill(cap, frame.theme.inset, 4);
    ui.outline(cap, frame.theme.border, 4);
    ui.text(cap, key, Font::code, frame.theme.ink, Align::center);
  }
  ui.text(row, shortcut.meaning, Font::small, frame.theme.ink);
}

Rect open_sheet(Ui& ui, float width, float height) {
  ui.block_below();
  ui.fill(ui.bounds(), Color{0x0B0F16, 0.55F});
  const Rect sheet = ui.bounds().centered(std::min(ui.bounds().w - 24, width), height);
  ui.panel(sheet);
  return sheet;
}

}  // namespace

void draw_help(Frame& frame) {
  Ui& ui = frame.ui;
  const Canvas::Overlay above(ui);
  const Rect sheet = open_sheet(ui, 1060, 530);
  Rect inside = sheet.inset(24, 20);
  Rect header = inside.take_top(28, 10);
  const bool is_closed = icon_button(ui, "close help", header.take_right(28), Icon::close);
  if (is_closed ||
      (ui.clickable(ui.bounds(), [] { return "outside"; }).is_clicked && !sheet.contains(ui.pointer())))
    frame.ask(Command::help);
  ui.text(header, "Keys", Font::title, frame.theme.ink);
  ui.paragraph(inside.take_bottom(40),
               "Click a word or a pair to follow it, and a task to select it. Right-click a node to break "
               "it. On the timeline, drag to "
               "scrub, turn the wheel to zoom, and "
               "drag with the right button to pan. Drop text files on the window to count their words.",
               Font::small, frame.theme.muted);

  std::string_view section;
  Rect column;
  for (int index = 0; const Shortcut& shortcut : shortcuts()) {
    if (std::exchange(section, shortcut.section) != shortcut.section) {
      column = inside.cell(index++, 3, 1, 28);
      ui.text(column.take_top(30), section, Font::body_bold, frame.theme.muted);
    }
    draw_shortcut(frame, column.take_top(30), shortcut);
  }
}

void draw_consent(Frame& frame) {
  Ui& ui = frame.ui;
  const Canvas::Overlay above(ui);
  Rect inside = open_sheet(ui, 560, 220).inset(24, 20);
  ui.text(inside.take_top(28, 10), "Run code from elsewhere?", Font::title, frame.theme.ink);
  Rect buttons = inside.take_bottom(32);
  ui.paragraph(inside,
               "This run was made by someone else, and repeating it executes their code. The sandbox keeps "
               "that from changing your files or using the network, but not from reading them.",
               Font::body, frame.theme.ink);
  for (const auto& [label, consents] : {std::pair("No", false), {"Run it in the sandbox", true}}) {
    if (button(ui, consents ? "consent" : "refuse", buttons.take_right(button_width(ui, label) + 20, 8),
               label, consents ? Emphasis::plain : Emphasis::strong))
      frame.ask([answer = consents](Session& session) { session.answer(answer); });
  }
}

void draw_notices(Frame& frame) {
  Ui& ui = frame.ui;
  const Canvas::Overlay above(ui);
  Rect area = ui.bounds().inset(40, 58);
  const auto card = [&](float width, float height, Color color) {
    const Rect rect = area.take_top(height, 8).centered(width, height);
    ui.fill(rect, color, 8);
    ui.outline(rect, frame.theme.faint, 8);
    return rect.inset(16, 10);
  };
  if (frame.session.is_slow()) {
    const auto [stage, fraction] = frame.session.status();
    Rect inside = card(380, 48, frame.theme.panel);
    if (button(ui, "cancel", inside.take_right(button_width(ui, "Cancel"), 14), "Cancel")) {
      frame.ask([](Session& session) { session.cancel_loading(); });
    }
    ui.text(inside.take_left(100), capitalized(stage), Font::body, frame.theme.ink);
    meter(ui, inside.centered(inside.w, 6), fraction, frame.theme.accent);
  }
  if (const std::optional<Session::Notice>& notice = frame.session.notice()) {
    const std::string text = capitalized(notice->text);
    const float width = std::min({ui.width_of(text, Font::body) + 1, 720.0F, area.w});
    const Rect inside = card(width + 32, ui.paragraph_height(text, Font::body, width) + 20,
                             notice->is_error ? frame.theme.danger : frame.theme.banner);
    ui.paragraph(inside, text, Font::body, frame.theme.banner_ink);
    if (ui.clickable(inside, [] { return "notice"; }).is_clicked)
      frame.ask([](Session& session) { session.dismiss_notice(); });
  }
}

}  // namespace mrlab::viz
