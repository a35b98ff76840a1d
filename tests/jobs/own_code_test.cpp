#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "analysis/job_log.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

Scenario with_source(const std::string& code, const std::map<std::string, std::string>& files) {
  Scenario scenario = scenario_with(files);
  scenario.use_source("mine.cpp", "#include \"runtime/job.h\"\nusing namespace mrlab;\n" + code);
  return scenario;
}

TEST(OwnCode, TheExampleUsesASideFileAndACounter) {
  const FinishedRun run = simulate(load_scenario(MRLAB_SOURCE_DIR "/scenarios/code/anagrams.toml"));
  EXPECT_EQ(output_files(run).at("part-r-00000"), "aelst\tleast steal\nenost\tnotes onset stone\n");
  EXPECT_THAT(run.last().user_counters, testing::ElementsAre(UserCounter{"Anagrams", "Stop words", 1}));
  EXPECT_THAT(run.last().info.map_source, HasSubstr("output.emit(letters, word);"));
}

// Between them these have a partitioner, both orders, setup and cleanup, a combiner and a chain.
TEST(OwnCode, ABuiltInJobGivesTheSameInAWorker) {
  for (const auto& [name, stem] :
       {std::pair("secondary-sort", "secondary_sort"), {"pagerank", "pagerank"}, {"mean", "mean"}}) {
    Scenario scenario = load_scenario(name);
    scenario.configuration.set("mapreduce.task.io.sort.mb=128b");
    const FinishedRun built_in = simulate(scenario);
    scenario.use_source(
        "copy.cpp", fmt::format("{}\nvoid drive(mrlab::Driver& driver) {{ mrlab::drive_{}(driver); }}\n",
                                read_file(fmt::format(MRLAB_SOURCE_DIR "/sim/examples/{}.cpp", stem)), stem));
    const FinishedRun own = simulate(scenario, 2);
    EXPECT_EQ(output_files(own), output_files(built_in)) << name;
    ASSERT_EQ(own.jobs.size(), built_in.jobs.size());
    for (std::size_t job = 0; job < own.jobs.size(); ++job) {
      EXPECT_EQ(own.jobs[job].counters, built_in.jobs[job].counters) << name;
      EXPECT_EQ(own.jobs[job].work.pairs, built_in.jobs[job].work.pairs) << name;
    }
  }
}

TEST(OwnCode, AFaultFailsTheJobAndNotMrlab) {
  const std::string code = R"(
    struct Faulty : Mapper<Text, Int> {
      void map(Long, Text line, Output& output) {
        if (line == "throw") throw std::runtime_error("bad line");
        if (line == "abort") std::abort();
        for (volatile bool spins = line == "spin"; spins;) {}
        while (line == "flood") output.emit(line, 1);
      }
    };
    struct Drop : Reducer<Text, Int> { void reduce(Text, Values<Int>, Output&) {} };
    void drive(Driver& driver) { driver.run(make_job<Faulty, Drop>()); })";
  for (const auto& [line, cause] : {std::pair("throw", "bad line"),
                                    {"abort", "Aborted"},
                                    {"spin", "mrlab.task.hang.seconds"},
                                    {"flood", "mrlab.task.output.limit"}}) {
    Scenario scenario = with_source(code, {{"in", line}});
    scenario.configuration.set("mrlab.task.hang.seconds=2");
    scenario.configuration.set("mrlab.task.output.limit=4m");
    const FinishedRun run = simulate(scenario);
    EXPECT_EQ(run.last().info.status, Status::failed) << line;
    EXPECT_THAT(job_log(run.jobs), HasSubstr(cause));
  }
}

TEST(OwnCode, ACompileErrorNamesItsLine) {
  EXPECT_THAT(error_of([] { simulate(with_source("void drive(Driver&) { nonsense(); }", {{"in", "a"}})); }),
              testing::AllOf(HasSubstr("mine.cpp:3:"), HasSubstr("nonsense")));
}

}  // namespace
}  // namespace mrlab::test
