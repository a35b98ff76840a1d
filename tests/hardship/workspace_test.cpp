#include <fmt/core.h>

#include <list>

#include "hardship/writers.h"

namespace mrlab::test {
namespace {

TEST_F(Keepsakes, TenCommandsAtOnceBesideAnOpenWindow) {
  const std::string counts_agree = " | cmp - counts/part-r-00000";
  const std::vector<std::string> lines = {
      "mrlab run wordcount --input large.txt" + counts_agree,
      "mrlab run sort --input other.txt; mrlab runs export sort a$round --input; mrlab runs rm sort",
      "mrlab run grep --input other.txt; mrlab runs note grep text; mrlab check grep; mrlab runs rm grep",
      "hdfs dfs -put other.txt c; hdfs dfs -cat c | cmp - other.txt; hdfs dfs -rm c",
      "hdfs dfs -put other.txt d; hdfs dfs -mv d e; hdfs dfs -cat e | cmp - other.txt; hdfs dfs -rm e",
      "hdfs dfs -appendToFile sample.txt log",
      "hdfs dfs -appendToFile sample.txt log",
      "hadoop jar WordCount.java large.txt f; hdfs dfs -cat 'f/part*'" + counts_agree + "; hdfs dfs -rm -r f",
      "mrlab runs list --search x 2>&1 | (! grep mrlab:); mrlab compare 1 1",
      "mrlab lesson start counters w$round; mrlab lesson check w$round; mrlab shell -c 'hdfs dfs -ls'"};
  std::string script =
      "mrlab view 1 --show files --state-file state.json & window=$!\n"
      "trap 'kill $window' EXIT; until [ -e state.json ]; do sleep 0.1; kill -0 $window; done; all=\n";
  for (const std::string& line : lines)
    script += fmt::format("(for round in 1 2 3; do {}; done) & all+=\" $!\"\n", line);
  folder_.write("all.sh", script + "for one in $all; do wait $one; done; kill -0 $window");
  EXPECT_TRUE(succeeds("hdfs dfs -touchz log; xvfb-run -a bash -e -o pipefail all.sh >&2"));
  EXPECT_TRUE(succeeds("hdfs dfs -cat log | cmp - <(for copy in {1..6}; do cat sample.txt; done)"));
  expect_nothing_lost();
}

TEST_F(Keepsakes, DeletingGivesTheSpaceBack) {
  const auto kilobytes = [&] { return std::stoi(folder_.typed("du -sk home").out); };
  const int before = kilobytes();
  for (int file = 0; file < 3000; ++file)
    folder_.write(fmt::format("many/{}", file), fmt::format("{:2000}", file));
  for (const char* made_and_deleted :
       {"mrlab run wordcount --input other.txt --input many; mrlab runs rm last",
        "hdfs dfs -put other.txt many .; hdfs dfs -rm -r other.txt many",
        "hdfs dfs -put other.txt; mapred streaming -input other.txt -output out -mapper cat; hdfs dfs -rm -r "
        "other.txt out; mrlab runs rm last"}) {
    ASSERT_TRUE(succeeds(made_and_deleted));
    EXPECT_LT(kilobytes(), before + 100) << made_and_deleted;
  }
  expect_nothing_lost();
}

TEST_F(Keepsakes, AReadOnlyWorkspaceCanBeRead) {
  folder_.write(
      "read.sh",
      fmt::format("{}; mrlab trace 1 w1 || true; mrlab compare 1 1; hdfs fsck /; hdfs dfs -du /", survey));
  EXPECT_TRUE(succeeds("bwrap --dev-bind / / --ro-bind $PWD/home $PWD/home bash -e -o pipefail read.sh"));
}

TEST_F(Keepsakes, AnAssignmentSavedOnWindowsWithChineseNamesIsGraded) {
  folder_.write("成绩 册.csv", "\xEF\xBB\xBFName;Grade\r\n\r\n王 小明;\r\n");
  EXPECT_TRUE(succeeds("cp -r " MRLAB_SOURCE_DIR R"(/lessons/write-wordcount '第一 课'
      find '第一 课' -type f -regex '.*\.\(toml\|md\|py\)' -exec sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' {} +
      mrlab lesson start '第一 课' '作业 一' --language python --student '王 小明'
      cp '第一 课'/solution/python/* '作业 一'; mrlab lesson submit '作业 一'
      mkdir '提交 物'; mv '作业 一'/*.zip '提交 物'; mrlab grade '第一 课' '提交 物' --gradebook '成绩 册.csv')"));
  EXPECT_EQ(read_file(folder_.path() / "提交 物-grades/gradebook.csv"),
            "\xEF\xBB\xBFName;Grade\r\n王 小明;10\r\n");
}

// A sanitizer reserves far more address space than any cap, so there the cap is on what is resident.
std::string capped(const std::string& line) {
#ifdef MRLAB_SANITIZED
  return "ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=1000 "
         "TSAN_OPTIONS=$TSAN_OPTIONS:hard_rss_limit_mb=2000 " +
         line;
#else
  return "ulimit -v 1000000; " + line;
#endif
}

TEST_F(Keepsakes, WhatIsPastALimitIsRefusedInLittleMemory) {
  const std::string deep_json = R"({"a":)" + std::string(1'000'000, '[');
  folder_.write("deep.json", deep_json);
  folder_.write("deep.jhist", "Avro-Json\n" + deep_json);
  folder_.write("deep.toml", "a = " + std::string(1'000'000, '['));
  std::string dotted = "a";
  std::string elements = "<configuration>";
  for (int level = 0; level < 200'000; ++level) dotted += ".a", elements += "<configuration>";
  folder_.write("dotted.toml", "[settings]\n" + dotted + " = 1");
  folder_.write("table.toml", "[" + dotted + "]");
  folder_.write("conf/core-site.xml", elements);
  ASSERT_TRUE(
      succeeds(R"py(truncate -s 101G huge.txt; truncate -s 2G line.txt; cp --sparse=always line.txt huge.toml
      mkdir -p deep/$(printf 'a/%.0s' {1..40})
      python3 -c 'import zipfile
with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z, z.open("lesson.toml", "w") as f:
    for _ in range(300): f.write(bytes(1 << 20))')py"));
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"mrlab run wordcount --input huge.txt", "over 100 GB"},
      {"hdfs dfs -put huge.txt", "over 100 GB"},
      {"mrlab run wordcount --input line.txt", "128 MB"},
      {"mrlab run wordcount --nodes 10001", "10,?000"},
      {"mrlab run wordcount -Dmapreduce.job.reduces=10001", "10,?000"},
      {"mrlab run wordcount --input other.txt -Ddfs.blocksize=20", "100,000"},
      {"mrlab run wordcount --input other.txt -Ddfs.blocksize=100 -Dmapreduce.job.reduces=1000", "4,000,000"},
      {"mrlab run wordcount --stands-for 101TB", "100 TB"},
      {"mrlab run wordcount --input deep -Dmapreduce.input.fileinputformat.input.dir.recursive=true",
       "32 deep"},
      {"hdfs dfs -mkdir -p $(printf 'a/%.0s' {1..1001})", "1000 levels"},
      {"hdfs dfs -ls \"$(printf '{a,b}%.0s' {1..20000})\"", "too many alternatives"},
      {"mrlab run huge.toml", "16 MB"},
      {"mrlab run deep.toml", "nest"},
      {"mrlab run dotted.toml", "nest"},
      {"mrlab run table.toml", "nest"},
      {"mrlab run wordcount --cluster conf", "core-site.xml"},
      {"mrlab runs import deep.json", "cannot import"},
      {"mrlab runs import deep.jhist", "cannot import"},
      {"mrlab runs import huge.txt", "64 MB"},
      {"mrlab lesson start bomb.zip work", "MB"},
      {"mv huge.txt huge.zip; mrlab grade counters huge.zip || { mv huge.zip huge.txt; false; }", "2 GB"},
      {"mrlab grade counters submissions --gradebook huge.txt", "MB"},
      {"mrlab sweep wordcount --vary seed=$(seq -s, 1 100) --vary nodes=$(seq -s, 1 100)", "limit"}};
  for (const auto& [line, cause] : refusals) {
    const Outcome outcome = folder_.typed(capped(line));
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err.substr(0, 2000), testing::ContainsRegex(cause)) << line;
  }
  expect_nothing_lost();
}

}  // namespace
}  // namespace mrlab::test
