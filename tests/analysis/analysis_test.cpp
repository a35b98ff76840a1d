#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/job_log.h"
#include "analysis/key_path.h"
#include "analysis/narration.h"
#include "base/utf8.h"
#include "runtime/job.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

std::vector<std::int64_t> offsets_of_lines_with(std::string_view text, std::string_view key) {
  std::vector<std::int64_t> offsets;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    bool has_key = false;
    for (const Text word : Words(text.substr(start, end - start))) has_key |= word == key;
    if (has_key) offsets.push_back(static_cast<std::int64_t>(start));
  }
  return offsets;
}

std::vector<std::int64_t> offsets_on(const Replay& replay, const KeyPath& path) {
  std::vector<std::int64_t> offsets;
  for (const CallId line : path.lines()) offsets.push_back(replay.work().calls[line].offset);
  return offsets;
}

TEST(KeyPath, LeadsFromExactlyTheLinesWithTheWordToItsOutput) {
  Random random(1, "paths");
  for (int round = 0; round < 80; ++round) {
    Scenario scenario = random_scenario(random);
    const std::string text = random_words(random, 1500, 30);
    scenario.inputs = {Input::text("words", text)};
    const Replay replay(simulate(scenario).last());
    const std::string key = random.pick(replay.work().pairs).key;
    const KeyPath path(replay, key);
    ASSERT_EQ(offsets_on(replay, path), offsets_of_lines_with(text, key));
    ASSERT_EQ(path.pairs().size(), std::ranges::count(replay.work().pairs, key, &Pair::key));
    ASSERT_TRUE(replay.work().reduces == 0 || path.outputs().size() == 1);
  }
}

TEST(KeyPath, InALargeRunIsWholeOnlyForAFollowedKey) {
  Random random(1, "large");
  const std::string text = random_words(random, 1'500'000, 3000);
  Scenario scenario =
      scenario_with({{"words", text}}, {"dfs.blocksize=400k", "io.sort.mb=300k", "mapreduce.job.reduces=3"});
  scenario.followed_keys = {"wc", "absent"};
  const Replay replay(simulate(scenario, 2).last());
  const KeyPath path(replay, "wc");
  EXPECT_EQ(path.coverage(), KeyPath::Coverage::whole);
  EXPECT_EQ(offsets_on(replay, path), offsets_of_lines_with(text, "wc"));
  EXPECT_EQ(path.outputs().size(), 1);
  EXPECT_EQ(KeyPath(replay, "lb").coverage(), KeyPath::Coverage::sample);
  EXPECT_THAT(KeyPath(replay, "absent").summary(), testing::ElementsAre("No pair has this key."));
}

TEST(KeyPath, SaysWhenAFollowedKeyHadTooManyPairs) {
  std::string text;
  for (int line = 0; line < 60'000; ++line) text += "a a\n";
  Scenario scenario = scenario_with({{"words", text}});
  scenario.followed_keys = {"a"};
  const Replay replay(simulate(scenario).last());
  const KeyPath path(replay, "a");
  EXPECT_EQ(path.coverage(), KeyPath::Coverage::first_pairs);
  EXPECT_THAT(path.summary(), testing::Contains("map() emitted 120,000 pairs"));
}

struct ByLength : Mapper<Int, Text> {
  static void map(Long /*offset*/, Text line, Output& output) {
    output.emit(static_cast<Int>(line.size()), line);
  }
};
struct Longest : Reducer<Int, Text, Text, Null> {
  static void reduce(Int length, Values<Text> /*lines*/, Output& output) {
    output.emit(fmt::format("length {}", length), {});
  }
};

TEST(KeyPath, CrossesAReducerThatChangesTheKey) {
  const FinishedRun run = simulate(scenario_with({{"f", "aa\nbbb\ncc\n"}}), 1, make_job<ByLength, Longest>());
  EXPECT_EQ(output_files(run).at("part-r-00000"), "length 2\nlength 3\n");
  const Replay replay(run.last());
  EXPECT_EQ(offsets_on(replay, KeyPath(replay, "length 2")), (std::vector<std::int64_t>{0, 7}));
  EXPECT_EQ(replay.work().pairs[KeyPath(replay, "3").outputs().at(0)].key, "length 3");
}

std::string story_of(const char* scenario) {
  const Replay replay(simulate(load_scenario(scenario)).last());
  std::string story;
  for (StepId step = 0; step <= replay.last_step(); ++step) story += narrate(replay, step) + "\n";
  return story;
}

TEST(Narration, SaysWhatHappenedAndWhy) {
  EXPECT_THAT(
      story_of("wordcount"),
      HasSubstr("Reduce 0 is called once for “Hello” with [1, 1], from 2 maps, and writes (Hello, 2)."));
  EXPECT_THAT(story_of("wordcount"), HasSubstr("combiner folds “World” [1, 1] into (World, 2)"));
  EXPECT_THAT(story_of("block-boundary"),
              HasSubstr("Map 0 reads “maps read whole lines”, going 7 bytes past the end of its split"));
  EXPECT_THAT(story_of("block-boundary"),
              HasSubstr("Map 1 skips 7 bytes, the end of a line that an earlier map reads"));
  EXPECT_THAT(story_of("three-maps"),
              HasSubstr("Map 2 has nothing to map, because no line starts inside its split."));
  EXPECT_THAT(story_of("spills"), HasSubstr("its threshold is 204 bytes, so it must spill."));
  EXPECT_THAT(story_of("locality"), HasSubstr("rack-local although harbour.txt block"));
}

TEST(Narration, EveryStepHasOnePrintableSentence) {
  Random random(1, "sentences");
  for (int round = 0; round < 60; ++round) {
    const Replay replay(simulate(random_scenario(random)).last());
    for (StepId step = 0; step <= replay.last_step(); ++step) {
      const std::string sentence = narrate(replay, step);
      ASSERT_TRUE(std::isupper(sentence.front()) != 0 && sentence.back() == '.' &&
                  printable(sentence) == sentence)
          << sentence;
    }
  }
}

TEST(JobLog, OnHadoopOneTheThirdMapWaitsForASlot) {
  for (int seed = 0; seed < 20; ++seed) {
    Scenario scenario = load_scenario("three-maps");
    scenario.seed = seed;
    const Recording run = simulate(scenario).last();
    EXPECT_NEAR(to_seconds(run.info.duration), 16, 1.5);
    const std::string log = job_log({&run, 1});
    EXPECT_LT(log.find("JobClient:  map 0% reduce 0%\n"), log.find("JobClient:  map 66% reduce 0%\n"));
    EXPECT_LT(log.find("JobClient:  map 66% reduce 0%\n"), log.find("map 100%"));
    EXPECT_THAT(log, HasSubstr("JobClient:     Data-local map tasks=3\n"));
    EXPECT_THAT(log, HasSubstr("JobClient:     Map input bytes=63\n"));
  }
}

TEST(JobLog, HasHadoopThreesLayout) {
  const std::string log = job_log(simulate(load_scenario("wordcount")).jobs);
  EXPECT_THAT(
      log,
      testing::ContainsRegex(
          "[0-9-]{10} [0-9:]{8},[0-9]{3} INFO mapreduce.Job: Job job_[0-9]+_0001 completed successfully\n"));
  EXPECT_THAT(log,
              HasSubstr(fmt::format("Counters: {}\n\tFile System Counters\n", std::ranges::count(log, '='))));
  EXPECT_THAT(log, HasSubstr("\tJob Counters \n\t\tLaunched map tasks=2\n"));
  EXPECT_THAT(log, HasSubstr("\t\tShuffled Maps =2\n"));
  EXPECT_THAT(log, testing::EndsWith("\tFile Output Format Counters \n\t\tBytes Written=41\n"));
}

}  // namespace
}  // namespace mrlab::test
