#pragma once

#include <absl/strings/str_replace.h>

#include "lesson/files.h"
#include "study/desk.h"

namespace mrlab::test {

// A teacher with a small assignment of their own, and a folder of submissions to it.
class Classroom : public Desk {
 protected:
  void SetUp() override {
    scratch_.write("sums/lesson.md", "## The task\nAdd up each boat's catches.\n");
    scratch_.write("sums/lesson.toml", lesson_text);
    scratch_.write("sums/public/example", "gull 1\ngull 2\n");
    scratch_.write("sums/hidden/catches", "auk 5\nskua 7\nauk 6\nshag 10\n");
    for (const auto& [name, bytes] : right) scratch_.write("sums/solution/python/" + name, bytes);
  }

  void hand_in(const std::string& folder, const Files& files) const {
    for (const auto& [name, bytes] : files) scratch_.write(Path("class") / folder / name, bytes);
  }
  // The right work, with these changes to its text.
  Files changed(const std::vector<std::pair<std::string, std::string>>& changes) const {
    Files files = right;
    for (auto& [name, bytes] : files) absl::StrReplaceAll(changes, &bytes);
    return files;
  }
  // By student.
  Json grade(const std::string& options = "") const {
    Json by_student;
    for (const Json& entry : json_of("mrlab grade sums class " + options))
      by_student[entry["student"].get<std::string>()] = entry;
    return by_student;
  }
  std::string report(const std::string& name) const {
    return read_file(scratch_.path() / "class-grades" / name);
  }

  static constexpr const char* lesson_text = R"(title = "Sums"
feedback = "evidence"
[write]
languages = ["python"]
seconds = 9
[[write.check]]
name = "Example"
points = 1
public = true
input = "public/example"
[[write.check]]
name = "Unseen"
points = 4
input = "hidden/catches"
)";
  const Files right = {
      {"mapper.py", "import os, sys\n# begin\nfor line in sys.stdin: print(*line.split(), sep='\\t')\n"},
      {"reducer.py",
       "import collections, sys\ntotals = collections.Counter()\nfor line in sys.stdin: "
       "totals[line.split()[0]] += int(line.split()[1])\nfor boat in totals: print(boat, totals[boat], "
       "sep='\\t')\n"}};
};

}  // namespace mrlab::test
