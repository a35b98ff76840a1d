#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "analysis/narration.h"
#include "runtime/job.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

std::string output_of(const Scenario& scenario) {
  std::string joined;
  for (const auto& [name, bytes] : output_files(simulate(scenario))) joined += bytes;
  return joined;
}

std::string output_of(const std::string& name, bool use_combiner = true) {
  Scenario scenario = load_scenario(name);
  scenario.use_combiner = use_combiner;
  return output_of(scenario);
}

TEST(BuiltIn, GrepOrdersMatchesByCount) { EXPECT_THAT(output_of("grep"), testing::StartsWith("7\tboats\n")); }

TEST(BuiltIn, SortedPartsFollowEachOther) {
  EXPECT_EQ(output_of("sort"), "ash\nbirch\nelm\nlarch\noak\npine\nwillow\nyew\n");
}

TEST(BuiltIn, InvertedIndex) {
  EXPECT_EQ(output_of("inverted-index"), "bay\tb\nblue\tb\nred\ta\nsea\ta\nsky\ta,b\n");
}

TEST(BuiltIn, OnlyTheWrongCombinerChangesTheMean) {
  const std::string right = "bay\t5.0\nhill\t3.5\n";
  EXPECT_EQ(output_of("mean"), right);
  EXPECT_EQ(output_of("mean", false), right);
  EXPECT_EQ(output_of("mean-wrong", false), right);
  EXPECT_EQ(output_of("mean-wrong"), "bay\t5.75\nhill\t5.0\n");
}

TEST(BuiltIn, TopNBreaksTiesByWord) {
  Scenario scenario = load_scenario("top-n");
  scenario.inputs = {Input::text("f", "d c c b b a a a e\n")};
  EXPECT_EQ(output_of(scenario), "a\t3\nb\t2\nc\t2\n");
}

TEST(BuiltIn, SecondarySortGroupsByNameAndOrdersByNumber) {
  EXPECT_THAT(output_of("secondary-sort"),
              testing::AllOf(testing::HasSubstr("a\t40 12 1\n"), testing::HasSubstr("b\t8 5 2\n")));
  EXPECT_EQ(counter(simulate(load_scenario("secondary-sort")).last(), Counter::reduce_input_groups), 2);
}

TEST(BuiltIn, JoinPairsRowsAndCountsTheUnmatched) {
  const std::string rows = output_of("join");
  EXPECT_THAT(split(rows, '\n'),
              testing::UnorderedElementsAre("1\tGull,cod", "1\tGull,hake", "2\tTern,crab", ""));
  EXPECT_THAT(simulate(load_scenario("join")).last().user_counters,
              testing::ElementsAre(UserCounter{"Join", "Ids in one table only", 1}));
}

TEST(BuiltIn, PageRankStopsWhenItSettlesNearTheExactRanks) {
  const FinishedRun run = simulate(load_scenario("pagerank"));
  EXPECT_THAT(run.jobs.size(), testing::AllOf(testing::Gt(2), testing::Lt(11)));
  // The solution of r = 0.15 + 0.85 * (shares received).
  std::map<std::string, double> exact = {{"A", 1.7168}, {"B", 1.2535}, {"C", 0.8796}, {"D", 0.15}};
  std::istringstream lines(output_files(run).at("part-r-00000"));
  std::string page;
  for (double rank = 0; lines >> page >> rank; exact.erase(page))
    EXPECT_NEAR(rank, exact.at(page), 0.05) << page;
  EXPECT_TRUE(exact.empty());
}

TEST(BuiltIn, SkewKeepsOneReducerBusy) {
  const Replay replay(simulate(load_scenario("skew")).last());
  std::vector<double> ends;
  for (const Attempt& attempt : replay.timeline().attempts) {
    if (attempt.kind == TaskKind::reduce) ends.push_back(to_seconds(attempt.end - attempt.start));
  }
  std::ranges::sort(ends);
  EXPECT_GT(ends.at(2), 1.5 * ends.at(1));
}

TEST(BuiltIn, EveryStepOfEveryBundledJobHasASentence) {
  for (const std::string& name : bundled_scenarios()) {
    for (const Recording& job : simulate(load_scenario(name)).jobs) {
      EXPECT_EQ(job.info.status, Status::succeeded) << name;
      const Replay replay(job);
      for (StepId step = 0; step <= replay.last_step(); ++step)
        EXPECT_THAT(narrate(replay, step), testing::EndsWith(".")) << name;
    }
  }
}

}  // namespace
}  // namespace mrlab::test
