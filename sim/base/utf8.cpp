#include "base/utf8.h"

#include <fmt/core.h>

#include <cstdint>

#include "base/byte_buffer.h"

namespace mrlab {
namespace {

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  if (text.size() < 8) {
    for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  } else {
    for (std::size_t i = 0; i + 8 <= text.size(); i += 8) seen |= load_bytes<std::uint64_t>(&text[i]);
    seen |= load_bytes<std::uint64_t>(&text[text.size() - 8]);
  }
  return (seen & 0x8080808080808080) == 0;
}

std::string escaped(std::string_view bytes) {
  if (bytes == "\t") return "\\t";
  if (bytes == "\n") return "\\n";
  if (bytes == "\r") return "\\r";
  std::string escapes;
  for (const char byte : bytes) escapes += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  return escapes;
}

}  // namespace

Utf8Char first_char(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  if (lead < 0xC2 || lead > 0xF4) return {0, 1, false};

  const int length = 2 + static_cast<int>(lead >= 0xE0) + static_cast<int>(lead >= 0xF0);
  // The second byte's range rules out overlong forms and codes past U+10FFFF.
  unsigned lowest = 0x80;
  unsigned highest = lead == 0xF4 ? 0x8F : 0xBF;
  if (lead == 0xE0) lowest = 0xA0;
  if (lead == 0xF0) lowest = 0x90;

  char32_t code = lead & (0x7FU >> length);
  for (int i = 1; i < length; ++i) {
    const unsigned byte = i < std::ssize(text) ? static_cast<unsigned char>(text[i]) : 0;
    if (byte < lowest || byte > highest) return {0, i, false};
    code = (code << 6) | (byte & 0x3F);
    lowest = 0x80;
    highest = 0xBF;
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return {code, length, !is_surrogate};
}

std::string utf8_of(char32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const int length = 2 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  std::string bytes(length, '\0');
  for (int i = length - 1; i > 0; --i, code >>= 6) bytes[i] = static_cast<char>(0x80 | (code & 0x3F));
  bytes[0] = static_cast<char>((0xF00U >> length) | code);
  return bytes;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    if (!next.valid) return false;
    text.remove_prefix(next.length);
  }
  return true;
}

std::string replace_invalid_utf8(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size());
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    repaired += next.valid ? text.substr(0, next.length) : "\uFFFD";
    text.remove_prefix(next.length);
  }
  return repaired;
}

std::string printable(std::string_view text, std::size_t max_chars) {
  std::string shown;
  for (std::size_t chars = 0; !text.empty(); ++chars) {
    if (chars == max_chars) return shown + "…";
    const Utf8Char next = first_char(text);
    const std::string_view bytes = text.substr(0, next.length);
    const bool is_control = next.code < 0x20 || (next.code >= 0x7F && next.code < 0xA0);
    if (next.valid && !is_control) {
      shown += bytes;
    } else {
      shown += escaped(bytes);
    }
    text.remove_prefix(next.length);
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\t\r\n"), text.size());
    const char ending = end < text.size() ? text[end] : '\n';
    lines += printable(text.substr(0, end));
    if (ending != '\r') lines += ending;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace mrlab
