// Joins two tables of lines "id,rest" on the id. Files whose name starts with join.left are the left table.
#include "examples/jobs.h"

namespace mrlab {
namespace {

struct TagWithTable : Mapper<Text, Text> {
  void setup() {
    const Text file = input_path().substr(input_path().rfind('/') + 1);
    tag = file.starts_with(setting("join.left", "left")) ? "L:" : "R:";
  }
  void map(Long /*offset*/, Text line, Output& output) const {
    const std::size_t comma = line.find(',');
    if (comma != Text::npos) output.emit(line.substr(0, comma), tag + std::string(line.substr(comma + 1)));
    if (comma == Text::npos && !line.empty()) count("Join", "Lines without a comma");
  }
  std::string tag;
};

struct PairUp : Reducer<Text, Text> {
  void reduce(Text id, Values<Text> rows, Output& output) const {
    std::vector<std::string> left;
    std::vector<std::string> right;
    for (const Text row : rows) (row[0] == 'L' ? left : right).emplace_back(row.substr(2));
    if (left.empty() || right.empty()) count("Join", "Ids in one table only");
    for (const std::string& a : left) {
      for (const std::string& b : right) output.emit(id, std::string(a).append(",").append(b));
    }
  }
};

}  // namespace

void drive_join(Driver& driver) { driver.run(make_job<TagWithTable, PairUp>()); }

}  // namespace mrlab
