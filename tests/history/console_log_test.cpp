#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <functional>
#include <map>
#include <tuple>

#include "analysis/job_log.h"
#include "analysis/real_story.h"
#include "history/lab.h"
#include "history/real_job.h"
#include "recording/other_counters.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

Recording imported(const std::string& log) {
  return history::recording_of(history::read_console_log(log).at(0));
}

Recording on_hadoop1() { return simulate(load_scenario("three-maps")).last(); }
std::string log_of(const Recording& job) { return job_log({&job, 1}); }
std::vector<std::string> both_logs() { return {read_file(fixture("count.log")), log_of(on_hadoop1())}; }

std::string each_line(const std::string& log,
                      const std::function<std::string(const std::string&, int)>& change) {
  std::string changed;
  for (int number = 1; const auto line : absl::StrSplit(log, '\n'))
    changed += change(std::string(line), number++) + "\n";
  return changed;
}

std::string wrapped(const std::string& log, std::size_t width, bool at_spaces) {
  return each_line(absl::StrReplaceAll(log, {{"\t", "        "}}), [&](std::string line, int) {
    for (std::size_t start = 0; line.size() - start > width;) {
      const std::size_t space = line.rfind(' ', start + width);
      start = at_spaces && space != std::string::npos && space > start + 16 ? space : start + width;
      line.insert(start++, "\n");
    }
    return line;
  });
}

TEST(ConsoleLog, Hadoop3sHasItsProgressAndEveryCounterExplained) {
  const Recording job = imported(read_file(fixture("count.log")));
  EXPECT_EQ(std::tuple(job.info.status, job.info.maps, job.info.reduces),
            std::tuple(Status::succeeded, 3, 2));
  EXPECT_EQ(job.info.description, "");
  EXPECT_EQ(job.timeline.progress.front().map, 0);
  EXPECT_EQ(job.timeline.progress.back().reduce, 1);
  EXPECT_EQ(job.counters.size() + job.user_counters.size(), 54);
  for (const UserCounter& counter : job.user_counters)
    EXPECT_NE(other_counter(counter.name), nullptr) << counter.name;
  EXPECT_THAT(describe_real(job),
              testing::ContainsRegex("GC time elapsed \\(ms\\) = [0-9]+\n +Time that the tasks' JVMs spent"));
}

TEST(ConsoleLog, ReadsBackWhatEitherHadoopWouldPrint) {
  Random random(1, "logs");
  for (int round = 0; round < 20; ++round) {
    const Recording simulated = round == 0 ? on_hadoop1() : simulate(random_scenario(random)).last();
    const Recording job = imported(log_of(simulated));
    EXPECT_EQ(job.counters, simulated.counters);
    EXPECT_EQ(job.info.scheduler, simulated.info.scheduler);
    EXPECT_EQ(job.info.status, simulated.info.status);
    EXPECT_NEAR(to_seconds(job.info.duration), to_seconds(simulated.info.duration), 1);
  }
}

TEST(ConsoleLog, WrappingAtAnyWidthChangesNothing) {
  for (const std::string& log : both_logs()) {
    const Recording clean = imported(log);
    for (std::size_t width = 50; width <= 120; ++width) {
      for (const bool at_spaces : {false, true})
        EXPECT_TRUE(imported(wrapped(log, width, at_spaces)) == clean) << width << at_spaces;
    }
  }
}

TEST(ConsoleLog, HowItWasPastedChangesNothing) {
  for (const std::string& log : both_logs()) {
    const std::map<std::string, std::string> pastes = {
        {"Windows", "\xEF\xBB\xBF" + absl::StrReplaceAll(log, {{"\n", "\r\n"}})},
        {"web page", absl::StrReplaceAll(log, {{"\t", ""}, {" ", "\u00A0"}, {"\n", "\n\n"}})},
        {"quoted",
         each_line(wrapped(log, 72, true), [](const std::string& line, int) { return "> > " + line; })},
        {"numbered", each_line(log, [](const std::string& line,
                                       int number) { return fmt::format("{:>4}  {}", number, line); })},
        {"container",
         each_line(log, [](const std::string& line, int) { return "\x1b[36mclient_1  |\x1b[0m " + line; })},
        {"stamped",
         each_line(log, [](const std::string& line,
                           int number) { return fmt::format("2024-05-01T10:00:00.{}Z {}", number, line); })},
        {"amid prose", "\xB0\xA1 I ran:\n$ hadoop jar wc.jar\n" + log + "42\n$ export A=1\nWhy?\n"}};
    for (const auto& [name, paste] : pastes) EXPECT_TRUE(imported(paste) == imported(log)) << name;
  }
}

TEST(ConsoleLog, AJobsOwnCounterIsNotTakenForHadoops) {
  const Recording job = imported(
      absl::StrReplaceAll(read_file(fixture("count.log")),
                          {{"Counters: 54", "Counters: 56"},
                           {"\tShuffle Errors", "\tWeb\n\t\t404=7\n\t\tBytes Read=-1\n\tShuffle Errors"}}));
  EXPECT_THAT(job.user_counters,
              testing::IsSupersetOf({UserCounter{"Web", "404", 7}, UserCounter{"Web", "Bytes Read", -1}}));
  EXPECT_EQ(job.counters, imported(read_file(fixture("count.log"))).counters);
}

TEST(ConsoleLog, CutFailedAndSeveralJobsAreToldApart) {
  const std::string log = read_file(fixture("count.log"));
  EXPECT_EQ(imported(log.substr(0, log.find("map 100%"))).info.status, Status::unfinished);
  EXPECT_THAT(imported(log.substr(0, log.find("\tJob Counters"))).info.description,
              HasSubstr("announces 54 counters, but has 11"));
  EXPECT_EQ(history::read_console_log(log + log_of(on_hadoop1())).size(), 2);

  Scenario failing = load_scenario("wordcount");
  failing.use_streaming({"false", "", "", "", {}});
  const Recording failed = imported(log_of(simulate(failing).last()));
  EXPECT_EQ(failed.info.status, Status::failed);
  EXPECT_THAT(failed.info.diagnostics, HasSubstr("Task failed task_"));
  EXPECT_EQ(counter(failed, Counter::failed_maps), 4);
}

}  // namespace
}  // namespace mrlab::test
