#include "parity/jobs.h"

#include <fmt/core.h>

#include <cmath>

#include "examples/jobs.h"
#include "hdfs/layout.h"

namespace mrlab::test {
namespace {

struct EmitPlaces : Mapper<Text, Text> {
  void map(Long offset, Text line, Output& output) const {
    for (const Text word : Words(line))
      output.emit(word, fmt::format("{}:{}", base_name(input_path()), offset++));
  }
};

struct Join : Reducer<Text, Text> {
  static void reduce(Text word, Values<Text> places, Output& output) {
    std::string joined;
    for (const Text place : places) joined.append(joined.empty() ? "(" : ",").append(place);
    output.emit(word, joined + ")");
  }
};

struct EmitLines : Mapper<Long, Text> {
  static void map(Long offset, Text line, Output& output) { output.emit(offset, line); }
};

struct PassOn : Reducer<Long, Text> {
  static void reduce(Long offset, Values<Text> lines, Output& output) {
    for (const Text line : lines) output.emit(offset, line);
  }
};

Long number_of(Text word) {
  std::uint64_t number = 0;
  for (const char byte : word)
    number = number * static_cast<std::uint64_t>(-131) + static_cast<std::int8_t>(byte);
  return static_cast<Long>(number);
}

// Keys each word's place by `key_of(word)`, and keeps only a key's first value.
template <auto key_of>
Job first_place_job() {
  using Key = decltype(key_of(Text()));
  struct EmitKeys : Mapper<Key, Long> {
    static void map(Long offset, Text line, Emitter<Key, Long>& output) {
      for (const Text word : Words(line)) output.emit(key_of(word), offset++);
    }
  };
  struct First : Reducer<Key, Long> {
    static void reduce(Key key, Values<Long> places, Emitter<Key, Long>& output) {
      output.emit(key, *places.begin());
    }
  };
  return make_job<EmitKeys, First, First>();
}

Int int_key(Text word) { return static_cast<Int>(number_of(word)); }
VLong vlong_key(Text word) { return {number_of(word)}; }
Float float_key(Text word) { return static_cast<Float>(number_of(word) % 1000) / 8; }
Double double_key(Text word) {
  return std::ldexp(static_cast<Double>(number_of(word) % 1000), static_cast<int>(number_of(word) % 3) * 10);
}
Boolean boolean_key(Text word) { return number_of(word) % 2 == 0; }
Binary bytes_key(Text word) { return {word}; }
Null null_key(Text /*word*/) { return {}; }

}  // namespace

const std::map<std::string, Job>& parity_jobs() {
  static const std::map<std::string, Job> jobs = {
      {"wordcount", wordcount_job()},
      {"postings", make_job<EmitPlaces, Join, Join>()},
      {"lines", make_job<EmitLines, PassOn, PassOn>()},
      {"int", first_place_job<int_key>()},
      {"long", first_place_job<number_of>()},
      {"vlong", first_place_job<vlong_key>()},
      {"float", first_place_job<float_key>()},
      {"double", first_place_job<double_key>()},
      {"boolean", first_place_job<boolean_key>()},
      {"bytes", first_place_job<bytes_key>()},
      {"null", first_place_job<null_key>()},
  };
  return jobs;
}

}  // namespace mrlab::test
