#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mrlab::viz {

inline constexpr char32_t first_private = 0xE000;
constexpr bool is_private_use(char32_t code) { return code >= first_private && code <= 0xF8FF; }

// ImGui's text fields hold 16-bit characters, and would turn an emoji into U+FFFD. While text is in a field,
// each larger character is replaced by one from the private use area.
class StandIns {
 public:
  char32_t hide(char32_t code);
  std::string hide(std::string_view text);
  std::string restore(std::string_view text) const;

 private:
  std::vector<char32_t> hidden_;
};

}  // namespace mrlab::viz
