#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lesson/lesson.h"

// What people type.
namespace mrlab {

// A file of lines "name = value" or "name: value". Those that start with # are comments.
struct Sheet {
  static Sheet parse(std::string_view bytes);
  // The text with this value on the name's line, which is added if there is none.
  static std::string with(std::string_view bytes, const std::string& name, const std::string& value);

  // Empty if it has none. Names count in any letter case, and with spaces or _ for -.
  std::string value(const std::string& name) const;

  std::vector<std::pair<std::string, std::string>> lines;  // those with a value, in order
  std::vector<std::string> problems;
};

struct Match {
  double credit = 0;
  std::string problem = {};  // why it could not be read
};
// Takes "1,024", "128 MB", "three", "Node 2" and their like. `expected` has one item, unless the answer is a
// list.
Match match_answer(const Prediction& prediction, const std::vector<std::string>& expected,
                   const std::string& typed);
// As a student might type it.
std::string answer_text(const Prediction& prediction, const std::vector<std::string>& answer);

}  // namespace mrlab
