#include "viz/ui/canvas.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "base/utf8.h"
#include "viz/model/stand_ins.h"
#include "viz/ui/imgui_versions.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t most_chars_in_line = 300;
constexpr std::size_t most_chars_in_paragraph = 2000;
constexpr float line_spacing = 1.16F;

ImVec2 pixels(Point point, float scale) { return {point.x * scale, point.y * scale}; }
ImVec2 snapped(float x, float y, float scale) { return {std::round(x * scale), std::round(y * scale)}; }

// How much of `text` is no wider than `width` pixels.
std::size_t fitting_length(ImFont& font, std::string_view text, float width) {
  const char* rest = nullptr;
  font.CalcTextSizeA(size_of(font), std::max(width, 0.0F) + 0.01F, 0, text.data(), text.data() + text.size(),
                     &rest);
  return rest - text.data();
}

}  // namespace

std::uint32_t packed(Color color) {
  const auto alpha = static_cast<std::uint32_t>(std::lround(std::clamp(color.alpha, 0.0F, 1.0F) * 255));
  return IM_COL32(color.rgb >> 16 & 0xFF, color.rgb >> 8 & 0xFF, color.rgb & 0xFF, alpha);
}

Canvas::Clip::Clip(Canvas& canvas, Rect rect) : list_(canvas.list_) {
  list_->PushClipRect(snapped(rect.x, rect.y, canvas.scale_),
                      snapped(rect.right(), rect.bottom(), canvas.scale_), true);
}

Canvas::Clip::~Clip() { list_->PopClipRect(); }

Canvas::Overlay::Overlay(Canvas& canvas)
    : canvas_(canvas), below_(std::exchange(canvas.list_, ImGui::GetForegroundDrawList())) {}

void Canvas::begin_drawing(const Theme& theme, float scale) {
  theme_ = &theme;
  scale_ = scale;
  bounds_ = {0, 0, ImGui::GetIO().DisplaySize.x / scale, ImGui::GetIO().DisplaySize.y / scale};
  list_ = window_list_ = ImGui::GetWindowDrawList();
  drawn_texts_.clear();
}

void Canvas::fill(Rect rect, Color color, float radius) {
  if (rect.is_empty()) return;
  const ImVec2 low = snapped(rect.x, rect.y, scale_);
  const ImVec2 high = snapped(rect.right(), rect.bottom(), scale_);
  list_->AddRectFilled(low, {std::max(high.x, low.x + 1), std::max(high.y, low.y + 1)}, packed(color),
                       radius * scale_);
}

void Canvas::outline(Rect rect, Color color, float radius, float thickness) {
  list_->AddRect(snapped(rect.x, rect.y, scale_), snapped(rect.right(), rect.bottom(), scale_), packed(color),
                 radius * scale_, 0, thickness > 1 ? thickness * scale_ : std::floor(std::max(scale_, 1.0F)));
}

void Canvas::panel(Rect rect) {
  fill(rect, theme_->panel, 8);
  outline(rect, theme_->border, 8);
}

void Canvas::line(Point from, Point to, Color color, float thickness) {
  list_->AddLine(snapped(from.x, from.y, scale_), snapped(to.x, to.y, scale_), packed(color),
                 std::max(1.0F, std::floor(thickness * scale_)));
}

void Canvas::dashed_line(Point from, Point to, Color color) {
  const int dashes = std::max(1, how_many_fit(std::hypot(to.x - from.x, to.y - from.y), 7));
  const auto at = [&](float dash) {
    const float fraction = dash / static_cast<float>(dashes);
    return Point{std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)};
  };
  for (int dash = 0; dash < dashes; ++dash)
    line(at(static_cast<float>(dash)), at(static_cast<float>(dash) + 0.55F), color);
}

void Canvas::curve(Point from, Point bend_from, Point bend_to, Point to, Color color, float thickness) {
  list_->AddBezierCubic(pixels(from, scale_), pixels(bend_from, scale_), pixels(bend_to, scale_),
                        pixels(to, scale_), packed(color), thickness * scale_);
}

void Canvas::link(Point from, Point to, Color color, float thickness) {
  const float middle = (from.x + to.x) / 2;
  curve(from, {middle, from.y}, {middle, to.y}, to, color, thickness);
}

void Canvas::circle(Point center, float radius, Color color) {
  list_->AddCircleFilled(pixels(center, scale_), radius * scale_, packed(color));
}

void Canvas::triangle(Point a, Point b, Point c, Color color) {
  // ImGui smooths the outside of a shape only when its corners come clockwise.
  if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) std::swap(b, c);
  list_->AddTriangleFilled(pixels(a, scale_), pixels(b, scale_), pixels(c, scale_), packed(color));
}

// The result is valid until the next call. ImGui has no glyphs past U+FFFF, so those show as their code.
std::string_view Canvas::drawable(std::string_view text, Font font, std::size_t most_chars) {
  if (text.size() <= most_chars &&
      std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
    return text;
  const std::string safe = printable(text, most_chars);
  escaped_.clear();
  for (std::string_view rest = safe; !rest.empty();) {
    const Utf8Char next = first_char(rest);
    if (next.code > 0xFFFF || is_private_use(next.code) || next.code == 0xFEFF) {
      escaped_ += fmt::format("\\u{{{:X}}}", static_cast<std::uint32_t>(next.code));
    } else {
      escaped_ += rest.substr(0, next.length);
    }
    rest.remove_prefix(next.length);
  }
  fonts_.note(escaped_, font);
  return escaped_;
}

float Canvas::measure(std::string_view drawable_text, Font font) const {
  if (drawable_text.empty()) return 0;
  return fonts_.get(font)
             ->CalcTextSizeA(size_of(*fonts_.get(font)), FLT_MAX, 0, drawable_text.data(),
                             drawable_text.data() + drawable_text.size())
             .x /
         scale_;
}

float Canvas::width_of(std::string_view text, Font font) {
  return measure(drawable(text, font, most_chars_in_line), font);
}

float Canvas::line_height(Font font) const { return size_of(*fonts_.get(font)) / scale_ * line_spacing; }

float Canvas::draw_line(Rect box, std::string_view drawable_text, Font font, Color color, Align align) {
  if (drawable_text.empty() || box.is_empty()) return 0;
  ImFont& face = *fonts_.get(font);
  std::string shortened;
  float width = measure(drawable_text, font);
  const bool is_cut = width > box.w + 0.5F;
  if (is_cut) {
    shortened =
        drawable_text.substr(0, fitting_length(face, drawable_text, (box.w - measure("…", font)) * scale_));
    if (shortened.empty()) return 0;
    drawable_text = shortened += "…";
    width = measure(drawable_text, font);
  }
  const float height = size_of(face) / scale_;
  const Rect rect{box.x + (box.w - width) * static_cast<float>(align) / 2, box.y + (box.h - height) / 2,
                  width, height};
  list_->AddText(&face, size_of(face), snapped(rect.x, rect.y, scale_), packed(color), drawable_text.data(),
                 drawable_text.data() + drawable_text.size());
  const bool is_clipped =
      rect.bottom() * scale_ > list_->GetClipRectMax().y || rect.y * scale_ < list_->GetClipRectMin().y;
  if (notes_texts_ && !is_overlaying() && !is_clipped)
    drawn_texts_.push_back({rect, std::string(drawable_text), is_cut});
  return width;
}

float Canvas::text(Rect box, std::string_view text, Font font, Color color, Align align) {
  return draw_line(box, drawable(text, font, most_chars_in_line), font, color, align);
}

float Canvas::text_that_fits(Rect box, std::initializer_list<std::string_view> wordings, Font font,
                             Color color, Align align) {
  for (const std::string_view wording : wordings) {
    if (width_of(wording, font) <= box.w) return text(box, wording, font, color, align);
  }
  return 0;
}

std::vector<std::string_view> Canvas::wrap(std::string_view drawable_text, Font font, float width) const {
  std::vector<std::string_view> lines;
  for (std::string_view rest = drawable_text; !rest.empty();) {
    std::size_t length = std::max<std::size_t>(fitting_length(*fonts_.get(font), rest, width * scale_),
                                               first_char(rest).length);
    if (const std::size_t space = rest.rfind(' ', length);
        length < rest.size() && space != std::string_view::npos && space > 0)
      length = space;
    lines.push_back(rest.substr(0, length));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', length), rest.size()));
  }
  return lines;
}

float Canvas::paragraph_height(std::string_view text, Font font, float width) {
  return static_cast<float>(wrap(drawable(text, font, most_chars_in_paragraph), font, width).size()) *
         line_height(font);
}

float Canvas::paragraph(Rect box, std::string_view text, Font font, Color color) {
  const std::string_view whole = drawable(text, font, most_chars_in_paragraph);
  std::vector<std::string_view> lines = wrap(whole, font, box.w);
  const auto room = static_cast<std::size_t>(how_many_fit(box.h + 2, line_height(font)));
  if (room < lines.size()) {
    lines.resize(room);
    if (room > 0) lines.back() = whole.substr(lines.back().data() - whole.data());
  }
  for (const std::string_view line : lines) {
    draw_line({box.x, box.y, box.w, line_height(font)}, line, font, color, Align::left);
    box.y += line_height(font);
  }
  return static_cast<float>(lines.size()) * line_height(font);
}

}  // namespace mrlab::viz
