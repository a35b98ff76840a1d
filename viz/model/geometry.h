#pragma once

#include <algorithm>
#include <cmath>

// Layouts are in points. The canvas scales them to pixels.
namespace mrlab::viz {

struct Point {
  float x = 0;
  float y = 0;
};

struct Rect {
  float x = 0;
  float y = 0;
  float w = 0;
  float h = 0;

  float right() const { return x + w; }
  float bottom() const { return y + h; }
  Point center() const { return {x + w / 2, y + h / 2}; }
  Point left_middle() const { return {x, y + h / 2}; }
  Point right_middle() const { return {x + w, y + h / 2}; }
  bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
  bool is_empty() const { return w <= 0 || h <= 0; }

  Rect inset(float across, float down) const {
    return {x + across, y + down, std::max(0.0F, w - 2 * across), std::max(0.0F, h - 2 * down)};
  }
  Rect inset(float all) const { return inset(all, all); }
  Rect centered(float width, float height) const {
    return {x + (w - width) / 2, y + (h - height) / 2, width, height};
  }
  Rect within(const Rect& other) const {
    const float left = std::max(x, other.x);
    const float top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left, std::min(bottom(), other.bottom()) - top};
  }
  // A horizontal part, by fractions of the width.
  Rect slice(double from, double to) const {
    return {x + w * static_cast<float>(from), y, w * static_cast<float>(to - from), h};
  }

  // Each returns a strip of one side, and removes it and `gap` more from this.
  Rect take_left(float size, float gap = 0) {
    const Rect taken{x, y, std::min(size, w), h};
    x += std::min(size + gap, w);
    w -= std::min(size + gap, w);
    return taken;
  }
  Rect take_top(float size, float gap = 0) {
    const Rect taken{x, y, w, std::min(size, h)};
    y += std::min(size + gap, h);
    h -= std::min(size + gap, h);
    return taken;
  }
  Rect take_right(float size, float gap = 0) {
    const Rect taken{right() - std::min(size, w), y, std::min(size, w), h};
    w -= std::min(size + gap, w);
    return taken;
  }
  Rect take_bottom(float size, float gap = 0) {
    const Rect taken{x, bottom() - std::min(size, h), w, std::min(size, h)};
    h -= std::min(size + gap, h);
    return taken;
  }

  // Cell `index` of a grid, filled row by row.
  Rect cell(int index, int columns, int rows, float gap) const {
    const float width = (w + gap) / static_cast<float>(columns);
    const float height = (h + gap) / static_cast<float>(rows);
    const int row = index / columns;
    return {x + width * static_cast<float>(index % columns), y + height * static_cast<float>(row),
            width - gap, height - gap};
  }
};

inline Rect between(const Rect& from, const Rect& to, float fraction) {
  return {std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction),
          std::lerp(from.w, to.w, fraction), std::lerp(from.h, to.h, fraction)};
}

// The length of `count` things of one size, and how many of them fit in a length.
constexpr float times(int count, float size) { return static_cast<float>(count) * size; }
inline int how_many_fit(float length, float size) {
  return std::max(0, static_cast<int>(length / size + 0.001F));
}

}  // namespace mrlab::viz
