#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/wording.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lesson/exercises.h"
#include "study/answers.h"

namespace mrlab {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t most_lines_shown = 6;

// Streaming puts a tab after a line that has none, and a script from Windows may end one in a carriage
// return.
Lines lines_of(std::string_view text) {
  Lines lines;
  for (const std::string_view line : last_lines(text))
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  return lines;
}

// With a tolerance, 3 and 3.0 are the same number too.
bool is_same_line(const std::string& expected, const std::string& got, double tolerance) {
  if (expected == got || is_same_but_for_rounding(expected, got)) return true;
  const auto fields = [](const std::string& line) -> Lines {
    return absl::StrSplit(line, absl::ByAnyChar("\t ,"));
  };
  return tolerance > 0 &&
         std::ranges::equal(
             fields(expected), fields(got), [&](const std::string& one, const std::string& other) {
               double first = 0;
               double second = 0;
               return one == other || (absl::SimpleAtod(one, &first) && absl::SimpleAtod(other, &second) &&
                                       std::abs(first - second) <= tolerance * (1 + 1e-9));
             });
}

std::string listing(std::string_view title, const Lines& lines) {
  std::string text = lines.empty() ? "" : fmt::format("{}:\n", title);
  for (std::size_t index = 0; index < std::min(lines.size(), most_lines_shown); ++index)
    text += fmt::format("  {}\n", printable(lines[index], 100));
  return lines.size() > most_lines_shown
             ? fmt::format("{}  … and {} more\n", text, with_commas(std::ssize(lines) - most_lines_shown))
             : text;
}

std::string unordered_difference(Lines expected, Lines got, double tolerance) {
  std::ranges::sort(expected);
  std::ranges::sort(got);
  Lines missing;
  Lines extra;
  // Numbers that are near each other may sort apart, so the lines of one key are matched among themselves.
  const auto key_of = [](const std::string& line) { return line.substr(0, line.find('\t') + 1); };
  Lines unmatched;
  std::ranges::set_difference(expected, got, std::back_inserter(unmatched));
  std::ranges::set_difference(got, expected, std::back_inserter(extra));
  std::multimap<std::string, std::string> candidates;
  for (const std::string& line : std::exchange(extra, {})) candidates.emplace(key_of(line), line);
  for (const std::string& line : unmatched) {
    auto [candidate, end] = candidates.equal_range(key_of(line));
    int tries = 64;
    while (candidate != end && --tries > 0 && !is_same_line(line, candidate->second, tolerance)) ++candidate;
    candidate != end&& tries > 0 ? void(candidates.erase(candidate)) : missing.push_back(line);
  }
  for (auto& [key, line] : candidates) extra.push_back(std::move(line));
  return listing("The output lacks", missing) + listing("The output should not have", extra);
}

}  // namespace

std::string output_difference(std::string_view expected, std::string_view got, bool is_ordered,
                              double tolerance) {
  const Lines wanted = lines_of(expected);
  const Lines written = lines_of(got);
  if (std::string difference = unordered_difference(wanted, written, tolerance);
      !difference.empty() || !is_ordered)
    return difference;
  const auto [one, other] =
      std::ranges::mismatch(wanted, written, [&](const std::string& right, const std::string& line) {
        return is_same_line(right, line, tolerance);
      });
  if (one == wanted.end()) return "";
  return fmt::format("The lines are right, but their order is not. Line {} is\n  {}\nand should be\n  {}\n",
                     one - wanted.begin() + 1, printable(*other, 100), printable(*one, 100));
}

}  // namespace mrlab
