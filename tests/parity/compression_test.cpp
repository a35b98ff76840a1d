#include <fmt/core.h>

#include <array>

#include "parity/harness.h"

namespace mrlab::test {
namespace {

// The three codecs in turn, the default first.
std::string codec_class(int number) {
  return fmt::format("org.apache.hadoop.io.compress.{}Codec",
                     std::array{"Default", "Gzip", "BZip2"}[number % 3]);
}

// Streams of a few bytes put every kind of line end across the end of a bzip2 block.
TEST_F(Parity, Bzip2LineEnds) {
  std::vector<Case> cases;
  for (int i = 0; i < 24; ++i) {
    Case& next = cases.emplace_back(begin_case({"lines", "lines", "postings"}, i % 3));
    const int block_size = i < 4 ? i + 1 : random_.pick(std::array{20, 45, 45, 100, 300});
    next.set("dfs.blocksize", block_size);
    next.set("io.file.buffer.size", random_.pick(std::array{4096, 5, 1}));
    while (std::ssize(next.files["a.bz2"]) < std::max(block_size * 12, 50)) {
      std::string text = i % 2 == 0 ? "" : awkward_text(random_, random_.below(8));
      for (int left = random_.below(4); left > 0; --left) text += random_.pick(std::string_view("a\r\n"));
      next.files["a.bz2"] += bzip2(text);
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, Bzip2Splits) {
  std::vector<Case> cases;
  for (int i = 0; i < 16; ++i) {
    Case& next = cases.emplace_back(begin_case({"lines"}, i % 2));
    next.set("dfs.blocksize", random_.pick(std::array{7000, 8192, 20'000, 50'000, 1 << 27}));
    next.set("mapreduce.job.maps", 1 + random_.below(5));
    if (i % 3 == 0) next.set("mapreduce.input.fileinputformat.split.minsize", random_.below(40'000));
    if (i % 4 == 0) next.set("mapreduce.input.fileinputformat.split.maxsize", 10'000 + random_.below(30'000));
    std::string words = random_words(random_, random_.below(450'000), 500'000);
    // One line that is longer than a bzip2 block.
    if (i % 5 == 0) std::replace(words.begin() + std::ssize(words) / 4, words.end(), '\n', ' ');
    next.files["a.bz2"] = bzip2(words) + bzip2(awkward_text(random_, random_.below(250'000)));
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, OddBzip2Inputs) {
  const std::string packed = bzip2(random_words(random_, 250'000, 1000));
  std::string damaged = packed;
  damaged[damaged.size() / 2] ^= 0x10;
  std::vector<Case> cases;
  // Hadoop fails only on the first two. It passes over anything that is not a bzip2 block.
  for (const std::string& bytes : {damaged, packed.substr(0, 5000), packed.substr(0, packed.size() - 7),
                                   packed + "and then some text", packed.substr(1000), bzip2(""),
                                   std::string(), std::string("BZh"), std::string("not packed at all\n")}) {
    cases.emplace_back(begin_case({"wordcount"}, 1)).files["odd.bz2"] = bytes;
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 2);
}

TEST_F(Parity, CompressedSpills) {
  std::vector<Case> cases;
  for (int i = 0; i < 4; ++i) {
    Case& next = cases.emplace_back(begin_case({"postings", "postings", "wordcount"}, 1 + 2 * i));
    next.set("mapred.compress.map.output", true);
    if (i > 0) next.set("mapred.map.output.compression.codec", codec_class(i % 2));
    next.set("mapreduce.task.io.sort.factor", 2 + i % 2);
    next.set("mapreduce.map.sort.spill.percent", 0.55);
    next.set("mapreduce.job.maps", 1);
    next.files["words"] = random_words(random_, 600'000, i % 3 == 2 ? 4 : 2000);
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
  EXPECT_TRUE(kinds_seen_.contains(OperationKind::merge_pass));
}

TEST_F(Parity, CompressedShuffle) {
  std::vector<Case> cases;
  for (int i = 0; i < 24; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "postings", "postings", "int"}, 1 + i / 3 % 3));
    next.set("mapreduce.map.output.compress", true);
    next.set("mapreduce.map.output.compress.codec", codec_class(i % 2));
    next.set("dfs.blocksize", 100 + random_.below(300));
    next.set("mapreduce.reduce.memory.totalbytes", random_.pick(std::array{400, 1500, 3000, 8000}));
    next.set("mapreduce.reduce.input.buffer.percent", random_.pick(std::array{0.0, 0.0, 0.2, 1.0}));
    next.files = {{"empty", ""}, {"words", random_words(random_, random_.below(4000), 30)}};
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
  expect_every_reduce_side_merge();
}

// Nothing here depends on which of two files is the shorter.
TEST_F(Parity, Bzip2MapOutput) {
  std::vector<Case> cases;
  for (int i = 0; i < 6; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "postings"}, 1 + i % 3));
    next.set("mapreduce.map.output.compress", true);
    next.set("mapreduce.map.output.compress.codec", codec_class(2));
    next.bzip2_sizes = {Counter::materialized_bytes, Counter::reduce_shuffle_bytes};
    next.files = {{"empty", ""}, {"words", random_words(random_, random_.below(10'000), 3000)}};
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

TEST_F(Parity, CompressedOutput) {
  std::vector<Case> cases;
  for (int i = 0; i < 18; ++i) {
    Case& next = cases.emplace_back(begin_case({"wordcount", "lines"}, i / 3 % 3));
    const bool uses_old_names = i < 9;
    if (i % 3 == 2) next.bzip2_sizes = {Counter::bytes_written};
    next.set(uses_old_names ? "mapred.output.compress" : "mapreduce.output.fileoutputformat.compress", true);
    next.set("mapreduce.output.fileoutputformat.compress.type", "BLOCK");
    if (i % 6 > 0) {
      next.set(uses_old_names ? "mapred.output.compression.codec"
                              : "mapreduce.output.fileoutputformat.compress.codec",
               codec_class(i));
    }
    next.files = {{"empty", ""},
                  {"words", random_words(random_, random_.below(i < 9 ? 3000 : 200'000), 50'000)}};
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

}  // namespace
}  // namespace mrlab::test
