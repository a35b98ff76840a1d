// What the parity tests cannot reach: sizes below Hadoop's minimum, limits, and the host's independence.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/limits.h"
#include "mapreduce/line_reader.h"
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
  EXPECT_GT(followed.last().work.pairs.size(), plain.last().work.pairs.size() + 1000);
  EXPECT_EQ(followed.last().counters, plain.last().counters);
  EXPECT_TRUE(followed.last().timeline == plain.last().timeline);
  EXPECT_EQ(output_files(followed), output_files(plain));
}

TEST(DataPath, EveryRecordIsKeptUpToTheLimitAndASampleBeyond) {
  std::string text;
  for (int line = 0; line < 25'000; ++line) text += "a b c d\n";
  const JobWork whole = simulate(scenario_with({{"f", text}})).last().work;
  EXPECT_TRUE(whole.has_every_record);
  EXPECT_EQ(whole.pairs.size(), 100'000 + 4 + 4);
  const JobWork sampled = simulate(scenario_with({{"f", text + "e"}})).last().work;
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
  EXPECT_THAT(error_of([] { simulate(scenario_with({{"f.lz4", "x"}})); }), HasSubstr("cannot read .lz4"));
}

TEST(Bzip2, AWholeFileIsUnpackedAcrossBlocksAndStreams) {
  Random random(1, "bzip2");
  const std::string first = random_words(random, 250'000, 1000);
  const std::string second(3'000'000, 'x');
  const ContentPtr content = content_of_bytes(bzip2(first) + bzip2("") + bzip2(second));
  Decompressor decompressor(*content, Codec::bzip2, "f.bz2");
  std::string text(first.size() + second.size() + 1, '\0');
  text.resize(decompressor.read(text));
  EXPECT_TRUE(text == first + second);
  EXPECT_EQ(decompressor.read(text), 0);
  EXPECT_EQ(decompressor.compressed_bytes_used(), content->size());
}

TEST(Bzip2, DamageIsExplained) {
  Random random(1, "bzip2");
  std::string packed = bzip2(random_words(random, 50'000, 1000));
  const auto refusal = [](const std::string& bytes) {
    return error_of([&] { simulate(scenario_with({{"f.bz2", bytes}})); });
  };
  EXPECT_THAT(refusal(packed.substr(0, 2000)), HasSubstr("it is cut short"));
  packed[2000] ^= 1;
  EXPECT_THAT(refusal(packed), HasSubstr("the bzip2 block at byte 4 is damaged"));
}

TEST(Bzip2, SplitsShareTheLinesAndStayWithinTheFile) {
  Random random(1, "bzip2");
  std::string text;
  std::string packed;
  for (int stream = 0; stream < 20; ++stream) {
    const std::string words = random_words(random, random.below(200), 50);
    text += words;
    packed += bzip2(words);
  }
  packed += bzip2("\n");
  const ContentPtr content = content_of_bytes(packed);
  HdfsFile file;
  file.path = "/f.bz2";
  file.size = content->size();
  for (const std::int64_t length : {1, 3, 100, 1000}) {
    file.block_size = length;
    std::string lines;
    for (std::int64_t start = 0; start < file.size; start += length) {
      LineReader reader(*content, file, {0, start, std::min(length, file.size - start), {}, 0}, 4096);
      std::vector<std::int64_t> used = {0};
      for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
        for (const InputRecord& line : batch) {
          lines.append(line.text).push_back('\n');
          used.push_back(line.bytes_used);
        }
      }
      used.insert(used.end(), {reader.bytes_read(), file.size - start});
      EXPECT_TRUE(std::ranges::is_sorted(used)) << start;
    }
    EXPECT_EQ(lines, text + "\n") << length;
  }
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
  EXPECT_THAT(mistake("mapreduce.job.ubertask.enable=true"), HasSubstr("does not model"));
  EXPECT_THAT(mistake("mapreduce.map.output.compress.codec=org.apache.hadoop.io.compress.SnappyCodec"),
              HasSubstr("SnappyCodec"));
  EXPECT_THAT(mistake("dfs.blocksize"), HasSubstr("key=value"));
  configuration.set("mapreduce.reduce.shuffle.merge.percent=0.1");
  EXPECT_THAT(error_of([&] { JobSettings::from(configuration).check(); }), HasSubstr("must be below"));
}

}  // namespace
}  // namespace mrlab::test
