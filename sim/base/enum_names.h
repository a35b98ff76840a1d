#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

// An enum gets names from a function `enum_names(E)` beside it that returns them in order.
namespace mrlab {

template <class E>
inline constexpr auto names_of = enum_names(E{});

template <class E>
constexpr std::string_view name_of(E value) {
  return names_of<E>[static_cast<std::size_t>(value)];
}

template <class E>
constexpr std::optional<E> from_name(std::string_view name) {
  for (std::size_t i = 0; i < names_of<E>.size(); ++i) {
    if (names_of<E>[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

template <class... Names>
constexpr auto name_list(Names... names) {
  return std::array<std::string_view, sizeof...(Names)>{names...};
}

}  // namespace mrlab
