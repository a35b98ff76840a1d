// Runs whole Java programs, from the same jar, on real Hadoop and on mrlab.
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "java/installation.h"
#include "parity/harness.h"
#include "recording/validate.h"

namespace mrlab::test {
namespace {

constexpr const char* many_spills = " -Dmapreduce.task.io.sort.mb=1 -Dmapreduce.task.io.sort.factor=3";
constexpr const char* small_blocks =
    " -Ddfs.blocksize=9000 -Dmapreduce.input.fileinputformat.split.maxsize=9000";
constexpr const char* three_reducers = " -Dmapreduce.job.reduces=3";

struct Program {
  std::string arguments;
  std::size_t input_bytes = 30'000;
  std::set<std::string> counters_left_out = {};
  std::map<std::string, std::string> files = {};  // in place of random words
};

class JavaParity : public Parity {
 protected:
  void expect_same(const Path& jar, const std::string& main_class, std::vector<Program> programs) {
    scratch_.write("stop.txt", "w0 w1\n");
    std::filesystem::copy_file(MRLAB_LIBRARY_JAR, scratch_.path() / "library.zip",
                               std::filesystem::copy_options::skip_existing);
    std::vector<std::string> command = {
        "env",
        "-C",
        scratch_.path(),
        MRLAB_JAVA,
        "-XX:+UseSerialGC",
        "-Xmx1g",
        "-Djava.security.manager=allow",
        "-cp",
        fmt::format("{}:{}:{}/tests/hadoop/resources:{}/*", MRLAB_HADOOP_CLASSPATH, jar.string(),
                    MRLAB_SOURCE_DIR, java::hadoop_jars().front().parent_path().string()),
        "ProgramOracle"};
    std::vector<Path> folders;
    for (Program& program : programs) {
      if (program.files.empty()) {
        program.files = {{"a.txt", random_words(random_, program.input_bytes, 3000)},
                         {"b.txt", random_words(random_, program.input_bytes / 3, 500)}};
      }
      const Path& folder = folders.emplace_back(scratch_.path() / std::to_string(++programs_run_));
      scratch_.write(folder / "command",
                     fmt::format("{}\n{}\n", main_class, fmt::join(words_of(program), "\n")));
      for (const auto& [name, bytes] : program.files) scratch_.write(folder / "input" / name, bytes);
      command.push_back(folder);
    }
    const Outcome oracle = Process(command, {{"LC_ALL", "C.UTF-8"}}).wait();
    ASSERT_EQ(oracle.status, 0) << oracle.err;
    for (std::size_t i = 0; i < programs.size(); ++i) {
      SCOPED_TRACE(programs[i].arguments);
      compare(jar, main_class, programs[i], folders[i]);
    }
    hadoop_printed_ = oracle.out;
  }

  FinishedRun last_run_;
  std::string hadoop_printed_;

 private:
  static std::vector<std::string> words_of(const Program& program) {
    return absl::StrSplit(program.arguments, ' ');
  }

  void compare(const Path& jar, const std::string& main_class, const Program& program, const Path& folder) {
    // With one node, no input format can tell the two clusters apart.
    Scenario scenario = parse_scenario("[cluster]\nnodes = 1", "parity");
    if (program.arguments.find(small_blocks) != std::string::npos)
      scenario.configuration.set("dfs.blocksize=9000");
    scenario.inputs = {Input::local(folder / "input")};
    if (program.arguments.starts_with("Cached"))
      scenario.side_files = {Input::local(scratch_.path() / "stop.txt"),
                             {"library.zip", content_of_file(MRLAB_LIBRARY_JAR)}};
    scenario.use_java({scenario.add_java_program(jar), main_class, words_of(program)});
    last_run_ = simulate(scenario, 2);
    ASSERT_EQ(last_run_.exit_status, 0)
        << last_run_.printed
        << (last_run_.last().work.failures.empty() ? "" : last_run_.last().work.failures.back().log);

    for (std::size_t number = 0; const Recording& job : last_run_.jobs) {
      validate(job);
      note_coverage(job.work);
      std::map<std::string, std::int64_t> ours = data_counters(job);
      std::erase_if(ours, [](const auto& entry) {
        return !from_name<Counter>(entry.first) && !entry.first.starts_with("own");
      });
      std::map<std::string, std::int64_t> hadoops =
          hadoop_counters(folder / fmt::format("counters-{}", number++));
      for (const std::string& name : program.counters_left_out)
        EXPECT_EQ(ours.erase(name), hadoops.erase(name));
      EXPECT_EQ(ours, hadoops) << "job " << number;
    }
    EXPECT_FALSE(std::filesystem::exists(folder / fmt::format("counters-{}", last_run_.jobs.size())));
    if (std::filesystem::exists(folder / "output"))
      expect_same_files(output_files(last_run_), folder / "output");
  }

  int programs_run_ = 0;
};

TEST_F(JavaParity, SortingSpillingAndMerging) {
  const std::string spilling = std::string(many_spills) + three_reducers;
  // The reducer's memory holds only some of its segments.
  const std::string merging =
      std::string(small_blocks) +
      " -Dmapreduce.task.io.sort.factor=2 -Dmapreduce.reduce.memory.totalbytes=150000";
  expect_same(MRLAB_PROGRAMS_JAR, "Program",
              {{"Count" + spilling, 900'000},
               {"ByValue" + spilling, 600'000},
               {"SecondarySort" + spilling, 700'000},
               {"SecondarySort" + merging, 200'000},
               {"OldIndex" + merging, 150'000},
               {"OldIndex" + spilling, 600'000},
               {"NeverEqual -Dtie=1" + spilling, 300'000},
               {"NeverEqual -Dtie=-1" + spilling, 300'000},
               {std::string("NeverEqual -Dtie=0") + small_blocks},
               {"Means -Dmapreduce.map.output.compress=true" + spilling, 600'000}});
  expect_every_reduce_side_merge();
  EXPECT_GE(most_spills_, 4);
}

TEST_F(JavaParity, FormatsAndSideData) {
  expect_same(MRLAB_PROGRAMS_JAR, "Program",
              {{std::string("Join") + three_reducers},
               {std::string("OldRouting") + three_reducers},
               {std::string("Routing") + three_reducers},
               {"Cached -files stop.txt -libjars library.zip"},
               {"OwnFormats"},
               {std::string("MapOnly") + small_blocks},
               {"Combined"},
               {"Chained"},
               {"TopWords"},
               {std::string("Count") + small_blocks,
                0,
                {},
                {{"awkward", awkward_text(random_, 40'000)},
                 {"empty", ""},
                 {"z.gz", gzip("packed words\n")},
                 {"z.bz2", bzip2("packed too\n")}}}});
}

TEST_F(JavaParity, ChainsOfJobs) {
  expect_same(MRLAB_PROGRAMS_JAR, "Program",
              {{"Ranking"}, {"Controlled"}, {std::string("Halving") + three_reducers}});
  EXPECT_GE(last_run_.jobs.size(), 3);
}

TEST_F(JavaParity, HadoopsExamples) {
  const Path jar = java::examples_jar().value();
  const std::string driver = "org.apache.hadoop.examples.ExampleDriver";
  // The names of their temporary folders are random, and of random length.
  const std::set<std::string> random_names = {"SPLIT_RAW_BYTES"};
  expect_same(jar, driver,
              {{"wordcount input output"},
               {"grep input output w1[0-9]", 30'000, random_names},
               {"wordmean input output"},
               {"secondarysort input output", 0, {}, {{"pairs", "3 9\n-1 4\n3 -2\n7 7\n-1 0\n3 5\n"}}},
               {"pi 3 1000", 10, random_names}});
  const std::size_t estimate = hadoop_printed_.find("Estimated value of Pi");
  EXPECT_TRUE(last_run_.printed.ends_with(hadoop_printed_.substr(estimate))) << last_run_.printed;
}

TEST_F(JavaParity, TeraSort) {
  const Path jar = java::examples_jar().value();
  const std::string driver = "org.apache.hadoop.examples.ExampleDriver";
  expect_same(jar, driver, {{"teragen 20000 output", 10}});
  expect_same(jar, driver,
              {{std::string("terasort") + three_reducers + " input output", 0, {}, output_files(last_run_)}});
  expect_same(jar, driver, {{"teravalidate input output", 0, {}, output_files(last_run_)}});
  EXPECT_TRUE(output_files(last_run_).at("part-r-00000").starts_with("checksum\t"));
}

}  // namespace
}  // namespace mrlab::test
