// Sorts lines. The shuffle does the sorting; the partitioner makes the part files follow each other.
#include <algorithm>

#include "examples/jobs.h"

namespace mrlab {
namespace {

struct LineAsKey : Mapper<Text, Null> {
  static void map(Long /*offset*/, Text line, Output& output) { output.emit(line, {}); }
};

struct WriteLines : Reducer<Text, Null> {
  static void reduce(Text line, Values<Null> copies, Output& output) {
    for (const Null copy : copies) output.emit(line, copy);
  }
};

// Each reducer gets an equal stretch of the alphabet.
int by_first_letter(Text line, int reduces) {
  const int letter = line.empty() ? 0 : std::clamp(static_cast<unsigned char>(line[0]) - 'a', 0, 25);
  return letter * reduces / 26;
}

}  // namespace

void drive_sort(Driver& driver) {
  driver.run(make_job<LineAsKey, WriteLines>().partitioned_by(by_first_letter));
}

}  // namespace mrlab
