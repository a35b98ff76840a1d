#pragma once

#include <array>
#include <string>
#include <vector>

#include "study/run_view.h"

namespace mrlab {

enum class Agreement : std::uint8_t {
  identical,
  equivalent,  // the same lines, but in other places or with other last digits
  different,
  unknown,  // an output is not at hand, or is not text
};
constexpr auto enum_names(Agreement /*tag*/) {
  return name_list("identical", "equivalent", "different", "unknown");
}

struct KeyDifference {
  std::string key;
  // What each run's output has for it that the other's has not.
  std::array<std::vector<std::string>, 2> values;
  std::string stage;  // the first at which it differs; empty for a run that keeps only a sample
};

struct AnswerComparison {
  Agreement agreement{};
  std::int64_t differing_keys = 0;
  std::vector<KeyDifference> smallest_keys = {};
};

// A line's key is what comes before its first tab.
AnswerComparison compare_answers(const RunView& first, const RunView& second);

// The output's files one after another. None unless they are at hand and are text.
std::optional<std::string> output_text(const RunView& run);

// Whether the two lines differ at most in the last digits of their floating-point numbers.
bool is_same_but_for_rounding(std::string_view first, std::string_view second);
bool is_same_file(const RunView& first, FileId in_first, const RunView& second, FileId in_second);
// "“3”", "“3” and “4”" or "nothing".
std::string values_text(const std::vector<std::string>& values);

}  // namespace mrlab
