// What the parity tests cannot reach: sizes below Hadoop's minimum, limits, and the host's independence.
#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "base/limits.h"
#include "mapreduce/spill_trigger.h"
#include "runtime/words.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

TEST(SpillTrigger, TenByteRecordsFillAMegabyteAfter32264) {
  SpillTrigger trigger(1 << 20, 838'860);
  while (!trigger.cause_before(6, 4)) trigger.add(6, 4);
  EXPECT_EQ(trigger.held_records(), 32'264);
}

TEST(Words, AreFoundWhereverTheyFallInAWindow) {
  Random random(1, "words");
  for (int round = 0; round < 3000; ++round) {
    std::string line(random.below(200), ' ');
    const int density = 2 + random.below(90);
    for (char& letter : line)
      letter =
          random.below(density) == 0 ? random.pick(std::string_view(" \t\f\r\n")) : 'a' + random.below(26);
    std::vector<std::string> expected;
    std::istringstream stream(line);
    for (std::string word; stream >> word;) expected.push_back(word);
    std::vector<std::string> found;
    for (const std::string_view word : Words(line)) found.emplace_back(word);
    ASSERT_EQ(found, expected) << line;
  }
}

TEST(DataPath, NoSettingChangesTheCounts) {
  Random random(1, "counts");
  for (int round = 0; round < 150; ++round) {
    Scenario scenario = random_scenario(random);
    const std::string text = random_words(random, 1500, 60) + std::string(90, 'w');
    scenario.inputs = {Input::text("words", text)};
    std::map<std::string, int> expected;
    std::istringstream words(text);
    for (std::string word; words >> word;) ++expected[word];

    std::map<std::string, int> counted;
    for (const auto& [name, bytes] : output_files(simulate(scenario))) {
      std::istringstream lines(bytes);
      std::string word;
      for (int count = 0; lines >> word >> count;) counted[word] += count;
    }
    ASSERT_EQ(counted, expected) << recipe_of(scenario);
  }
}

TEST(DataPath, KeepingLineageChangesNoResult) {
  Random random(1, "lineage");
  Scenario scenario = scenario_with({{"big", random_words(random, 900'000, 5000)}},
                                    {"io.sort.mb=1", "mapred.reduce.tasks=3"});
  const FinishedRun plain = simulate(scenario);
  scenario.followed_keys = {"wc", "lb"};
  const FinishedRun followed = simulate(scenario);
  EXPECT_GT(followed.recording.work.pairs.size(), plain.recording.work.pairs.size() + 1000);
  EXPECT_EQ(followed.recording.counters, plain.recording.counters);
  EXPECT_TRUE(followed.recording.timeline == plain.recording.timeline);
  EXPECT_EQ(output_files(followed), output_files(plain));
}

TEST(DataPath, EveryRecordIsKeptUpToTheLimitAndASampleBeyond) {
  std::string text;
  for (int line = 0; line < 25'000; ++line) text += "a b c d\n";
  const JobWork whole = simulate(scenario_with({{"f", text}})).recording.work;
  EXPECT_TRUE(whole.has_every_record);
  EXPECT_EQ(whole.pairs.size(), 100'000 + 4 + 4);
  const JobWork sampled = simulate(scenario_with({{"f", text + "e"}})).recording.work;
  EXPECT_FALSE(sampled.has_every_record);
  EXPECT_LT(sampled.pairs.size(), 200);
  EXPECT_EQ(sampled.top_keys.front().count, 25'000);
}

TEST(DataPath, RefusesJobsPastTheLimits) {
  const std::string text(600'000, '\n');
  const auto refusal = [](const std::string& input, const std::vector<std::string>& settings) {
    return error_of([&] { simulate(scenario_with({{"f", input}}, settings)); });
  };
  EXPECT_THAT(refusal(text, {"dfs.blocksize=1"}), HasSubstr("600,000 blocks"));
  EXPECT_THAT(refusal(text, {"dfs.blocksize=2"}), HasSubstr("300,000 map tasks"));
  EXPECT_THAT(refusal(text, {"dfs.blocksize=100", "mapreduce.job.reduces=1000"}),
              HasSubstr("6,000,000 segments"));
  EXPECT_THAT(refusal(std::string(50'000, 'x'), {"dfs.blocksize=8"}),
              HasSubstr("lines are so much longer than blocks"));
  Random random(1, "limits");
  EXPECT_THAT(refusal(random_words(random, 9000, 9), {"io.sort.mb=64b", "mapreduce.job.reduces=10000"}),
              HasSubstr("over 400 spills"));
  EXPECT_THAT(refusal(std::string(limits::record_bytes + 2, 'x'), {"dfs.blocksize=1g"}),
              HasSubstr("a line longer than 128 MB"));
  EXPECT_THAT(error_of([] { simulate(scenario_with({{"f.bz2", "BZh"}})); }), HasSubstr("cannot read .bz2"));
}

TEST(Settings, TakeOldNamesAndExplainMistakes) {
  Configuration configuration;
  configuration.set("mapred.reduce.tasks=3");
  configuration.set("io.sort.mb", "0.5");
  configuration.set("mapred.child.java.opts", "-server -Xmx200m -ea");
  const JobSettings settings = JobSettings::from(configuration);
  EXPECT_EQ(settings.reduces, 3);
  EXPECT_EQ(settings.sort_buffer_size, 512 << 10);
  EXPECT_EQ(settings.shuffle_memory(), 146'800'640);
  EXPECT_TRUE(configuration.values().contains("mapreduce.job.reduces"));

  const auto mistake = [&](const char* definition) {
    return error_of([&] { configuration.set(definition); });
  };
  EXPECT_THAT(mistake("mapreduce.job.reducers=2"), HasSubstr("the nearest is mapreduce.job.reduces"));
  EXPECT_THAT(mistake("mapreduce.job.reduces=-1"), HasSubstr("from 0 to 10,000"));
  EXPECT_THAT(mistake("io.sort.spill.percent=80"), HasSubstr("at most 1"));
  EXPECT_THAT(mistake("mapreduce.map.output.compress=true"), HasSubstr("does not model"));
  EXPECT_THAT(mistake("dfs.blocksize"), HasSubstr("key=value"));
  configuration.set("mapreduce.reduce.shuffle.merge.percent=0.1");
  EXPECT_THAT(error_of([&] { JobSettings::from(configuration).check(); }), HasSubstr("must be below"));
}

}  // namespace
}  // namespace mrlab::test
