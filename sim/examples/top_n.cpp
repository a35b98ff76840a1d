// The top.n commonest words. Each map of the second job keeps only its own best, so one reducer is enough.
#include <set>

#include "examples/jobs.h"

namespace mrlab {
namespace {

// Ties go to the word that sorts first.
class Leaders {
 public:
  void offer(Text word, Long count, std::size_t places) {
    best_.emplace(-count, word);
    if (best_.size() > places) best_.erase(std::prev(best_.end()));
  }
  void emit_to(Emitter<Text, Long>& output) const {
    for (const auto& [negated, word] : best_) output.emit(word, -negated);
  }

 private:
  std::set<std::pair<Long, std::string>> best_;
};

struct KeepBest : Mapper<Text, Long> {
  void setup() { places = parse<Int>(setting("top.n", "10")); }
  void map(Long /*offset*/, Text line, Output& /*output*/) {
    leaders.offer(line.substr(0, line.find('\t')), parse<Long>(line.substr(line.find('\t') + 1)), places);
  }
  void cleanup(Output& output) const { leaders.emit_to(output); }
  Leaders leaders;
  int places = 0;
};

struct KeepBestOfAll : Reducer<Text, Long> {
  void setup() { places = parse<Int>(setting("top.n", "10")); }
  void reduce(Text word, Values<Long> counts, Output& /*output*/) {
    leaders.offer(word, *counts.begin(), places);
  }
  void cleanup(Output& output) const { leaders.emit_to(output); }
  Leaders leaders;
  int places = 0;
};

}  // namespace

void drive_top_n(Driver& driver) {
  if (parse<Int>(driver.setting("top.n", "10")) < 1) throw std::invalid_argument("top.n must be 1 or more");
  driver.run(wordcount_job().named("count").writing("counts").with(
      "mapreduce.output.textoutputformat.separator", "\t"));
  driver.run(
      make_job<KeepBest, KeepBestOfAll>().named("pick").reading("counts").with("mapreduce.job.reduces", "1"));
}

}  // namespace mrlab
