#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mrlab::viz {

// Markdown as a flat list of things to set. HTML stays text, and a link or an image is just its words.
struct TextBlock {
  enum class Style : std::uint8_t { plain, strong, code };
  struct Run {
    std::string text;
    Style style;
  };

  bool is_code = false;  // then its one run has the lines
  int depth = 0;         // of lists
  std::string marker = {};
  std::vector<Run> runs = {};
};

std::vector<TextBlock> parse_markdown(std::string_view text);

}  // namespace mrlab::viz
