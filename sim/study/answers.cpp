#include "study/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/codec.h"

namespace mrlab {
namespace {

constexpr std::size_t most_keys_listed = 10;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

struct Number {
  double value;
  int digits;  // significant ones; zero for a whole number
};

// Takes the number that `text` starts with. It starts with a digit, or with a minus and a digit.
Number take_number(std::string_view& text) {
  Number number{};
  const std::string_view written = text.substr(
      0, std::max<std::ptrdiff_t>(
             std::from_chars(text.data(), text.data() + text.size(), number.value).ptr - text.data(), 1));
  text.remove_prefix(written.size());
  const std::string_view mantissa = written.substr(0, written.find_first_of("eE"));
  if (mantissa.find('.') != std::string_view::npos)
    number.digits = std::max(
        1, static_cast<int>(std::ranges::count_if(
               mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size())), is_digit)));
  return number;
}

bool starts_with_number(std::string_view text) {
  return is_digit(text[text.size() > 1 && text[0] == '-' ? 1 : 0]);
}

std::vector<FileId> outputs_of(const Recording& job) {
  std::vector<FileId> files;
  for (FileId file = 0; file < count_of(job.file_uses); ++file) {
    if (job.file_uses[file].role == FileRole::output && !job.file_uses[file].name.starts_with('_'))
      files.push_back(file);
  }
  std::ranges::sort(files, {}, [&](FileId file) { return job.file_uses[file].name; });
  return files;
}

std::optional<std::string> text_of_pairs(const RunView& run) {
  if (!run.last().work.has_every_record) return std::nullopt;
  std::string text;
  for (const Pair& pair : run.last().work.pairs) {
    if (!pair.partition) text += pair.key + "\t" + pair.value + "\n";
  }
  return text;
}

std::vector<std::string_view> sorted_lines(std::string_view text) {
  std::vector<std::string_view> lines = last_lines(text);
  std::ranges::sort(lines);
  return lines;
}

// What one job of a run did with a key.
struct KeyStages {
  KeyStages(const JobWork& work, const std::string& key) {
    std::vector<std::tuple<CallId, std::int64_t, std::string_view>> reduced;
    for (const Pair& pair : work.pairs) {
      if (pair.key != key) continue;
      if (work.operations[pair.operation].kind == OperationKind::map) {
        emitted.push_back(pair.value);
        lines.push_back(work.calls[pair.made_by].value);
      } else if (!pair.partition) {
        written.push_back(pair.value);
      }
      if (pair.used_by && work.operations[work.calls[*pair.used_by].operation].kind == OperationKind::reduce)
        reduced.emplace_back(*pair.used_by, pair.used_position.value_or(0), pair.value);
    }
    std::ranges::sort(reduced);
    for (const auto& [call, position, value] : reduced) {
      given.push_back(value);
      given_in_order.emplace_back(position, value);
    }
    for (auto* list : {&lines, &emitted, &given, &written}) std::ranges::sort(*list);
  }

  std::vector<std::string_view> lines;
  std::vector<std::string_view> emitted;
  std::vector<std::string_view> given;
  std::vector<std::pair<std::int64_t, std::string_view>> given_in_order;
  std::vector<std::string_view> written;
};

bool reads_all(const JobWork& work, const std::vector<std::string_view>& lines) {
  std::vector<std::string_view> read;
  for (const Call& call : work.calls) {
    if (work.operations[call.operation].kind == OperationKind::map) read.push_back(call.value);
  }
  std::ranges::sort(read);
  return std::ranges::all_of(
      lines, [&](std::string_view line) { return line.empty() || std::ranges::binary_search(read, line); });
}

std::string first_stage(const RunView& first, const RunView& second, const std::string& key) {
  const int jobs = first.jobs.size() == second.jobs.size() ? count_of(first.jobs) : 1;
  for (int left = jobs; left > 0; --left) {
    const JobWork& one = first.jobs[first.jobs.size() - left]->work;
    const JobWork& other = second.jobs[second.jobs.size() - left]->work;
    if (!one.has_every_record || !other.has_every_record) return "";
    const KeyStages a(one, key);
    const KeyStages b(other, key);
    std::string_view stage;
    if (a.emitted != b.emitted) {
      stage = reads_all(other, a.lines) && reads_all(one, b.lines) ? "map" : "input";
    } else if (a.given != b.given) {
      stage = "combine";
    } else if (a.given_in_order != b.given_in_order && (left == 1 || a.written != b.written)) {
      stage = "shuffle";
    } else if (a.written != b.written || left == 1) {
      stage = one.reduces > 0 ? "reduce" : "map";
    }
    if (!stage.empty())
      return jobs > 1 ? fmt::format("{} of job {}", stage, jobs - left + 1) : std::string(stage);
  }
  return "";
}

std::string_view key_of(std::string_view line) { return line.substr(0, line.find('\t')); }

// The line without its floating-point numbers.
std::string skeleton_of(std::string_view line) {
  std::string skeleton;
  while (!line.empty()) {
    const std::string_view before = line;
    if (!starts_with_number(line)) line.remove_prefix(1);
    const bool is_real = line.size() == before.size() && take_number(line).digits > 0;
    skeleton += is_real ? "#" : before.substr(0, before.size() - line.size());
  }
  return skeleton;
}

// Removes the lines that have a twin in the other list.
void drop_rounding(std::array<std::vector<std::string_view>, 2>& lines) {
  std::map<std::string, std::array<std::vector<std::string_view>, 2>> alike;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string_view line : std::exchange(lines[side], {}))
      alike[skeleton_of(line)][side].push_back(line);
  }
  for (const auto& [skeleton, sides] : alike) {
    for (std::size_t index = 0; index < std::max(sides[0].size(), sides[1].size()); ++index) {
      if (index < std::min(sides[0].size(), sides[1].size()) &&
          is_same_but_for_rounding(sides[0][index], sides[1][index]))
        continue;
      for (std::size_t side = 0; side < 2; ++side) {
        if (index < sides[side].size()) lines[side].push_back(sides[side][index]);
      }
    }
  }
}

}  // namespace

bool is_same_but_for_rounding(std::string_view first, std::string_view second) {
  while (!first.empty() && !second.empty()) {
    if (!starts_with_number(first) || !starts_with_number(second)) {
      if (first[0] != second[0]) return false;
      first.remove_prefix(1);
      second.remove_prefix(1);
      continue;
    }
    const std::array<std::string_view, 2> before = {first, second};
    const Number a = take_number(first);
    const Number b = take_number(second);
    if (before[0].substr(0, before[0].size() - first.size()) ==
        before[1].substr(0, before[1].size() - second.size()))
      continue;
    // A double shows some 16 digits and a float some 8. With fewer, a difference is no rounding.
    const int digits = std::max(a.digits, b.digits);
    double tolerance = digits >= 6 ? 2e-5 : 0;
    if (digits >= 12) tolerance = 1e-9;
    const double gap = std::abs(a.value - b.value);
    if (a.digits == 0 || b.digits == 0 ||
        (gap > tolerance * std::abs(a.value) && !(digits >= 12 && gap < 1e-12)))
      return false;
  }
  return first.empty() && second.empty();
}

bool is_same_file(const RunView& first, FileId in_first, const RunView& second, FileId in_second) {
  const std::string& hash = first.last().file_uses[in_first].content_hash;
  const std::string& other_hash = second.last().file_uses[in_second].content_hash;
  if (!hash.empty() && !other_hash.empty()) return hash == other_hash;
  const Content* one = first.content(in_first);
  const Content* other = second.content(in_second);
  if (one == other) return one != nullptr;
  if (one == nullptr || other == nullptr || one->size() != other->size()) return false;
  bool is_same = true;
  std::string twin;
  one->for_each_piece([&](std::int64_t offset, std::string_view piece) {
    twin.resize(piece.size());
    other->read_at(offset, twin);
    is_same &= twin == piece;
  });
  return is_same;
}

std::string values_text(const std::vector<std::string>& values) {
  std::vector<int> indexes(values.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  return values.empty() ? "nothing" : listed(indexes, [&](int index) { return in_quotes(values[index]); });
}

std::optional<std::string> output_text(const RunView& run) {
  std::string text;
  for (const FileId file : outputs_of(run.last())) {
    if (run.content(file) == nullptr) return std::nullopt;
    const std::string& name = run.last().file_uses[file].name;
    const std::size_t start = text.size();
    for_each_unpacked(*run.content(file), codec_of(name), name,
                      [&](std::string_view piece) { text += piece; });
    if (text.compare(start, 4, "SEQ\x06") == 0) return std::nullopt;
    if (text.size() > start && text.back() != '\n') text += '\n';
  }
  return text;
}

AnswerComparison compare_answers(const RunView& first, const RunView& second) {
  if (first.last().info.is_imported() || second.last().info.is_imported()) return {Agreement::unknown};
  if (first.last().info.status != second.last().info.status) return {Agreement::different};
  if (first.last().info.status != Status::succeeded) return {Agreement::unknown};
  if (std::ranges::equal(outputs_of(first.last()), outputs_of(second.last()),
                         [&](FileId a, FileId b) { return is_same_file(first, a, second, b); }))
    return {Agreement::identical};
  std::array texts = {output_text(first), output_text(second)};
  if (!texts[0] || !texts[1]) texts = {text_of_pairs(first), text_of_pairs(second)};
  if (!texts[0] || !texts[1]) return {Agreement::unknown};

  const std::array lines = {sorted_lines(*texts[0]), sorted_lines(*texts[1])};
  std::array<std::vector<std::string_view>, 2> own;
  for (std::size_t side = 0; side < 2; ++side)
    std::ranges::set_difference(lines[side], lines[1 - side], std::back_inserter(own[side]));
  drop_rounding(own);
  std::map<std::string_view, std::array<std::vector<std::string>, 2>> by_key;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string_view line : own[side])
      by_key[key_of(line)][side].emplace_back(line.substr(std::min(key_of(line).size() + 1, line.size())));
  }
  AnswerComparison comparison{by_key.empty() ? Agreement::equivalent : Agreement::different,
                              std::ssize(by_key)};
  for (auto& [key, values] : by_key) {
    if (comparison.smallest_keys.size() == most_keys_listed) break;
    comparison.smallest_keys.push_back(
        {std::string(key), std::move(values), first_stage(first, second, std::string(key))});
  }
  return comparison;
}

}  // namespace mrlab
