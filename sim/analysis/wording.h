#pragma once

#include <string>
#include <vector>

namespace mrlab {

inline std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

inline std::vector<std::string_view> last_lines(std::string_view text,
                                                std::size_t most = std::string_view::npos) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1)
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  if (lines.size() > most) lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(most));
  return lines;
}

// "a, b and c", or "a, b, c and 7 more".
template <class Name>
std::string listed(const std::vector<int>& ids, const Name& name) {
  const std::size_t shown = ids.size() > 4 ? 3 : ids.size();
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == ids.size() ? " and " : ", ";
    text += name(ids[i]);
  }
  return shown == ids.size() ? text : text + " and " + std::to_string(ids.size() - shown) + " more";
}

}  // namespace mrlab
