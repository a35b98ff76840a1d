// Each name's numbers, largest first, from lines "name,number". The number is part of the key, so the shuffle
// sorts by it; but keys are partitioned and grouped by the name alone.
#include "examples/jobs.h"

namespace mrlab {
namespace {

Text name_of(Text key) { return key.substr(0, key.rfind(',')); }
Long number_of(Text key) { return parse<Long>(key.substr(key.rfind(',') + 1)); }

struct NumberInKey : Mapper<Text, Long> {
  static void map(Long /*offset*/, Text line, Output& output) {
    if (!line.empty()) output.emit(line, number_of(line));
  }
};

struct ListNumbers : Reducer<Text, Long, Text, Text> {
  static void reduce(Text key, Values<Long> numbers, Output& output) {
    std::string list;
    for (const Long number : numbers) list += (list.empty() ? "" : " ") + std::to_string(number);
    output.emit(name_of(key), list);
  }
};

SortKey name_then_number(Text key) {
  return SortKey().text(name_of(key)).integer(number_of(key), Order::descending);
}
SortKey name_alone(Text key) { return SortKey().text(name_of(key)); }
int by_name(Text key, int reduces) { return hash_partition(name_of(key), reduces); }

}  // namespace

void drive_secondary_sort(Driver& driver) {
  driver.run(make_job<NumberInKey, ListNumbers>()
                 .sorted_by(name_then_number)
                 .grouped_by(name_alone)
                 .partitioned_by(by_name));
}

}  // namespace mrlab
