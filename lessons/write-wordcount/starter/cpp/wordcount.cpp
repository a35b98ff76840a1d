#include "runtime/job.h"

using namespace mrlab;

struct EachWord : Mapper<Text, Long> {
  static void map(Long /*offset*/, Text line, Output& output) {
    // Emit each word of the line with a 1, in place of the whole line. Words(line) finds them.
    output.emit(line, 1);
  }
};

struct Sum : Reducer<Text, Long> {
  static void reduce(Text word, Values<Long> /*counts*/, Output& output) {
    // Emit the sum of the counts in place of this 0.
    output.emit(word, 0);
  }
};

void drive(Driver& driver) { driver.run(make_job<EachWord, Sum>()); }
