// Counts how often each word occurs. Hadoop's own example, in C++.
#include "examples/jobs.h"

namespace mrlab {
namespace {

struct Tokenize : Mapper<Text, Int> {
  static void map(Long /*offset*/, Text line, Output& output) {
    for (const Text word : Words(line)) {
      output.emit(word, 1);
    }
  }
};

struct Sum : Reducer<Text, Int> {
  static void reduce(Text word, Values<Int> counts, Output& output) {
    Long sum = 0;
    for (const Int count : counts) {
      sum += count;
    }
    output.emit(word, static_cast<Int>(sum));
  }
};

}  // namespace

// Sum is both the reducer and the combiner.
Job wordcount_job() { return make_job<Tokenize, Sum, Sum>(); }

void drive_wordcount(Driver& driver) { driver.run(wordcount_job()); }

}  // namespace mrlab
