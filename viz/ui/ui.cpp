#include "viz/ui/ui.h"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "viz/ui/imgui_versions.h"

namespace mrlab::viz {
namespace {

constexpr float explanation_width = 320;

}  // namespace

void Ui::begin_frame(const Theme& theme, float scale) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::GetStyle().WindowPadding = {0, 0};
  ImGui::GetStyle().WindowBorderSize = 0;
  ImGui::Begin("mrlab", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse);
  begin_drawing(theme, scale);
  fill(bounds(), theme.page);
  targets_.clear();
  pointed_.reset();
  explanation_.reset();
  active_field_.clear();
  saw_wanted_field_ = false;
  is_blocked_ = std::exchange(blocks_next_, false);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) focus_.clear();
}

void Ui::end_frame() {
  if (!blocks_next_) open_menu_.clear();
  if (!saw_wanted_field_) wanted_field_.clear();
  is_activating_ = is_focus_fresh_ = false;
  if (pointed_) outline(pointed_->inset(-3), theme().of(Phase::spill), 10, 3);
  draw_explanation();
  ImGui::End();
}

Point Ui::pointer() const {
  return {ImGui::GetIO().MousePos.x / scale(), ImGui::GetIO().MousePos.y / scale()};
}

Point Ui::pointer_motion() const {
  return {ImGui::GetIO().MouseDelta.x / scale(), ImGui::GetIO().MouseDelta.y / scale()};
}

bool Ui::hovers(Rect rect) const {
  return responds() && rect.within(confinement_.value_or(rect)).contains(pointer());
}

float Ui::wheel(Rect rect) const { return hovers(rect) ? ImGui::GetIO().MouseWheel : 0; }

int Ui::scrolled_rows(Rect rect) {
  if (!hovers(rect)) return 0;
  unscrolled_ -= std::exchange(ImGui::GetIO().MouseWheel, 0);
  const float rows = std::trunc(unscrolled_);
  unscrolled_ -= rows;
  return static_cast<int>(rows);
}

bool Ui::is_dragging(Rect rect, int button) const {
  const ImVec2 pressed_at = ImGui::GetIO().MouseClickedPos[button];
  return responds() && (ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button)) &&
         rect.contains({pressed_at.x / scale(), pressed_at.y / scale()});
}

bool Ui::was_dragged() const {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 pressed_at = io.MouseClickedPos[ImGuiMouseButton_Left];
  return std::hypot(io.MousePos.x - pressed_at.x, io.MousePos.y - pressed_at.y) > 4 * scale();
}

bool Ui::is_shift_down() { return ImGui::GetIO().KeyShift; }

Ui::Hit Ui::clickable(Rect rect, const std::function<std::string()>& id) {
  if (notes_targets_) targets_.push_back({id(), rect, false});
  if (!pointed_id_.empty()) region(id(), rect);
  if (!hovers(rect)) return {};
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const ImVec2 pressed_at = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left];
  return {true, ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                    rect.contains({pressed_at.x / scale(), pressed_at.y / scale()})};
}

bool Ui::is_right_clicked(Rect rect, const std::function<std::string()>& id) {
  if (notes_targets_) targets_.push_back({id(), rect, false});
  const ImVec2 pressed_at = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Right];
  return hovers(rect) && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
         rect.contains({pressed_at.x / scale(), pressed_at.y / scale()});
}

Ui::Hit Ui::control(const std::string& id, Rect rect) {
  Hit hit = clickable(rect, [&] { return id; });
  if (!responds()) return hit;
  if (!notes_targets_) targets_.push_back({id, rect, true});
  targets_.back().takes_focus = true;
  if (focus_ != id) return hit;
  const Overlay above(*this);
  outline(rect.inset(-2), theme().of_reducer(0), 8, 2);
  hit.is_clicked |= std::exchange(is_activating_, false);
  return hit;
}

void Ui::move_focus(int direction) {
  ImGui::ClearActiveID();
  std::vector<const Target*> stops;
  for (const Target& target : targets_) {
    if (target.takes_focus) stops.push_back(&target);
  }
  if (stops.empty()) return;
  const std::string& from = is_typing() ? active_field_ : focus_;
  int index = static_cast<int>(std::ranges::find(stops, from, &Target::id) - stops.begin());
  if (index == count_of(stops) && direction > 0) index = -1;
  focus_ = stops[(index + direction + count_of(stops)) % count_of(stops)]->id;
  is_focus_fresh_ = true;
}

void Ui::focus_field(const std::string& id) { wanted_field_ = id; }

void Ui::set_open_menu(std::string id) {
  open_menu_ = std::move(id);
  if (!open_menu_.empty()) block_below();
}

bool Ui::release() {
  const bool held_something = !open_menu_.empty() || is_typing() || !focus_.empty();
  // ImGui's own Escape would also undo the typing.
  ImGui::ClearActiveID();
  open_menu_.clear();
  focus_.clear();
  return held_something;
}

void Ui::explain(Rect rect, std::string_view title, std::string_view body) {
  if (hovers(rect) && !ImGui::IsAnyMouseDown()) explanation_.emplace(title, body);
}

void Ui::draw_explanation() {
  if (!explanation_) return;
  const auto& [title, body] = *explanation_;
  const Overlay above(*this);
  const float width = std::min(explanation_width,
                               std::max(width_of(title, Font::small_bold), width_of(body, Font::small)) + 1);
  const float title_height = paragraph_height(title, Font::small_bold, width);
  Rect box{pointer().x + 14, pointer().y + 20, width + 24,
           title_height + paragraph_height(body, Font::small, width) + 18};
  box.x = std::min(box.x, bounds().right() - box.w - 6);
  if (box.bottom() > bounds().bottom() - 6) box.y = pointer().y - box.h - 10;
  fill(box, theme().banner, 7);
  outline(box, theme().faint, 7);
  box = box.inset(12, 9);
  paragraph(box.take_top(title_height), title, Font::small_bold, theme().banner_ink);
  paragraph(box, body, Font::small, theme().banner_ink.faded(0.85F));
}

Ui::FieldEvents Ui::field(const std::string& id, Rect rect, std::string& text, const FieldStyle& style) {
  if (responds()) targets_.push_back({id, rect, true});
  region(id, rect);
  if (focus_ == id && (is_focus_fresh_ || is_activating_)) wanted_field_ = id;
  fill(rect, theme().inset, 6);
  std::string shown = stand_ins_.hide(text);
  fonts().note(shown, style.font);

  ImGui::PushID(id.c_str());
  push_font(fonts().get(style.font));
  const float padding = style.is_multiline ? 10 * scale() : (rect.h * scale() - ImGui::GetFontSize()) / 2;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {10 * scale(), padding});
  ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 1);
  const std::array<std::pair<ImGuiCol, Color>, 5> colors = {
      {{ImGuiCol_FrameBg, {0, 0}},
       {ImGuiCol_ScrollbarBg, {0, 0}},
       {ImGuiCol_ScrollbarGrab, theme().faint},
       {ImGuiCol_Text, theme().ink},
       {ImGuiCol_TextSelectedBg, theme().of_reducer(0).faded(0.3F)}}};
  for (const auto& [part, color] : colors) ImGui::PushStyleColor(part, packed(color));
  ImGui::BeginDisabled(!responds());
  ImGui::SetCursorScreenPos({rect.x * scale(), rect.y * scale()});
  if (wanted_field_ == id && responds()) {
    saw_wanted_field_ = true;
    ImGui::SetKeyboardFocusHere();
  }
  FieldEvents events;
  if (style.is_multiline) {
    ImGui::InputTextMultiline("##text", &shown, {rect.w * scale(), rect.h * scale()});
  } else {
    ImGui::SetNextItemWidth(rect.w * scale());
    ImGui::InputText("##text", &shown, style.selects_all ? ImGuiInputTextFlags_AutoSelectAll : 0);
  }
  events.is_active = ImGui::IsItemActive();
  events.is_submitted = !style.is_multiline && ImGui::IsItemDeactivated() && is_enter_down();
  ImGui::EndDisabled();
  ImGui::PopStyleColor(count_of(colors));
  ImGui::PopStyleVar(2);
  ImGui::PopFont();
  ImGui::PopID();

  fonts().note(shown, style.font);
  std::string typed = stand_ins_.restore(shown);
  events.is_changed = typed != text;
  text = std::move(typed);
  if (events.is_changed) edited_field_ = id;
  events.is_left = !events.is_active && edited_field_ == id;
  if (events.is_left) edited_field_.clear();
  if (events.is_active) {
    active_field_ = id;
    if (wanted_field_ == id) wanted_field_.clear();
    outline(rect, theme().of_reducer(0), 6, 2);
  } else if (text.empty()) {
    this->text(Rect(rect).take_top(style.is_multiline ? 38 : rect.h).inset(10, 0), style.hint, style.font,
               theme().muted);
  }
  return events;
}

}  // namespace mrlab::viz
