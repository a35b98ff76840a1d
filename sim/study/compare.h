#pragma once

#include <array>
#include <string>
#include <vector>

#include "study/answers.h"
#include "study/critical_path.h"

namespace mrlab {

// The first run is called A, and the second B.
struct Comparison {
  template <class Value>
  struct Row {
    std::string name;
    std::array<Value, 2> values;
  };

  // Only what differs.
  std::vector<Row<std::string>> settings;
  std::vector<std::string> code;
  std::vector<std::string> input;
  std::vector<Row<std::int64_t>> counters;
  // The seconds that all attempts together spent in each.
  std::vector<Row<double>> phases;

  std::array<double, 2> seconds{};
  AnswerComparison answers;
  std::array<std::vector<PathStep>, 2> paths;
  std::vector<std::string> sentences;
};

Comparison compare_runs(const RunView& first, const RunView& second);

// "The outputs are identical." and its like.
std::string verdict_on(const AnswerComparison& answers);
std::string text_of(const KeyDifference& key);
// "+12%", "−81%", or nothing where the first is zero.
std::string change_text(double first, double second);

}  // namespace mrlab
