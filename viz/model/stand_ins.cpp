#include "viz/model/stand_ins.h"

#include <algorithm>

#include "base/utf8.h"

namespace mrlab::viz {
namespace {

template <class Change>
std::string change_each(std::string_view text, const Change& change) {
  std::string changed;
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    changed += next.valid ? utf8_of(change(next.code)) : std::string(text.substr(0, next.length));
    text.remove_prefix(next.length);
  }
  return changed;
}

}  // namespace

char32_t StandIns::hide(char32_t code) {
  if (code <= 0xFFFF && !is_private_use(code)) return code;
  const auto index = static_cast<char32_t>(std::ranges::find(hidden_, code) - hidden_.begin());
  if (!is_private_use(first_private + index)) return 0xFFFD;
  if (index == hidden_.size()) hidden_.push_back(code);
  return first_private + index;
}

std::string StandIns::hide(std::string_view text) {
  return change_each(text, [this](char32_t code) { return hide(code); });
}

std::string StandIns::restore(std::string_view text) const {
  return change_each(text, [this](char32_t code) {
    return code - first_private < hidden_.size() ? hidden_[code - first_private] : code;
  });
}

}  // namespace mrlab::viz
