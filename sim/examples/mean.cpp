// The mean of each name's numbers, from lines "name,number". With mean.combiner=wrong it takes a mean of
// means.
#include "examples/jobs.h"

namespace mrlab {
namespace {

// The right way: a value is "sum/count", and only the reducer divides.
std::pair<Double, Long> add_up(Values<Text> parts) {
  std::pair<Double, Long> total;
  for (const Text part : parts) {
    total.first += parse<Double>(part.substr(0, part.find('/')));
    total.second += parse<Long>(part.substr(part.find('/') + 1));
  }
  return total;
}

struct SumAndCount : Mapper<Text, Text> {
  static void map(Long /*offset*/, Text line, Output& output) {
    if (line.empty()) return;
    const std::size_t comma = line.rfind(',');
    output.emit(line.substr(0, comma), std::string(line.substr(comma + 1)) + "/1");
  }
};

struct AddUp : Reducer<Text, Text> {
  static void reduce(Text name, Values<Text> parts, Output& output) {
    const auto [sum, count] = add_up(parts);
    output.emit(name, java_text_of(sum) + "/" + std::to_string(count));
  }
};

struct Divide : Reducer<Text, Text, Text, Double> {
  static void reduce(Text name, Values<Text> parts, Output& output) {
    const auto [sum, count] = add_up(parts);
    output.emit(name, sum / static_cast<Double>(count));
  }
};

// The wrong way: as a combiner, this forgets how many numbers each mean stands for.
struct Number : Mapper<Text, Double> {
  static void map(Long /*offset*/, Text line, Output& output) {
    if (line.empty()) return;
    const std::size_t comma = line.rfind(',');
    output.emit(line.substr(0, comma), parse<Double>(line.substr(comma + 1)));
  }
};

struct Average : Reducer<Text, Double> {
  static void reduce(Text name, Values<Double> numbers, Output& output) {
    Double sum = 0;
    Double count = 0;
    for (const Double number : numbers) sum += number, ++count;
    output.emit(name, sum / count);
  }
};

}  // namespace

void drive_mean(Driver& driver) {
  const std::string way = driver.setting("mean.combiner", "right");
  if (way != "right" && way != "wrong") throw std::invalid_argument("mean.combiner must be right or wrong");
  driver.run(way == "right" ? make_job<SumAndCount, Divide, AddUp>() : make_job<Number, Average, Average>());
}

}  // namespace mrlab
