#pragma once

#include <string>
#include <string_view>

namespace mrlab {

struct Utf8Char {
  char32_t code;  // meaningful when valid
  int length;
  bool valid;
};

// The first character of non-empty text. Invalid bytes are grouped as Java's decoder groups them, each
// group standing for one U+FFFD there.
Utf8Char first_char(std::string_view text);

std::string utf8_of(char32_t code);
bool is_utf8(std::string_view text);

// The bytes of Java's `new Text(text.toString())`.
std::string replace_invalid_utf8(std::string_view text);

// Text that is safe on one line of a terminal or a label: controls and invalid bytes become escapes, and
// characters past `max_chars` an ellipsis.
std::string printable(std::string_view text, std::size_t max_chars = std::string_view::npos);

// The same for each line, with its tabs kept and a line feed after it.
std::string printable_lines(std::string_view text);

}  // namespace mrlab
