// Counts the matches of a regular expression, and then sorts them by count in a second job.
#include <re2/re2.h>

#include "examples/jobs.h"

namespace mrlab {
namespace {

struct FindMatches : Mapper<Text, Long> {
  void setup() {
    pattern.emplace(setting("mapreduce.mapper.regex"), RE2::Quiet);
    group = parse<Int>(setting("mapreduce.mapper.regexmapper..group", "0"));
  }
  void map(Long /*offset*/, Text line, Output& output) {
    std::vector<re2::StringPiece> found(group + 1);
    for (std::size_t at = 0; at <= line.size() && pattern->Match(line, at, line.size(), RE2::UNANCHORED,
                                                                 found.data(), group + 1);) {
      output.emit({found[group].data(), found[group].size()}, 1);
      at = found[0].end() - line.data() + (found[0].empty() ? 1 : 0);
    }
  }
  std::optional<RE2> pattern;
  int group = 0;
};

struct SumMatches : Reducer<Text, Long> {
  static void reduce(Text match, Values<Long> counts, Output& output) {
    Long sum = 0;
    for (const Long count : counts) sum += count;
    output.emit(match, sum);
  }
};

struct CountFirst : Mapper<Long, Text> {
  static void map(Long /*offset*/, Text line, Output& output) {
    const std::size_t tab = line.rfind('\t');
    output.emit(parse<Long>(line.substr(tab + 1)), line.substr(0, tab));
  }
};

struct WriteMatches : Reducer<Long, Text> {
  static void reduce(Long count, Values<Text> matches, Output& output) {
    for (const Text match : matches) output.emit(count, match);
  }
};

SortKey largest_first(Long count) { return SortKey().integer(count, Order::descending); }

}  // namespace

void drive_grep(Driver& driver) {
  const RE2 pattern(driver.setting("mapreduce.mapper.regex"), RE2::Quiet);
  if (pattern.pattern().empty()) throw std::invalid_argument("set mapreduce.mapper.regex to the pattern");
  if (!pattern.ok()) throw std::invalid_argument("the pattern is wrong: " + pattern.error());
  const Int group = parse<Int>(driver.setting("mapreduce.mapper.regexmapper..group", "0"));
  if (group < 0 || group > pattern.NumberOfCapturingGroups())
    throw std::invalid_argument("the pattern has no such group");

  driver.run(make_job<FindMatches, SumMatches, SumMatches>()
                 .named("grep-search")
                 .writing("grep-temp")
                 .with("mapreduce.output.textoutputformat.separator", "\t"));
  driver.run(make_job<CountFirst, WriteMatches>()
                 .named("grep-sort")
                 .reading("grep-temp")
                 .sorted_by(largest_first)
                 .with("mapreduce.job.reduces", "1"));
}

}  // namespace mrlab
