// Runs seeded random jobs on real Hadoop and on mrlab, and compares part files and counters.
// MRLAB_PARITY_SEED chooses other cases.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include "mapreduce/codec.h"
#include "parity/jobs.h"
#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

struct Case {
  std::string job = "wordcount";
  Api api{};
  bool combiner = false;
  std::vector<std::string> settings;
  std::map<std::string, std::string> files;
  // Without its native library, Hadoop writes bzip2 with an encoder of its own, which makes other choices
  // than libbz2. These counters measure such data, so they can only be close.
  std::vector<Counter> bzip2_sizes;
  std::optional<StreamingSpec> streaming;

  void set(std::string_view key, const auto& value) { settings.push_back(fmt::format("{}={}", key, value)); }
  std::string describe() const {
    std::string text = fmt::format("oracle.job={}\noracle.api={}\noracle.combiner={}\n",
                                   streaming ? "streaming" : job, name_of(api), combiner);
    if (streaming) {
      text += fmt::format(
          "{0}mapper={1}\n{0}combiner={2}\n{0}reducer={3}\n{0}partitioner={4}\n{0}"
          "cmdenv={5}\n",
          "oracle.streaming.", streaming->mapper, streaming->combiner, streaming->reducer,
          streaming->partitioner, fmt::join(streaming->environment, ""));
    }
    for (const std::string& setting : settings) text += setting + "\n";
    return text;
  }
};

// Every counter that depends on the data alone, and that the local runner keeps apart for each job.
bool is_data_counter(Counter counter) {
  const CounterGroup group = info_of(counter).group;
  return group != CounterGroup::file_system && group != CounterGroup::job &&
         counter != Counter::cpu_milliseconds;
}

std::map<std::string, std::int64_t> hadoop_counters(const Path& file) {
  std::map<std::string, std::int64_t> counters;
  std::istringstream lines(read_file(file));
  std::string name;
  for (std::int64_t value = 0; lines >> name >> value;) {
    const std::optional<Counter> known = from_name<Counter>(name);
    if (known ? is_data_counter(*known) : name.starts_with("own")) counters[name] = value;
  }
  return counters;
}

// The three codecs in turn, the default first.
std::string codec_class(int number) {
  return fmt::format("org.apache.hadoop.io.compress.{}Codec",
                     std::array{"Default", "Gzip", "BZip2"}[number % 3]);
}

// A part file as it is, or unpacked if it is bzip2.
std::string comparable(const std::string& name, std::string bytes) {
  if (codec_of(name) != Codec::bzip2) return bytes;
  const ContentPtr content = content_of_bytes(std::move(bytes));
  Decompressor decompressor(*content, Codec::bzip2, name);
  std::string text;
  std::array<char, 5000> piece{};
  while (const std::size_t count = decompressor.read(piece)) text.append(piece.data(), count);
  return text;
}

// Empty when there is none.
std::string first_difference(std::string_view ours, std::string_view hadoops) {
  if (ours == hadoops) return "";
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(ours, hadoops).in1 - ours.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 60);
  return fmt::format("at byte {}: mrlab has {} and Hadoop {}", at, ours.substr(from, 160),
                     hadoops.substr(from, 160));
}

class Parity : public testing::Test {
 protected:
  static std::uint64_t seed() {
    const char* chosen = std::getenv("MRLAB_PARITY_SEED");
    return chosen != nullptr ? std::stoull(chosen) : 1;
  }

  Case begin_case(const std::vector<const char*>& jobs, int reduces) {
    Case next;
    next.job = random_.pick(jobs);
    next.api = random_.below(2) == 0 ? Api::mapred : Api::mapreduce;
    next.combiner = random_.below(2) == 0;
    next.set("mapreduce.job.reduces", reduces);
    next.set("mapreduce.task.io.sort.mb", 1);
    next.set("mapreduce.task.io.sort.factor", random_.pick(std::array{2, 3, 4, 10}));
    return next;
  }

  void expect_same_as_hadoop(const std::vector<Case>& cases) {
    std::vector<std::string> command = {MRLAB_JAVA, "-XX:+UseSerialGC",     "-Xmx1g", "-Dfile.encoding=UTF-8",
                                        "-cp",      MRLAB_HADOOP_CLASSPATH, "Oracle"};
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Path folder = std::to_string(i);
      command.push_back(scratch_.write(folder / "settings", cases[i].describe()).parent_path());
      make_folders(scratch_.path() / folder / "input");
      for (const auto& [name, bytes] : cases[i].files) scratch_.write(folder / "input" / name, bytes);
    }
    const Outcome oracle = Process(command, {{"LC_ALL", "C.UTF-8"}}).wait();
    ASSERT_EQ(oracle.status, 0) << oracle.err;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      SCOPED_TRACE(fmt::format("case {}:\n{}", i, cases[i].describe()));
      compare(cases[i], scratch_.path() / std::to_string(i));
    }
  }

  void compare(const Case& given, const Path& folder) {
    Scenario scenario = scenario_with({}, given.settings);
    scenario.inputs = {Input::local(folder / "input")};
    scenario.api = given.api;
    scenario.use_combiner = given.combiner;
    if (given.streaming) scenario.use_streaming(*given.streaming);
    const std::optional<Job> job =
        given.streaming ? std::nullopt : std::optional(parity_jobs().at(given.job));
    std::map<std::string, std::int64_t> expected_counters = hadoop_counters(folder / "counters");
    if (expected_counters.empty()) {
      ++failed_on_both_;
      Status status = Status::failed;
      error_of([&] { status = simulate(scenario, 2, job).last().info.status; });
      EXPECT_EQ(status, Status::failed) << "the job failed on Hadoop";
      return;
    }

    const FinishedRun run = simulate(scenario, 2, job);
    std::map<std::string, std::int64_t> counters;
    for (const auto& [counter, value] : run.last().counters) {
      if (is_data_counter(counter)) counters[std::string(name_of(counter))] = value;
    }
    for (const UserCounter& own : run.last().user_counters) counters[own.name] = own.value;
    for (const Counter size : given.bzip2_sizes) {
      const std::string name(name_of(size));
      EXPECT_LE(std::abs(counters.at(name) - expected_counters.at(name)), expected_counters.at(name) / 50)
          << name;
      counters.erase(name);
      expected_counters.erase(name);
    }
    EXPECT_EQ(counters, expected_counters);
    std::map<std::string, std::string> files = output_files(run);
    for (const auto& entry : std::filesystem::directory_iterator(folder / "hadoop")) {
      const auto file = files.extract(entry.path().filename());
      EXPECT_EQ(file ? first_difference(comparable(file.key(), file.mapped()),
                                        comparable(file.key(), read_file(entry.path())))
                     : "missing",
                "")
          << entry.path();
    }
    EXPECT_TRUE(files.empty()) << "Hadoop did not write " << files.begin()->first;
    note_coverage(run.last().work);
  }

  void note_coverage(const JobWork& work) {
    for (const Operation& operation : work.operations) {
      kinds_seen_.insert(operation.kind);
      if (operation.cause) causes_seen_.insert(*operation.cause);
      if (operation.cause) most_spills_ = std::max(most_spills_, operation.number + 1);
    }
  }

  Random random_{seed(), testing::UnitTest::GetInstance()->current_test_info()->name()};
  Scratch scratch_;
  std::set<OperationKind> kinds_seen_;
  std::set<SpillCause> causes_seen_;
  int most_spills_ = 0;
  int failed_on_both_ = 0;
};

// Lines of fields that are words or numbers of several spellings. In a ragged table some are empty or
// missing.
std::string random_table(Random& random, std::string_view separator, bool is_ragged) {
  constexpr std::array fields = {"a",   "b",  "ab",  "B",   "é",    "1", "2",    "10",
                                 "010", "-3", "-20", "1.5", "1.50", "0", "-0.5", "7x"};
  std::string text;
  for (int line = 20 + random.below(60); line > 0; --line) {
    for (int field = is_ragged ? random.below(5) : 3 + random.below(2); field >= 0; --field)
      text.append(is_ragged && random.below(6) == 0 ? "" : random.pick(fields))
          .append(field > 0 ? separator : "\n");
  }
  return text;
}

TEST_F(Parity, StreamingScripts) {
  const auto script = [&](const char* name, const char* text) {
    return "/bin/sh " + scratch_.write(name, text).string();
  };
  const std::string words = script("words.sh", R"(awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }')");
  const std::string sum = script(
      "sum.sh",
      R"(awk -F '\t' 'NR > 1 && $1 "" != k { print k "\t" n; n = 0 } { k = $1 ""; n += $2 } END { if (NR) print k "\t" n }')");
  const std::string facts = script("facts.sh", R"(n=$(wc -l); echo "reporter:counter:g,ownLines,$n" >&2
printf '%s\r\n\n%s\tb\tc\rlast' "$MINE $mapreduce_task_partition $mapreduce_task_ismap" "${mapreduce_map_input_file##*/}")");
  const std::string totals =
      script("totals.sh", R"(awk '{ print "LongValueSum:s" $1 "\t" NF; print "LongValueMax:m\t" length($0)
print "LongValueMin:n\t" NF; print "DoubleValueSum:d\t0.25"; print "UniqValueCount:u\t" $1
print "StringValueMax:x\t" $1; print "StringValueMin:y\t" $1; print "ValueHistogram:h\t" $1 }')");
  const std::vector<StreamingSpec> jobs = {{words, "", sum, "", {}},
                                           {words, sum, sum, "", {}},
                                           {words, "", "NONE", "", {}},
                                           {words, "", "", "", {}},
                                           {"/bin/cat", "", "/usr/bin/wc", "", {}},
                                           {facts, "", facts, "", {"MINE=yes"}},
                                           {totals, "", "aggregate", "", {}},
                                           {"/usr/bin/head -n 2", "", "/usr/bin/uniq -c", "", {}},
                                           {"/bin/false", "", "", "", {}},
                                           {words, "", "/bin/false", "", {}}};
  std::vector<Case> cases;
  for (int index = 0; index < 30; ++index) {
    Case& next = cases.emplace_back(begin_case({"wordcount"}, 1 + random_.below(3)));
    next.streaming = jobs[index % jobs.size()];
    // Scripts inherit the locale, which differs between this process and Hadoop's.
    if (next.streaming->environment.empty()) next.streaming->environment = {"LC_ALL=C"};
    next.combiner = true;
    next.set("dfs.blocksize", 1024);
    next.files["a"] = random_words(random_, 1500, 30);
    if (next.streaming->mapper == "/bin/cat") next.files["b"] = awkward_text(random_, 600);
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 6);
}

TEST_F(Parity, StreamingKeyFields) {
  constexpr std::array orders = {"-k1,1", "-k2,2n",    "-k2,2nr -k1,1", "-k1,1r -k3",     "-n",
                                 "-r",    "-k1.2,2.1", "-k2n -k1,1nr",  "-nr -k1,1 -k2,2"};
  constexpr std::array partitions = {"-k1,1", "-k1,2", "-k2", "-k2,2 -k1,1", "-k1.2,1.2", "-k3,3"};
  std::vector<Case> cases;
  for (int index = 0; index < 54; ++index) {
    // Hadoop's comparator is no order for keys that lack a field or have the field -0, which the separators
    // "::" and "." bring about. Those are only partitioned.
    const bool is_ragged = index >= 36;
    Case& next = cases.emplace_back(begin_case({"wordcount"}, 1 + random_.below(4)));
    const std::string separator =
        is_ragged ? random_.pick(std::array{".", "::"}) : random_.pick(std::array{",", ";"});
    next.streaming = {"/bin/cat",
                      index % 5 == 0 ? "/bin/cat" : "",
                      index % 2 == 0 ? "/bin/cat" : "",
                      "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
                      {}};
    next.combiner = true;
    next.set("stream.map.output.field.separator", separator);
    next.set("stream.num.map.output.key.fields", is_ragged ? 1 + random_.below(4) : 3 + random_.below(2));
    next.set(index % 2 == 0 ? "map.output.key.field.separator" : "mapreduce.map.output.key.field.separator",
             separator);
    next.set("mapreduce.job.output.key.comparator.class",
             "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator");
    next.set("mapreduce.partition.keycomparator.options", is_ragged ? "" : orders[index % orders.size()]);
    next.set("mapreduce.partition.keypartitioner.options", random_.pick(partitions));
    // It also cuts a combiner's keys, which would then lack fields.
    if (index % 4 == 0 && (is_ragged || next.streaming->combiner.empty()))
      next.set("stream.reduce.output.field.separator", separator);
    next.files = {{"a", random_table(random_, separator, is_ragged)},
                  {"b", random_table(random_, separator, is_ragged)}};
    // Nor is it one for equal decimals that more text follows.
    if (const std::string_view order = orders[index % orders.size()];
        !is_ragged && (order == "-n" || order.starts_with("-k2n"))) {
      for (auto& [name, text] : next.files) std::erase(text, '.');
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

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
  for (const OperationKind kind : {OperationKind::memory_merge, OperationKind::disk_merge,
                                   OperationKind::memory_flush, OperationKind::merge_pass}) {
    EXPECT_TRUE(kinds_seen_.contains(kind)) << name_of(kind);
  }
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
  for (const OperationKind kind : {OperationKind::memory_merge, OperationKind::disk_merge,
                                   OperationKind::memory_flush, OperationKind::merge_pass}) {
    EXPECT_TRUE(kinds_seen_.contains(kind)) << name_of(kind);
  }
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
