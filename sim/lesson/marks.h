#pragma once

#include <string>
#include <vector>

namespace mrlab {

struct CheckResult {
  // "2 of 3", "practice" or "marked later".
  std::string score_text() const;
  std::string name;
  double max = 0;
  double score = 0;
  bool is_passed = false;
  std::string feedback = {};
  std::string evidence = {};   // lines to show as they are
  std::string mistake = {};    // in words that are the same for all who make it
  std::string recording = {};  // the bytes of a run that shows it
  bool is_withheld = false;    // only the teacher's copy can mark it
};

inline constexpr const char* unreadable_answer = "an answer that cannot be read";

struct Marks {
  double score() const;
  double max() const;

  std::vector<CheckResult> checks;
  std::vector<std::string> notes = {};  // on how the work was read
};

// With at most two decimals.
std::string points_text(double points);

}  // namespace mrlab
