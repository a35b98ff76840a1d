#include "streaming/key_fields.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "runtime/sort_key.h"
#include "runtime/words.h"

namespace mrlab {
namespace {

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// Exact at any length: the sign, how many digits come before the point, and the digits. Hadoop orders equal
// numbers, words among them, by the byte after the digits, or else by the first.
void add_number(SortKey& key, std::string_view text, Order order) {
  const bool has_minus = text.starts_with('-');
  char tie_breaker = text.empty() || has_minus ? '0' : text.front();
  text.remove_prefix(std::min(text.find_first_not_of('0', has_minus ? 1 : 0), text.size()));
  const std::string_view whole = take_digits(text);
  if (!text.empty() && text.front() != '.') tie_breaker = text.front();
  text = text.starts_with('.') ? text.substr(1) : "";
  std::string_view fraction = take_digits(text);
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);

  const bool is_negative = has_minus && !(whole.empty() && fraction.empty());
  const Order of_size = is_negative == (order == Order::ascending) ? Order::descending : Order::ascending;
  key.integer(is_negative ? -1 - std::ssize(whole) : std::ssize(whole), order)
      .text(whole, of_size)
      .text(fraction, of_size)
      .integer(static_cast<std::int8_t>(tie_breaker), of_size);
}

// Java's String.hashCode(), over UTF-16.
std::uint32_t string_hash(std::string_view text) {
  std::uint32_t hash = 0;
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    if (next.code > 0xFFFF) hash = 31 * hash + 0xD800 + ((next.code - 0x10000) >> 10);
    hash = 31 * hash + (next.code > 0xFFFF ? 0xDC00 + (next.code & 0x3FF) : next.code);
    text.remove_prefix(next.length);
  }
  return hash;
}

}  // namespace

KeyFields::Range KeyFields::parse_range(const std::string& text) {
  static const RE2 form(
      R"(([1-9]\d{0,5})(?:\.([1-9]\d{0,5}))?([nr]*)(?:,(\d{1,6})(?:\.(\d{1,6}))?([nr]*))?)");
  std::array<std::string, 6> parts;
  if (!RE2::FullMatch(text, form, parts.data(), &parts[1], &parts[2], &parts[3], &parts[4], &parts[5])) {
    fail("-k must be followed by FIELD[.CHAR][nr][,FIELD[.CHAR][nr]], not {}", in_quotes(text));
  }
  const auto number = [&](int index, std::size_t fallback) {
    return parts[index].empty() ? fallback : std::stoul(parts[index]);
  };
  const std::string flags = parts[2] + parts[5];
  return {number(0, 1),
          number(1, 1),
          number(3, 0),
          number(4, 0),
          flags.find('n') != std::string::npos,
          flags.find('r') != std::string::npos};
}

KeyFields::KeyFields(std::string_view options, std::string separator) : separator_(std::move(separator)) {
  Range whole_key;
  bool awaits_range = false;
  for (const std::string_view word : Words(options)) {
    if (std::exchange(awaits_range, word == "-k")) {
      ranges_.push_back(parse_range(std::string(word)));
    } else if (word == "-n" || word == "-r" || word == "-nr") {
      whole_key.is_numeric |= word != "-r";
      whole_key.is_reversed |= word != "-n";
    } else if (!word.starts_with("-k")) {
      fail("Hadoop would ignore the key field option {}; it knows only -k, -n, -r and -nr", in_quotes(word));
    } else if (!awaits_range) {
      ranges_.push_back(parse_range(std::string(word.substr(2))));
    }
  }
  for (Range& range : ranges_) {
    if (range.is_numeric || range.is_reversed) continue;
    range.is_numeric = whole_key.is_numeric;
    range.is_reversed = whole_key.is_reversed;
  }
  if (ranges_.empty() && !options.empty()) ranges_.push_back(whole_key);
}

// Hadoop measures a field from one byte into the separator before it, yet steps over whole separators. With
// one of several bytes, the fields therefore drift to the right.
std::optional<KeyFields::Field> KeyFields::find_field(std::string_view key, std::size_t number) const {
  std::size_t searched = 0;
  for (std::size_t start = 0;; --number) {
    const std::size_t end = key.find(separator_, searched);
    const std::size_t length = std::min(end, key.size()) - searched;
    if (number == 1) return Field{start, length};
    if (end == std::string_view::npos) return std::nullopt;
    start += length + separator_.size();
    searched = end + 1;
  }
}

std::optional<std::string_view> KeyFields::select(std::string_view key, const Range& range) const {
  const std::optional<Field> first = find_field(key, range.first_field);
  if (!first || first->start + range.first_char > key.size()) return std::nullopt;
  const std::size_t start = first->start + range.first_char - 1;
  std::size_t end = key.size();
  if (const std::optional<Field> last =
          range.last_field > 0 ? find_field(key, range.last_field) : std::nullopt)
    end = std::min(end, last->start + (range.last_char > 0 ? range.last_char : last->length));
  return key.substr(start, std::max(end, start) - start);
}

std::string KeyFields::sort_key(std::string_view key) const {
  SortKey sorted;
  for (const Range& range : ranges_) {
    const Order order = range.is_reversed ? Order::descending : Order::ascending;
    const std::optional<std::string_view> part = select(key, range);
    sorted.text(part ? "+" : "", order);
    if (part && range.is_numeric) add_number(sorted, *part, order);
    if (part && !range.is_numeric) sorted.text(*part, order);
  }
  return sorted.bytes();
}

std::int32_t KeyFields::hash_code(std::string_view key) const {
  const std::string text = replace_invalid_utf8(key);
  std::uint32_t hash = ranges_.empty() ? string_hash(text) : 0;
  for (const Range& range : ranges_) {
    for (const char byte : select(text, range).value_or(""))
      hash = 31 * hash + static_cast<std::uint32_t>(static_cast<std::int8_t>(byte));
  }
  return static_cast<std::int32_t>(hash);
}

}  // namespace mrlab
