#include "viz/ui/rich_text.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "analysis/wording.h"
#include "base/utf8.h"

namespace mrlab::viz {
namespace {

constexpr float indent = 22;
constexpr float paragraph_gap = 10;

// Sets words from left to right, and only measures them unless `draws`.
class Setter {
 public:
  Setter(Canvas& canvas, Rect box, bool draws)
      : canvas_(canvas), box_(box), y_(box.y), draws_(draws), pitch_(canvas.line_height(Font::body) + 2) {}

  float set(std::span<const TextBlock> blocks) {
    for (const TextBlock& block : blocks) {
      left_ = x_ = box_.x + times(block.depth, indent);
      if (draws_)
        canvas_.text({left_ - indent, y_, indent - 6, pitch_}, block.marker, Font::body,
                     canvas_.theme().muted, Align::right);
      block.is_code ? set_code(block.runs.front().text) : set_words(block.runs);
      y_ += block.depth > 0 && &block != &blocks.back() && (&block + 1)->depth > 0 ? paragraph_gap / 2
                                                                                   : paragraph_gap;
    }
    return y_ - box_.y;
  }

 private:
  void set_code(std::string_view text) {
    const float width = box_.right() - left_ - 20;
    const auto height_of = [&](std::string_view line) {
      return std::max(canvas_.paragraph_height(line, Font::code, width), canvas_.line_height(Font::code));
    };
    Rect room{left_, y_, box_.right() - left_, 14};
    for (const std::string_view line : last_lines(text)) room.h += height_of(line);
    y_ += room.h;
    if (!draws_) return;
    canvas_.fill(room, canvas_.theme().inset, 6);
    room = room.inset(10, 6.5F);
    for (const std::string_view line : last_lines(text))
      canvas_.paragraph(room.take_top(height_of(line)), line, Font::code, canvas_.theme().ink);
  }

  void set_words(std::span<const TextBlock::Run> runs) {
    bool may_break = false;
    for (const auto& [text, style] : runs) {
      const Font font = std::array{Font::body, Font::body_bold, Font::code}[static_cast<std::size_t>(style)];
      for (std::string_view rest = text; !rest.empty();) {
        const std::string_view word = next_word(rest, font);
        rest.remove_prefix(word.size());
        const float width = canvas_.width_of(word, font);
        // Punctuation may hang into the margin, rather than begin a line.
        if (word != " " && x_ + width > box_.right() + (may_break ? 0.0F : 10.0F))
          std::tie(x_, y_) = std::pair(left_, y_ + pitch_);
        if (draws_ && style == TextBlock::Style::code)
          canvas_.fill({x_ - 1, y_ + 2, width + 2, pitch_ - 4}, canvas_.theme().inset);
        if (draws_ && word != " ") canvas_.text({x_, y_, width + 1, pitch_}, word, font, canvas_.theme().ink);
        x_ += width;
        may_break = word == " ";
      }
    }
    y_ += pitch_;
  }

  // A space, or what comes before the next. One that is wider than a line, as Chinese is, goes a character at
  // a time.
  std::string_view next_word(std::string_view text, Font font) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(text.find(' '), 1));
    is_breaking_word_ =
        word != " " && (is_breaking_word_ || canvas_.width_of(word, font) > box_.right() - left_);
    return is_breaking_word_ ? word.substr(0, first_char(word).length) : word;
  }

  Canvas& canvas_;
  Rect box_;
  float left_ = 0;
  float x_ = 0;
  float y_;
  bool draws_;
  float pitch_;
  bool is_breaking_word_ = false;
};

}  // namespace

float rich_text_height(Canvas& canvas, std::span<const TextBlock> blocks, float width) {
  return Setter(canvas, {0, 0, width, 0}, false).set(blocks);
}
float draw_rich_text(Canvas& canvas, std::span<const TextBlock> blocks, Rect box) {
  return Setter(canvas, box, true).set(blocks);
}

}  // namespace mrlab::viz
