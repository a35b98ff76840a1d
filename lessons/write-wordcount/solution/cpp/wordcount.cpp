#include "runtime/job.h"

using namespace mrlab;

struct EachWord : Mapper<Text, Long> {
  static void map(Long /*offset*/, Text line, Output& output) {
    for (const Text word : Words(line)) output.emit(word, 1);
  }
};

struct Sum : Reducer<Text, Long> {
  static void reduce(Text word, Values<Long> counts, Output& output) {
    Long total = 0;
    for (const Long count : counts) total += count;
    output.emit(word, total);
  }
};

void drive(Driver& driver) { driver.run(make_job<EachWord, Sum, Sum>()); }
