#include "history/counter_lines.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "recording/other_counters.h"

namespace mrlab::history {
namespace {

// A title and a label, each wrapped once, and a line to spare. More is other text.
constexpr std::size_t most_lines_for_counter = 5;

std::string trimmed(const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); }

// The title as Hadoop 3 prints it. Empty for a group of the job's own.
std::string_view hadoops_group(const std::string& title) {
  for (const char* known : {"File System Counters", "Job Counters", "Map-Reduce Framework", "Shuffle Errors",
                            "File Input Format Counters", "File Output Format Counters"}) {
    if (squeezed(title).ends_with(squeezed(known))) return known;
  }
  return {};
}

// Hadoop 1 has no label for some counters, and prints their names. Empty if Hadoop has no such counter.
std::string_view name_for(const std::string& label) {
  static const std::map<std::string, std::string_view> names = [] {
    std::map<std::string, std::string_view> all;
    const auto add = [&](const auto& table) {
      for (const auto& counter : table)
        all[squeezed(std::string(counter.label))] = all[std::string(counter.name)] = counter.name;
    };
    add(counter_table);
    add(other_counters);
    return all;
  }();
  const auto found = names.find(squeezed(label));
  return found == names.end() ? std::string_view() : found->second;
}

// Puts the end of a number back on the line where it began. A number after the last counter may be anything,
// so it is joined only to a line that reaches the `edge`.
std::vector<std::string> with_whole_numbers(std::span<const std::string> lines, int counters_left,
                                            std::size_t edge) {
  static const RE2 open_number(R"(=\s*-?\d*\s*$)");
  static const RE2 number_end(R"(\s*=?\s*-?\d*\s*)");
  std::vector<std::string> joined;
  for (const std::string& line : lines) {
    const bool is_open = !joined.empty() && RE2::PartialMatch(joined.back(), open_number);
    const bool lacks_digits = is_open && !absl::ascii_isdigit(trimmed(joined.back()).back());
    const bool goes_on = trimmed(line).starts_with('=') || lacks_digits ||
                         (is_open && (counters_left > 0 || joined.back().size() == edge));
    if (!joined.empty() && goes_on && RE2::FullMatch(line, number_end)) {
      joined.back() = trimmed(joined.back()) + trimmed(line);
    } else {
      joined.push_back(line);
    }
    counters_left -= static_cast<int>(line.find('=') != std::string::npos);
  }
  return joined;
}

}  // namespace

std::string squeezed(std::string text) {
  std::erase_if(text, absl::ascii_isspace);
  return text;
}

void CounterLines::read(std::span<const std::string> lines) {
  static const RE2 heading(R"(Counters:(\d{1,6}))");
  static const RE2 counter(R"((.*)=\s*(-?\d{1,19})\s*)");
  if (found_ + 1 < announced_ && lines.size() > 1) edge_ = lines.front().size();
  // The heading itself may be wrapped.
  for (std::string text; announced_ < 0 && !lines.empty(); lines = lines.subspan(1)) {
    text += squeezed(lines.front());
    const bool goes_on = lines.size() > 1 && RE2::FullMatch(lines[1], R"(\s*\d+\s*)");
    if (!goes_on) RE2::PartialMatch(text, heading, &announced_);
  }
  for (const std::string& line : with_whole_numbers(lines, announced_ - found_, edge_)) {
    if (found_ >= announced_ || words_.size() == most_lines_for_counter) return;
    std::string label;
    std::int64_t value = 0;
    const bool has_value = RE2::FullMatch(line, counter, &label, &value);
    words_.push_back(has_value ? label : line);
    if (has_value) add(value);
  }
}

// The label is the longest end of the words that Hadoop knows, or else their last line.
void CounterLines::add(std::int64_t value) {
  auto start = words_.begin();
  const auto label = [&] { return absl::StrJoin(start, words_.end(), ""); };
  while (start + 1 != words_.end() && name_for(label()).empty()) ++start;
  const std::string title = trimmed(absl::StrJoin(words_.begin(), start, ""));
  // An author's "..." for lines left out starts no group.
  if (title.find_first_not_of(".… ") != std::string::npos) group_ = title;

  const std::string_view group = hadoops_group(group_);
  const std::string_view name = group.empty() ? "" : name_for(label());
  if (const std::optional<Counter> known = from_name<Counter>(name)) {
    counters_.known[*known] = value;
  } else {
    counters_.others[{group.empty() ? group_ : std::string(group),
                      name.empty() ? trimmed(label()) : std::string(name)}] = value;
  }
  ++found_;
  words_.clear();
}

}  // namespace mrlab::history
