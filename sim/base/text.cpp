#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/utf8.h"

namespace mrlab {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (absl::ascii_tolower(letter) == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  name = name.substr(0, 200);
  return *std::ranges::min_element(candidates, {}, [name](std::string_view candidate) {
    // "reducers" is far from "mapreduce.job.reduces", but near its end.
    const std::string_view end = candidate.substr(candidate.size() - std::min(candidate.size(), name.size()));
    return std::pair(std::min(edit_distance(name, candidate), edit_distance(name, end) + 1),
                     candidate.size());
  });
}

std::string with_commas(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  const std::string digits = fmt::format("{}", fmt::group_digits(number < 0 ? 0 - bits : bits));
  return number < 0 ? "-" + digits : digits;
}

std::string short_count(std::int64_t count) {
  if (count < 10'000) return std::to_string(count);
  if (count < 999'500) return fmt::format("{:.0f}k", static_cast<double>(count) / 1e3);
  return fmt::format("{:.1f}M", static_cast<double>(count) / 1e6);
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", with_commas(count), one)
                      : fmt::format("{} {}", with_commas(count), many);
}

std::string byte_size(std::int64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  const int power = (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes))) - 1) / 10;
  const double amount = std::ldexp(static_cast<double>(bytes), -10 * power);
  return fmt::format("{:g} {}B", std::round(amount * 10) / 10, "KMGTPE"[power - 1]);
}

std::optional<std::int64_t> parse_byte_size(std::string_view text, std::int64_t bare_unit) {
  const std::string lower = absl::AsciiStrToLower(std::string(text));
  absl::string_view number = absl::StripAsciiWhitespace(lower);
  auto unit = static_cast<double>(bare_unit);
  const auto consume = [&](const char* suffix) { return absl::ConsumeSuffix(&number, suffix); };
  if (std::ranges::any_of(std::array{"bytes", "byte", "ib", "b"}, consume)) unit = 1;
  const std::size_t power =
      number.empty() ? std::string_view::npos : std::string_view("kmgt").find(number.back());
  if (power != std::string_view::npos) {
    unit = std::pow(1024.0, static_cast<double>(power + 1));
    number.remove_suffix(1);
  }
  double amount = 0;
  const bool is_decimal = number.find_first_not_of("0123456789. ") == absl::string_view::npos;
  if (!is_decimal || !absl::SimpleAtod(number, &amount) || (unit == 1 && amount != std::floor(amount)))
    return std::nullopt;
  // Hadoop's "no limit" is the largest long, which a double rounds up and out of range.
  return static_cast<std::int64_t>(std::min(amount * unit, 0x1p62));
}

std::string in_quotes(std::string_view text, std::size_t max_chars) {
  return fmt::format("“{}”", printable(text, max_chars));
}

}  // namespace mrlab
