#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "viz/model/geometry.h"
#include "viz/ui/fonts.h"
#include "viz/ui/theme.h"

struct ImDrawList;

namespace mrlab::viz {

enum class Align : std::uint8_t { left, center, right };

// A piece of text as it was drawn, for checking a frame.
struct DrawnText {
  Rect rect;
  std::string text;
  bool is_cut;
};

// Draws in points. Text may be any bytes: it is never a format or an ImGui label.
class Canvas {
 public:
  // While one lives, drawing is confined to a rectangle.
  class Clip {
   public:
    Clip(Canvas& canvas, Rect rect);
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    ~Clip();

   private:
    ImDrawList* list_;
  };
  // While one lives, drawing goes above everything else.
  class Overlay {
   public:
    explicit Overlay(Canvas& canvas);
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay() { canvas_.list_ = below_; }

   private:
    Canvas& canvas_;
    ImDrawList* below_;
  };

  explicit Canvas(Fonts& fonts) : fonts_(fonts) {}

  const Theme& theme() const { return *theme_; }
  float scale() const { return scale_; }
  Rect bounds() const { return bounds_; }

  void fill(Rect rect, Color color, float radius = 0);
  void outline(Rect rect, Color color, float radius, float thickness = 1);
  void panel(Rect rect);
  void line(Point from, Point to, Color color, float thickness = 1);
  void dashed_line(Point from, Point to, Color color);
  void curve(Point from, Point bend_from, Point bend_to, Point to, Color color, float thickness);
  // A curve that leaves and arrives level.
  void link(Point from, Point to, Color color, float thickness);
  void circle(Point center, float radius, Color color);
  void triangle(Point a, Point b, Point c, Color color);

  float width_of(std::string_view text, Font font);
  float line_height(Font font) const;
  // One line, centred down the box, with an ellipsis if it is too long. Returns its width.
  float text(Rect box, std::string_view text, Font font, Color color, Align align = Align::left);
  // The first of the wordings that fits, if any does.
  float text_that_fits(Rect box, std::initializer_list<std::string_view> wordings, Font font, Color color,
                       Align align = Align::left);
  float paragraph_height(std::string_view text, Font font, float width);
  // Wrapped from the top of the box, and cut at its bottom. Returns its height.
  float paragraph(Rect box, std::string_view text, Font font, Color color);

  // Has the text of each frame noted, apart from overlays.
  void note_texts() { notes_texts_ = true; }
  const std::vector<DrawnText>& drawn_texts() const { return drawn_texts_; }

 protected:
  void begin_drawing(const Theme& theme, float scale);
  Fonts& fonts() { return fonts_; }
  bool is_overlaying() const { return list_ != window_list_; }

 private:
  std::string_view drawable(std::string_view text, Font font, std::size_t most_chars);
  float measure(std::string_view drawable_text, Font font) const;
  float draw_line(Rect box, std::string_view drawable_text, Font font, Color color, Align align);
  std::vector<std::string_view> wrap(std::string_view drawable_text, Font font, float width) const;

  Fonts& fonts_;
  const Theme* theme_ = nullptr;
  float scale_ = 1;
  Rect bounds_;
  ImDrawList* window_list_ = nullptr;
  ImDrawList* list_ = nullptr;
  std::string escaped_;
  bool notes_texts_ = false;
  std::vector<DrawnText> drawn_texts_;
};

std::uint32_t packed(Color color);

}  // namespace mrlab::viz
