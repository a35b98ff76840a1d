#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>

struct ImFont;

namespace mrlab::viz {

enum class Font : std::uint8_t {
  tiny,
  small,
  small_bold,
  body,
  body_bold,
  title,
  large,
  huge,
  code,
  mono,
  mono_bold,
  mono_large,
  mono_large_bold
};
inline constexpr int font_count = static_cast<int>(Font::mono_large_bold) + 1;

// ImGui's font atlas, holding only the characters that have been drawn. Needs an ImGui context.
class Fonts {
 public:
  Fonts();
  ~Fonts();

  // `text` is valid UTF-8 that is about to be drawn.
  void note(std::string_view text, Font font);
  // Whether the last frame drew characters that the atlas lacks.
  bool is_stale() const { return is_stale_; }
  // Before each frame: rebuilds the atlas if need be, and says whether it did.
  bool prepare(float scale);

  // How many of the characters drawn no installed font has.
  int missing_glyphs() const { return missing_glyphs_; }
  ImFont* get(Font font) const { return fonts_[static_cast<int>(font)]; }

 private:
  class Files;

  std::unique_ptr<Files> files_;
  // For each font, the characters beyond ASCII, each with the frame that last drew it.
  std::array<std::map<char32_t, std::int64_t>, font_count> characters_;
  std::int64_t frame_ = 0;
  std::array<ImFont*, font_count> fonts_{};
  int missing_glyphs_ = 0;
  float scale_ = 0;
  bool is_stale_ = true;
};

}  // namespace mrlab::viz
