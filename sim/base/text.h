#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mrlab {

// The candidate that `name` most likely misspells or abbreviates. There must be at least one.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates);

// "1,234,567"
std::string with_commas(std::int64_t number);

// "950", "12k", "3.4M"
std::string short_count(std::int64_t count);

// "1 map", "1,200 maps". `many` defaults to `one` + "s".
std::string counted(std::int64_t count, std::string_view one, std::string_view many = {});

// "97 bytes", "1.5 KB", "128 MB", in Hadoop's binary units.
std::string byte_size(std::int64_t bytes);

// Reads "4096", "128m", "1.5 GB" or "64b". A bare number counts in `bare_unit`s.
std::optional<std::int64_t> parse_byte_size(std::string_view text, std::int64_t bare_unit = 1);

// User text in typographic quotes, made printable and short.
std::string in_quotes(std::string_view text, std::size_t max_chars = 40);

}  // namespace mrlab
