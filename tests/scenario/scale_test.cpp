#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "analysis/job_log.h"
#include "recording/replay.h"
#include "recording/validate.h"
#include "scale/key_growth.h"
#include "support/faults.h"
#include "support/random_text.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

double seconds_of(const Recording& run) { return to_seconds(run.info.duration); }

void expect_near(const Recording& estimate, const Recording& real, Counter which, double share) {
  const auto truth = static_cast<double>(counter(real, which));
  EXPECT_NEAR(static_cast<double>(counter(estimate, which)), truth, truth * share) << name_of(which);
}

// Words whose frequencies follow a power law without an end, as those of a language do.
std::string endless_words(Random& random, std::size_t bytes) {
  std::string text;
  for (int count = 1; text.size() < bytes; ++count)
    text += fmt::format("w{:.0f}{}", std::pow(1 - random.fraction(), -2.5), count % 10 == 0 ? '\n' : ' ');
  return text;
}

TEST(KeyGrowth, IsLinearForUniqueKeysAndFlatForAFixedSet) {
  const KeyGrowth unique({1000, {{1, 1000}}, 1000, 0, 8000, 8000});
  EXPECT_NEAR(unique.keys_in(1e6), 1e6, 1);
  EXPECT_NEAR(unique.keys_in(10), 10, 1e-6);
  const KeyGrowth fixed({1000, {{100, 10}}, 0, 0, 80, 0});
  EXPECT_EQ(fixed.keys_in(1e9), 10);
  EXPECT_EQ(fixed.mean_key_size_in(1e9), 8);
}

TEST(Scale, AHundredthPredictsTheWhole) {
  Random random(1, "scale");
  const std::string text = endless_words(random, 12'000'000);
  const std::vector<std::string> settings = {"dfs.blocksize=2m", "io.sort.mb=2", "mapreduce.job.reduces=3",
                                             "mapreduce.reduce.memory.totalbytes=8m"};
  for (const bool combines : {true, false}) {
    SCOPED_TRACE(combines);
    Scenario whole = scenario_with({{"text", text}}, settings);
    whole.use_combiner = combines;
    whole.cluster.record_ns = 3000;
    Scenario sample = whole;
    sample.inputs = {Input::text("text", text.substr(0, text.size() / 100))};
    sample.stands_for = std::ssize(text);
    const Recording real = simulate(whole).last();
    const Recording estimate = simulate(sample).last();
    validate(estimate);
    EXPECT_EQ(estimate.work.maps, real.work.maps);
    EXPECT_NEAR(seconds_of(estimate), seconds_of(real), 0.2 * seconds_of(real));
    for (const Counter each :
         {Counter::reduce_shuffle_bytes, Counter::spilled_records, Counter::reduce_input_groups})
      expect_near(estimate, real, each, 0.2);
    expect_near(estimate, real, Counter::map_output_bytes, 0.02);
  }
}

TEST(Scale, SkewIsKeptButChanceIsNot) {
  Random random(1, "shares");
  const auto largest_share = [](const std::string& text) {
    Scenario scenario = scenario_with({{"text", text}}, {"mapreduce.job.reduces=50"});
    scenario.use_combiner = false;
    scenario.stands_for = 1 << 30;
    double largest = 0;
    const Recording run = simulate(scenario).last();
    for (const ReducerShare& share : run.work.reducer_shares)
      largest = std::max(largest, share.to - share.from);
    return largest;
  };
  std::string unique;
  std::string common;
  for (int word = 0; word < 200; ++word) {
    unique += fmt::format("{:08} ", random.below(100'000'000));
    common += "00000000 ";
  }
  EXPECT_NEAR(largest_share(unique), 0.02, 1e-9);
  EXPECT_NEAR(largest_share(unique + common), 0.5, 0.03);
}

TEST(Scale, AnyJobScalesWithTheSamplesOutputAndSoundCounters) {
  Random random(1, "any");
  std::vector<Scenario> scenarios;
  for (const char* name : {"grep", "pagerank", "join", "mean", "streaming", "sort", "inverted-index"}) {
    scenarios.push_back(load_scenario(name));
    scenarios.back().stands_for = 1 << 30;
  }
  // Its three maps become two.
  scenarios.push_back(scenario_with({{"text", "a\nb\nc\nd\ne\nf"}}, {"mapreduce.job.reduces=0"}));
  scenarios.back().api = Api::mapred;
  scenarios.back().stands_for = 12'000;
  for (int round = 0; round < 60; ++round) {
    scenarios.push_back(round % 2 == 0 ? random_scenario(random) : random_faulty_scenario(random));
    scenarios.back().stands_for = 12'000;
  }
  for (Scenario& scenario : scenarios) {
    SCOPED_TRACE(recipe_of(scenario));
    const FinishedRun run = simulate(scenario);
    for (const Recording& job : run.jobs) validate(job);
    const Replay replay(run.last());
    const Counts counts = replay.counts(replay.at_step(replay.last_step()));
    for (const auto& [each, value] : run.last().counters) EXPECT_EQ(counts[each], value) << name_of(each);
    EXPECT_THAT(job_log(run.jobs), HasSubstr("(estimated)"));
    if (!scenario.faults.empty()) continue;
    EXPECT_EQ(counter(run.jobs.front(), Counter::bytes_read), scenario.stands_for);
    EXPECT_EQ(counter(run.last(), Counter::reduce_shuffle_bytes),
              counter(run.last(), Counter::materialized_bytes));
    scenario.stands_for = 0;
    EXPECT_THAT(output_files(run), testing::IsSupersetOf(output_files(simulate(scenario))));
  }
}

TEST(Scale, WhatIsTooLargeOrTooSmallIsRefused) {
  const auto refusal = [](std::int64_t bytes, const std::vector<std::string>& settings,
                          const char* text = "a b c\n") {
    Scenario scenario = scenario_with({{"text", text}}, settings);
    scenario.stands_for = bytes;
    return error_of([&] { simulate(scenario); });
  };
  constexpr std::int64_t terabyte = std::int64_t{1} << 40;
  EXPECT_THAT(refusal(3, {}), HasSubstr("more than the 3 bytes"));
  EXPECT_THAT(refusal(terabyte, {}, ""), HasSubstr("is empty"));
  EXPECT_THAT(refusal(terabyte, {"dfs.blocksize=1k"}), HasSubstr("raise dfs.blocksize"));
  EXPECT_THAT(refusal(terabyte, {"io.sort.mb=1"}), HasSubstr("raise mapreduce.task.io.sort.mb"));
  EXPECT_THAT(refusal(terabyte, {"dfs.blocksize=32m", "mapreduce.job.reduces=10000"}),
              HasSubstr("segments to shuffle"));
}

struct MidSize {
  const char* cluster;
  int nodes;
  int gigabytes;
  int reduces;
  double link_mbit;
  double uplink_mbit;
  double disk_mb;
};

class Grouping : public testing::TestWithParam<MidSize> {};

// What is compared is mostly shuffle, and each job has another bottleneck.
TEST_P(Grouping, StaysWithinFivePercentOfTheExactModel) {
  const MidSize job = GetParam();
  Scenario scenario = without_backups(load_scenario("sort", job.cluster));
  scenario.use_built_in("wordcount");
  scenario.use_combiner = false;
  scenario.inputs = {Input::local(Path(MRLAB_SOURCE_DIR) / "assets/records.txt")};
  scenario.stands_for = std::int64_t{job.gigabytes} << 30;
  scenario.cluster.nodes = job.nodes;
  scenario.cluster.racks = 4;
  scenario.cluster.link_mbit_per_second = job.link_mbit;
  scenario.cluster.uplink_mbit_per_second = job.uplink_mbit;
  scenario.cluster.disk_mb_per_second = job.disk_mb;
  scenario.configuration.set("mapreduce.job.reduces", std::to_string(job.reduces));
  const auto run = [&](const char* model) {
    scenario.configuration.set("mrlab.shuffle.model", model);
    return simulate(scenario).last();
  };
  const Recording exact = run("exact");
  const Recording grouped = run("grouped");
  ASSERT_TRUE(grouped.info.is_grouped && !exact.info.is_grouped);
  RecordProperty("ratio", std::to_string(seconds_of(grouped) / seconds_of(exact)));
  EXPECT_NEAR(seconds_of(grouped), seconds_of(exact), 0.05 * seconds_of(exact));
  EXPECT_EQ(counter(grouped, Counter::reduce_shuffle_bytes), counter(exact, Counter::reduce_shuffle_bytes));
}

INSTANTIATE_TEST_SUITE_P(Jobs, Grouping,
                         testing::Values(MidSize{"hadoop3", 40, 40, 40, 1000, 4000, 120},
                                         MidSize{"hadoop3", 40, 30, 60, 1000, 500, 120},
                                         MidSize{"hadoop3", 30, 30, 8, 200, 4000, 120},
                                         MidSize{"hadoop3", 24, 40, 48, 1000, 4000, 25},
                                         MidSize{"hadoop1", 40, 20, 40, 1000, 4000, 80},
                                         MidSize{"paper", 40, 20, 90, 1000, 800, 36}));

class Paper : public testing::TestWithParam<std::pair<const char*, double>> {};

// The benchmark tries more seeds.
TEST_P(Paper, LandsWithinFifteenPercent) {
  const auto [name, seconds] = GetParam();
  Scenario scenario = load_scenario(name);
  scenario.seed = 2004;
  const Recording run = simulate(scenario).last();
  EXPECT_EQ(run.work.maps, 15'000);
  EXPECT_NEAR(seconds_of(run), seconds, 0.15 * seconds);
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Paper,
                         testing::Values(std::pair("paper-grep", 150.0), std::pair("paper-sort", 891.0),
                                         std::pair("paper-sort-no-backup", 1283.0),
                                         std::pair("paper-sort-kill-200", 933.0)));

}  // namespace
}  // namespace mrlab::test
