// Java programs in scenarios: what their tasks see, how they fail, and what is recorded of them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "analysis/key_path.h"
#include "analysis/narration.h"
#include "recording/validate.h"
#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Scenario program(const std::string& name, const std::vector<std::string>& definitions = {},
                 const std::map<std::string, std::string>& files = {{"a.txt", "one two\n"},
                                                                    {"b.txt", "two three two\n"}}) {
  Scenario scenario = scenario_with(files);
  scenario.side_files = {Input::text("local.txt", "x\n")};
  scenario.use_java({scenario.add_java_program(MRLAB_PROGRAMS_JAR), "Program", {name}});
  for (const std::string& definition : definitions) scenario.configuration.set(definition);
  return scenario;
}

FinishedRun checked(const Scenario& scenario, int threads = 1) {
  FinishedRun run = simulate(scenario, threads);
  for (const Recording& job : run.jobs) {
    validate(job);
    const Replay replay(job);
    for (StepId step = 0; step <= replay.last_step(); ++step) EXPECT_FALSE(narrate(replay, step).empty());
  }
  return run;
}

// The cause of the job's failure, after this many attempts.
std::string cause_of(const std::string& fault, std::size_t attempts,
                     std::vector<std::string> definitions = {}) {
  definitions.insert(definitions.end(),
                     {"fault=" + fault, "mapreduce.map.maxattempts=2", "mapreduce.reduce.maxattempts=2"});
  const FinishedRun run = checked(program("Faulty", definitions));
  EXPECT_EQ(run.last().info.status, Status::failed);
  EXPECT_EQ(run.last().work.failures.size(), attempts);
  EXPECT_EQ(run.exit_status, 1);
  EXPECT_THAT(run.printed, HasSubstr("main() goes on"));
  return run.last().work.failures.empty() ? "" : run.last().work.failures.back().cause;
}

TEST(JavaTasks, ShareNothingWithTheDriverOrEachOther) {
  const FinishedRun run = checked(program("Faulty", {"fault=close"}));
  EXPECT_EQ(output_files(run).at("part-r-00000"),
            "one two\tnull 0 null false\ntwo three two\tnull 0 null false\n");
  EXPECT_EQ(run.last().work.tasks[0].log, "out of two three two\nerr of two three two\n");
  EXPECT_EQ(run.last().work.tasks[1].log, "out of one two\nerr of one two\n");
}

TEST(JavaTasks, AreTriedAgainAndKeepEachAttemptsLog) {
  const FinishedRun run = checked(program("Faulty", {"fault=once"}));
  EXPECT_EQ(counter(run.last(), Counter::failed_maps), 2);
  EXPECT_EQ(counter(run.last(), Counter::reduce_output_records), 2);
  EXPECT_THAT(run.last().work.failures.at(0).log,
              AllOf(HasSubstr("out of two three two"), HasSubstr("  at Faulty$Mapping.map(Faulty.java:"),
                    Not(HasSubstr("mrlab"))));
}

TEST(JavaTasks, LeaveNoOutputWhenAFaultFailsTheJob) {
  Scenario scenario = program("Faulty", {"fault=close"});
  scenario.faults = {{.kind = FaultKind::fail, .count = 4, .task = "map 1"}};
  const FinishedRun run = checked(scenario);
  EXPECT_EQ(run.last().info.status, Status::failed);
  EXPECT_EQ(run.exit_status, 1);
  EXPECT_THAT(output_files(run), testing::IsEmpty());
}

TEST(JavaTasks, FailWithHadoopsExceptionsAndTheLearnersLine) {
  EXPECT_THAT(cause_of("type", 2),
              AllOf(HasSubstr("java.io.IOException: Type mismatch in value from map: expected "
                              "org.apache.hadoop.io.Text, received org.apache.hadoop.io.LongWritable"),
                    HasSubstr("(Faulty.java:")));
  EXPECT_THAT(cause_of("combiner", 2), HasSubstr("wrong value class: class org.apache.hadoop.io.NullWritable "
                                                 "is not class org.apache.hadoop.io.Text"));
  EXPECT_THAT(cause_of("partition", 2, {"mapreduce.job.reduces=2"}),
              HasSubstr("Illegal partition for two three two (2)"));
  EXPECT_THAT(cause_of("key", 2), HasSubstr("Initialization of all the collectors failed"));
  EXPECT_THAT(cause_of("reduce", 2), AllOf(HasSubstr("NumberFormatException: For input string: \"one two\""),
                                           HasSubstr("Reducing.reduce")));
}

TEST(JavaTasks, ThatExitLoopOrFillTheHeapAreNamed) {
  EXPECT_THAT(cause_of("exit", 2), HasSubstr("status 3, by System.exit() at Faulty$Mapping.map"));
  EXPECT_THAT(cause_of("heap", 2, {"mapreduce.map.java.opts=-Xmx64m"}),
              HasSubstr("OutOfMemoryError: Java heap space at Faulty$Mapping.map"));
  EXPECT_THAT(cause_of("loop", 1, {"mrlab.task.hang.seconds=3"}),
              HasSubstr("endless loop at Faulty$Mapping.map"));
  EXPECT_THAT(cause_of("flood", 1, {"mrlab.task.output.limit=1m"}), HasSubstr("mrlab.task.output.limit"));
}

TEST(JavaTasks, ThatReportProgressAreWaitedFor) {
  EXPECT_EQ(checked(program("Faulty", {"fault=slow", "mrlab.task.hang.seconds=2"}, {{"a.txt", "one\n"}}))
                .last()
                .info.status,
            Status::succeeded);
}

TEST(JavaRuns, AreTheSameAtAnyThreadCount) {
  Random random(1, "threads");
  // Its keys have no hashCode(), and so go to any reducer.
  const Scenario unhashed = program("Faulty", {"fault=hash", "mapreduce.job.reduces=4", "dfs.blocksize=200"},
                                    {{"a.txt", random_words(random, 2000, 50)}});
  const Scenario large = program("SecondarySort", {"mapreduce.job.reduces=2", "dfs.blocksize=2m"},
                                 {{"a.txt", random_words(random, 4'300'000, 5000)}});
  for (const Scenario& scenario : {unhashed, large}) {
    const FinishedRun one = simulate(scenario, 1);
    const FinishedRun many = simulate(scenario, 3);
    EXPECT_TRUE(output_files(one) == output_files(many));
    EXPECT_TRUE(one.last().work == many.last().work && one.last().timeline == many.last().timeline);
    EXPECT_FALSE(output_files(one).at("part-r-00001").empty());
    EXPECT_TRUE(std::ranges::any_of(one.last().work.pairs, [](const Pair& pair) { return !pair.partition; }));
  }
}

// Each line as "file:offset", and then each output pair.
std::vector<std::string> trace(const Recording& job, const std::string& key) {
  const Replay replay(job);
  const KeyPath path(replay, key);
  std::vector<std::string> steps;
  for (const CallId id : path.lines()) {
    const Call& line = job.work.calls[id];
    steps.push_back(fmt::format("{}:{}", job.file_uses[job.work.file_of(line)].name,
                                line.offset < 0 ? line.key : std::to_string(line.offset)));
  }
  for (const PairId id : path.outputs())
    steps.push_back(job.work.pairs[id].key + " -> " + job.work.pairs[id].value);
  return steps;
}

TEST(JavaLineage, FollowsKeysOfAnyTypeAndFormat) {
  const std::map<std::string, std::string> files = {{"a.txt", "one\none two\n"},
                                                    {"b.txt", "three\nthree\ntwo three\n"}};
  const auto job_of = [&](const std::string& name) { return checked(program(name, {}, files)).last(); };
  EXPECT_THAT(trace(job_of("Count"), "two"), ElementsAre("a.txt:4", "b.txt:12", "two -> 2"));
  EXPECT_THAT(trace(job_of("Combined"), "two"), ElementsAre("a.txt:4", "b.txt:12", "two -> 2"));
  EXPECT_THAT(trace(job_of("Join"), "two"), ElementsAre("b.txt:two", "two -> R5 "));
  EXPECT_THAT(trace(job_of("OldIndex"), "two"),
              testing::UnorderedElementsAre("a.txt:4", "b.txt:12", "two -> a.txt:4", "two -> b.txt:12"));
  EXPECT_THAT(trace(job_of("SecondarySort"), "two@1"), testing::Contains("a.txt:4"));
  const Recording means = job_of("Means");
  EXPECT_EQ(std::ranges::count(means.work.pairs, "1.0/1", &Pair::value), 3);
}

TEST(JavaLineage, KnowsWhenNoOneRecordCausedAPair) {
  for (const char* name : {"TopWords", "Chained"}) {
    const JobWork work = checked(program(name)).last().work;
    for (const Pair& pair : work.pairs)
      EXPECT_TRUE(!pair.partition || work.calls[pair.made_by].is_whole_task) << name;
    EXPECT_FALSE(work.pairs.empty());
  }
}

TEST(JavaLineage, FollowsAnOwnKeyThroughALargeRun) {
  Random random(1, "follow");
  Scenario scenario =
      program("SecondarySort", {}, {{"a.txt", random_words(random, 900'000, 5000) + "\nx needle\n"}});
  scenario.followed_keys = {"needle@1"};
  const Recording job = simulate(scenario).last();
  ASSERT_FALSE(job.work.has_every_record);
  EXPECT_THAT(trace(job, "needle@1"), ElementsAre(HasSubstr("a.txt:"), HasSubstr("needle -> 1:")));
}

}  // namespace
}  // namespace mrlab::test
