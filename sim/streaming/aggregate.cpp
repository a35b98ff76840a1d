#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/job.h"
#include "streaming/streaming.h"

namespace mrlab {
namespace {

template <class T, class Fold>
T fold(Values<Text> values, T (*read)(Text), const Fold& step) {
  std::optional<T> result;
  for (const Text value : values) result = result ? step(*result, read(value)) : read(value);
  return result.value();
}

Long read_long(Text text) { return parse<Long>(text.starts_with('+') ? text.substr(1) : text); }
std::string read_text(Text text) { return std::string(text); }

// The aggregators whose combiner and reducer are the same.
std::optional<std::string> fold_to_one(Text type, Values<Text> values) {
  const auto wrapping_sum = [](Long a, Long b) {
    return static_cast<Long>(static_cast<std::uint64_t>(a) + b);
  };
  if (type == "LongValueSum") return std::to_string(fold(values, read_long, wrapping_sum));
  if (type == "LongValueMax") return std::to_string(fold(values, read_long, std::ranges::max));
  if (type == "LongValueMin") return std::to_string(fold(values, read_long, std::ranges::min));
  if (type == "DoubleValueSum") return java_text_of(fold(values, parse<Double>, std::plus()));
  if (type == "StringValueMax") return fold(values, read_text, std::ranges::max);
  if (type == "StringValueMin") return fold(values, read_text, std::ranges::min);
  return std::nullopt;
}

// In a histogram, a value may carry its count after a tab.
std::map<std::string, Long> tally(Text type, Values<Text> values) {
  if (type != "UniqValueCount" && type != "ValueHistogram") {
    throw std::invalid_argument(
        fmt::format("the aggregate reducer needs keys such as LongValueSum:word, and \"{}\" is no aggregator",
                    type.substr(0, 60)));
  }
  std::map<std::string, Long> counts;
  for (const Text value : values) {
    const std::size_t tab = type == "ValueHistogram" ? value.rfind('\t') : Text::npos;
    counts[std::string(value.substr(0, tab))] += tab == Text::npos ? 1 : read_long(value.substr(tab + 1));
  }
  return counts;
}

// How many distinct values; then the least, median, greatest, mean and deviation of their counts.
std::string describe_histogram(const std::map<std::string, Long>& tallied) {
  std::vector<Long> counts;
  counts.reserve(tallied.size());
  for (const auto& [value, count] : tallied) counts.push_back(count);
  std::ranges::sort(counts);
  const auto size = static_cast<double>(counts.size());
  const double mean = static_cast<double>(std::reduce(counts.begin(), counts.end())) / size;
  double squares = 0;
  for (const Long count : counts)
    squares += (static_cast<double>(count) - mean) * (static_cast<double>(count) - mean);
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}", counts.size(), counts.front(), counts[counts.size() / 2],
                     counts.back(), java_text_of(mean), java_text_of(std::sqrt(squares / size)));
}

struct Combine : Reducer<Text, Text> {
  static void reduce(Text key, Values<Text> values, Output& output) {
    const Text type = key.substr(0, key.find(':'));
    if (const std::optional<std::string> folded = fold_to_one(type, values)) {
      output.emit(key, *folded);
      return;
    }
    for (const auto& [value, count] : tally(type, values))
      output.emit(key, type == "ValueHistogram" ? fmt::format("{}\t{}", value, count) : value);
  }
};

struct Report : Reducer<Text, Text> {
  static void reduce(Text key, Values<Text> values, Output& output) {
    const Text type = key.substr(0, key.find(':'));
    std::optional<std::string> report = fold_to_one(type, values);
    if (!report) {
      const std::map<std::string, Long> counts = tally(type, values);
      report = type == "ValueHistogram" ? describe_histogram(counts) : std::to_string(counts.size());
    }
    output.emit(key.substr(key.find(':') + 1), *report);
  }
};

// The script does the mapping.
struct NoMapper : Mapper<Text, Text> {
  static void map(Long /*offset*/, Text /*line*/, Output& /*output*/) {}
};

}  // namespace

Job aggregate_job() { return make_job<NoMapper, Report, Combine>(); }

}  // namespace mrlab
