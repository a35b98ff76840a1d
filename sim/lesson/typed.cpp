#include "lesson/typed.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

constexpr std::size_t longest_line = 2000;

// Chinese and Japanese keyboards type wide forms of ASCII, and word processors other spaces, quotes and
// dashes.
std::string narrowed(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    const bool is_wide = next.valid && next.code >= 0xFF01 && next.code <= 0xFF5E;
    narrow += is_wide ? std::string(1, static_cast<char>(next.code - 0xFEE0))
                      : std::string(text.substr(0, next.length));
    text.remove_prefix(next.length);
  }
  return absl::StrReplaceAll(replace_invalid_utf8(narrow), {{"\u00A0", " "},
                                                            {"\u202F", " "},
                                                            {"\u3000", " "},
                                                            {"“", "\""},
                                                            {"”", "\""},
                                                            {"‘", "'"},
                                                            {"’", "'"},
                                                            {"−", "-"},
                                                            {"–", "-"},
                                                            {"、", ","}});
}

std::string plain_name(const std::string& name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{" ", "-"}, {"_", "-"}});
}

bool split_line(const std::string& line, std::string& name, std::string& value) {
  static const RE2 pattern(R"re(\s*(?:-D\s*)?"?([^#=:"\s][^=:"]*?)"?\s*[=:]\s*(.*?)(?:\s+#\s.*)?\s*)re");
  if (!RE2::FullMatch(line, pattern, &name, &value)) return false;
  if (value.size() > 1 && (value.front() == '"' || value.front() == '\'') && value.back() == value.front())
    value = value.substr(1, value.size() - 2);
  return true;
}

// Each value that these digits could mean: "1,024" and "1.024" are read both ways.
std::vector<double> readings_of(const std::string& digits) {
  std::vector<double> readings;
  for (const auto& [point, groups] :
       {std::pair(".", R"(-?\d{1,3}([, '_]\d{3})*(\.\d+)?|-?\d*\.?\d+(e\+?\d+)?)"),
        {",", R"(-?\d{1,3}([. '_]\d{3})*(,\d+)?|-?\d+,\d+)"}}) {
    std::string plain = digits;
    std::erase_if(plain, [mark = *point](char letter) {
      return letter != mark && std::string_view(",. '_").find(letter) != std::string_view::npos;
    });
    std::ranges::replace(plain, ',', '.');
    if (double number = 0; RE2::FullMatch(digits, groups) && absl::SimpleAtod(plain, &number))
      readings.push_back(number);
  }
  return readings;
}

Match match_number(const Prediction& prediction, double expected, std::string typed) {
  static constexpr auto words = name_list("zero|none", "one|once", "two|twice", "three", "four", "five",
                                          "six", "seven", "eight", "nine", "ten", "eleven", "twelve");
  for (std::size_t number = 0;
       number < words.size() && typed.find_first_of("0123456789") == std::string::npos; ++number)
    RE2::GlobalReplace(&typed, fmt::format(R"(\b({})\b)", words[number]), std::to_string(number));
  // A sum with its result counts by the result. The dash of part-r-00002 is no minus.
  typed = typed.substr(typed.rfind('=') + 1);
  RE2::GlobalReplace(&typed, R"(([a-z])[-.])", "\\1 ");
  std::string digits;
  std::string unit;
  static const RE2 pattern(R"(\D*?(-?\.?\d(?:[\d,. '_]*\d)?(?:e\+?\d+)?)\s*([a-z]*)\D*)");
  const std::vector<double> readings =
      RE2::FullMatch(typed, pattern, &digits, &unit) ? readings_of(digits) : std::vector<double>();
  if (readings.empty()) return {0, "This needs one number."};
  double factor = 1;
  if (prediction.unit != 0) {
    static const RE2 units("([kmgt])(i?b|ilobytes?|egabytes?|igabytes?|erabytes?)?|(b)(ytes?)?");
    std::string letter;
    factor = static_cast<double>(
        RE2::FullMatch(unit, units, &letter) ? parse_byte_size("1" + letter).value_or(1) : prediction.unit);
  }
  const double allowed =
      prediction.tolerance * static_cast<double>(std::max<std::int64_t>(prediction.unit, 1)) +
      1e-9 * std::abs(expected);
  return {std::ranges::any_of(
              readings, [&](double reading) { return std::abs(reading * factor - expected) <= allowed; })
              ? 1.0
              : 0.0};
}

// Only its letters and digits count.
std::string squeezed(const std::string& text) {
  std::string letters = absl::AsciiStrToLower(text);
  std::erase_if(letters, [](unsigned char letter) { return letter < 0x80 && !absl::ascii_isalnum(letter); });
  static const std::map<std::string, std::string> synonyms = {
      {"y", "yes"}, {"true", "yes"}, {"n", "no"}, {"false", "no"}};
  if (letters.empty()) return text;
  return synonyms.contains(letters) ? synonyms.at(letters) : letters;
}

// "3" will do for "node3".
bool is_same_word(const std::string& expected, const std::string& typed) {
  std::string number;
  return squeezed(expected) == squeezed(typed) ||
         (RE2::FullMatch(squeezed(expected), R"([a-z]+(\d+))", &number) && number == squeezed(typed));
}

// Each wrong item cancels a right one.
Match match_list(const std::vector<std::string>& expected, std::string typed) {
  RE2::GlobalReplace(&typed, R"(\b(node|rack|map|reduce|block)[sr]?\s+(\d))", "\\1\\2");
  std::set<std::string> right;
  std::set<std::string> wrong;
  for (const std::string& item :
       std::vector<std::string>(absl::StrSplit(typed, absl::ByAnyChar(" ,;&/[](){}"), absl::SkipEmpty()))) {
    const auto found =
        std::ranges::find_if(expected, [&](const std::string& one) { return is_same_word(one, item); });
    if (found != expected.end()) right.insert(*found);
    if (found == expected.end() && item != "and" && item != "none") wrong.insert(item);
  }
  if (expected.empty()) return {wrong.empty() ? 1.0 : 0.0};
  return {std::max(
      0.0, ratio(count_of(right) - count_of(wrong), count_of(std::set(expected.begin(), expected.end()))))};
}

}  // namespace

Sheet Sheet::parse(std::string_view bytes) {
  Sheet sheet;
  const std::string text = narrowed(plain_text(bytes));
  for (int number = 0; const std::string_view whole : last_lines(text)) {
    ++number;
    const std::string line(absl::StripAsciiWhitespace(std::string(whole.substr(0, longest_line))));
    std::string name;
    std::string value;
    if (line.empty() || line.starts_with('#')) continue;
    if (!split_line(line, name, value)) {
      if (sheet.problems.size() < 5)
        sheet.problems.push_back(
            fmt::format("line {} is not of the form name = value: {}", number, in_quotes(line)));
    } else if (!value.empty()) {
      sheet.lines.emplace_back(name, value);
    }
  }
  return sheet;
}

std::string Sheet::with(std::string_view bytes, const std::string& name, const std::string& value) {
  const std::string entry = fmt::format("{} = {}\n", name, absl::StrReplaceAll(value, {{"\n", " "}}));
  const std::string before = plain_text(bytes);
  std::string after;
  bool is_set = false;
  for (const std::string_view line : last_lines(before)) {
    std::string its_name;
    std::string its_value;
    const bool is_it =
        split_line(narrowed(line), its_name, its_value) && plain_name(its_name) == plain_name(name);
    if (!is_it) after.append(line) += '\n';
    if (is_it && !std::exchange(is_set, true)) after += entry;
  }
  return is_set ? after : after + entry;
}

std::string Sheet::value(const std::string& name) const {
  std::string last;
  for (const auto& [its_name, its_value] : lines) {
    if (plain_name(its_name) == plain_name(name)) last = its_value;
  }
  return last;
}

Match match_answer(const Prediction& prediction, const std::vector<std::string>& expected,
                   const std::string& typed) {
  const std::string text = absl::AsciiStrToLower(narrowed(typed));
  if (prediction.is_list) return match_list(expected, text);
  if (double number = 0; absl::SimpleAtod(expected.front(), &number) && std::isfinite(number))
    return match_number(prediction, number, text);
  return {is_same_word(narrowed(expected.front()), text) ? 1.0 : 0.0};
}

std::string answer_text(const Prediction& prediction, const std::vector<std::string>& answer) {
  double bytes = 0;
  if (answer.empty()) return "none";
  if (prediction.unit == 0 || !absl::SimpleAtod(answer.front(), &bytes))
    return fmt::format("{}", fmt::join(answer, ", "));
  const std::string one_unit = byte_size(prediction.unit);
  return fmt::format("{} {}", bytes / static_cast<double>(prediction.unit),
                     prediction.unit == 1 ? "bytes" : one_unit.substr(one_unit.find(' ') + 1));
}

}  // namespace mrlab
