// PageRank, from lines "page link link ...". Each round is a job, and a counter says when the ranks have
// settled.
#include <cmath>

#include "examples/jobs.h"

namespace mrlab {
namespace {

constexpr Double damping = 0.85;

// Four decimals keep the pairs readable, and sums independent of their order.
Long to_units(Text rank) { return std::llround(parse<Double>(rank) * 1e4); }
std::string to_text(Long units) { return java_text_of(static_cast<Double>(units) / 1e4); }

// After a round, a line is "page<TAB>rank>links". Before the first, every rank is 1.
struct Page {
  explicit Page(Text line, bool is_ranked) : name(line.substr(0, line.find_first_of(" \t"))) {
    links = line.substr(std::min(name.size() + 1, line.size()));
    if (!is_ranked) return;
    rank = to_units(links.substr(0, links.find('>')));
    links.remove_prefix(links.find('>') + 1);
  }
  Text name;
  Text links;
  Long rank = 10'000;
};

struct ShareRank : Mapper<Text, Text> {
  void setup() { is_ranked = setting("pagerank.round") != "1"; }
  void map(Long /*offset*/, Text line, Output& output) const {
    if (line.empty()) return;
    const Page page(line, is_ranked);
    output.emit(page.name, to_text(page.rank) + ">" + std::string(page.links));
    Long links = 0;
    for ([[maybe_unused]] const Text link : Words(page.links)) ++links;
    for (const Text link : Words(page.links)) output.emit(link, to_text(page.rank / links));
  }
  bool is_ranked = false;
};

struct GatherRank : Reducer<Text, Text> {
  void reduce(Text page, Values<Text> values, Output& output) const {
    Long received = 0;
    Long before = 0;
    std::string links = ">";
    for (const Text value : values) {
      const std::size_t arrow = value.find('>');
      (arrow == Text::npos ? received : before) += to_units(value.substr(0, arrow));
      if (arrow != Text::npos) links = value.substr(arrow);
    }
    const Long rank = std::llround((1 - damping) * 1e4 + damping * static_cast<Double>(received));
    if (std::abs(rank - before) > 500) count("PageRank", "Pages still changing");
    output.emit(page, to_text(rank) + links);
  }
};

struct RankFirst : Mapper<Double, Text> {
  static void map(Long /*offset*/, Text line, Output& output) {
    const Page page(line, true);
    output.emit(static_cast<Double>(page.rank) / 1e4, page.name);
  }
};

struct PageFirst : Reducer<Double, Text, Text, Double> {
  static void reduce(Double rank, Values<Text> pages, Output& output) {
    for (const Text page : pages) output.emit(page, rank);
  }
};

SortKey highest_first(Double rank) { return SortKey().real(rank, Order::descending); }

}  // namespace

void drive_pagerank(Driver& driver) {
  const Int most_rounds = parse<Int>(driver.setting("pagerank.rounds", "10"));
  std::string ranks;
  for (Int round = 1;; ++round) {
    const std::string number = std::to_string(round);
    Job job = make_job<ShareRank, GatherRank>()
                  .named("round " + number)
                  .writing("ranks-" + number)
                  .with("pagerank.round", number);
    if (!ranks.empty()) job.reading(ranks);
    ranks = job.with("mapreduce.output.textoutputformat.separator", "\t").output;
    if (driver.run(job).counter("PageRank", "Pages still changing") == 0 || round >= most_rounds) break;
  }
  driver.run(make_job<RankFirst, PageFirst>()
                 .named("order by rank")
                 .reading(ranks)
                 .sorted_by(highest_first)
                 .with("mapreduce.job.reduces", "1"));
}

}  // namespace mrlab
