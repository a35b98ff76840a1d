#include "runtime/job.h"

using namespace mrlab;

struct EachWord : Mapper<Text, Long> {
  static void map(Long /*offset*/, Text line, Output& output) {
    for (const Text word : Words(line)) output.emit(word, 1);
  }
};

struct Sum : Reducer<Text, Long> {
  static void reduce(Text key, Values<Long> counts, Output& output) {
    Long total = 0;
    for (const Long count : counts) total += count;
    output.emit(key, total);
  }
};

// Reads the first job's lines: a word, a tab and its count.
struct EachCount : Mapper<Text, Long> {
  static void map(Long /*offset*/, Text line, Output& output) {
    output.emit(line.substr(line.find('\t') + 1), 1);
  }
};

void drive(Driver& driver) {
  driver.run(make_job<EachWord, Sum, Sum>().writing("counts"));
  driver.run(make_job<EachCount, Sum, Sum>().reading("counts"));
}
