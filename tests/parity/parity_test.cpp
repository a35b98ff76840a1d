#include <array>
#include <map>

#include "parity/harness.h"

namespace mrlab::test {
namespace {

TEST_F(Parity, SplitsLinesAndEncodings) {
  std::vector<Case> cases;
  for (int i = 0; i < 160; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "wordcount", "postings", "lines"}, i % 8));
    const int block_size = random_.pick(std::array{1, 2, 3, 7, 16, 50, 5000, 1 << 27});
    next.set("dfs.blocksize", block_size);
    next.set("mapreduce.job.maps", random_.below(6));
    next.set("io.file.buffer.size", random_.pick(std::array{4096, 4096, 5}));
    if (random_.below(4) == 0) next.set("mapreduce.input.fileinputformat.split.minsize", random_.below(70));
    if (random_.below(4) == 0) next.set("mapreduce.input.fileinputformat.split.maxsize", block_size / 2 + 9);
    if (random_.below(8) == 0) next.set("mapreduce.output.textoutputformat.separator", ";");
    for (const char* name : {"a.txt", "b.txt", "文字 c.txt", "d.gz", "_hidden", ".hidden"}) {
      if (name[0] != 'a' && random_.below(2) == 0) continue;
      const int size = random_.below(5) == 0 ? 0 : random_.below(std::min(block_size, 3000) * 5);
      const std::string text = awkward_text(random_, size);
      next.files[name] = name[0] == 'd' ? gzip(text) + gzip("second member\n") : text;
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, EveryKeyType) {
  std::vector<Case> cases;
  for (const auto& [name, job] : parity_jobs()) {
    for (const int reduces : {0, 1, 3, 7}) {
      Case& next = cases.emplace_back(begin_case({name.c_str()}, reduces));
      next.files = {{"plain", random_words(random_, 20'000, 3000)}, {"awkward", awkward_text(random_, 2000)}};
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, SpillsAndMergePasses) {
  std::vector<Case> cases;
  for (int i = 0; i < 32; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "wordcount", "postings", "long"}, 1 + i % 7));
    // Below a half, Hadoop's spills depend on the timing of its threads. At exactly 1 it can overrun its
    // buffer.
    next.set("mapreduce.map.sort.spill.percent", random_.pick(std::array{0.55, 0.8, 0.8, 0.97, 0.999}));
    next.set("mapreduce.map.combine.minspills", random_.pick(std::array{1, 3, 3, 12}));
    next.set("mapreduce.job.maps", 1);
    next.files["words"] =
        random_words(random_, 100'000 + i * i * 6000, random_.pick(std::array{5, 2000, 500'000}));
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
  EXPECT_GE(most_spills_, 30);
  EXPECT_TRUE(kinds_seen_.contains(OperationKind::merge_pass));
}

TEST_F(Parity, RecordsAsLargeAsTheBuffer) {
  std::vector<Case> cases;
  for (int i = 0; i < 40; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "lines", "postings"}, 1 + i % 3));
    next.set("mapreduce.map.sort.spill.percent", random_.pick(std::array{0.6, 0.8, 0.999}));
    for (int piece = 0; piece < 10; ++piece) {
      const int near_buffer = (1 << 20) - random_.below(80);
      const int size =
          random_.pick(std::array{random_.below(300'000), random_.below(1'300'000), near_buffer});
      next.files["long"] += std::string(size, random_.pick(std::string_view("xy"))) + "\n";
      next.files["long"] += random_words(random_, random_.below(2) * random_.below(30'000), 100);
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
  EXPECT_EQ(causes_seen_.size(), names_of<SpillCause>.size());
}

TEST_F(Parity, ReducersShortOfMemory) {
  std::vector<Case> cases;
  for (int i = 0; i < 60; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "postings", "postings", "int"}, 1 + i % 3));
    next.set("dfs.blocksize", 100 + random_.below(300));
    next.set("mapreduce.reduce.memory.totalbytes", random_.pick(std::array{400, 1500, 3000, 8000}));
    next.set("mapreduce.reduce.shuffle.merge.percent", random_.pick(std::array{0.3, 0.66}));
    next.set("mapreduce.reduce.input.buffer.percent", random_.pick(std::array{0.0, 0.0, 0.2, 1.0}));
    for (const char* name : {"a", "b", "c"})
      next.files[name] = random_words(random_, random_.below(2500), 30);
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
  expect_every_reduce_side_merge();
}

TEST_F(Parity, QuickSortsWorstCase) {
  const Outcome killer = Process({MRLAB_JAVA, "-cp", MRLAB_HADOOP_CLASSPATH, "SortKiller"}).wait();
  ASSERT_EQ(killer.status, 0) << killer.err;
  Case only = begin_case({"postings"}, 1);
  only.set("mapreduce.job.maps", 1);
  only.files["words"] = killer.out;
  expect_same_as_hadoop({only});
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, OddInputs) {
  const std::string packed = gzip(random_words(random_, 200'000, 1000));
  const std::vector<std::map<std::string, std::string>> inputs = {
      {},
      {{"_only_hidden", "a b\n"}},
      {{"empty", ""}},
      {{"mark", "\xEF\xBB\xBF"}, {"mark and line end", "\xEF\xBB\xBF\n"}},
      {{"large.gz", packed}},
      {{"empty.gz", ""}},
      {{"cut.gz", packed.substr(0, 5000)}},
      {{"plain.gz", "not packed at all\n"}},
      {{"trailing.gz", packed + "and then some text"}},
  };
  std::vector<Case> cases;
  for (const auto& files : inputs) {
    for (const int reduces : {1, 2}) cases.emplace_back(begin_case({"wordcount"}, reduces)).files = files;
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 8);
}

}  // namespace
}  // namespace mrlab::test
