#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "analysis/job_log.h"
#include "analysis/key_path.h"
#include "analysis/narration.h"
#include "support/process.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class Streaming : public testing::Test {
 protected:
  // The mapper is a shell script. It starts a process of its own, which must not outlive the task.
  FinishedRun run_mapper(const std::string& script, const std::string& input = "b\na\n",
                         const std::vector<std::string>& settings = {}) {
    Scenario scenario = scenario_with({{"in", input}}, {"mapreduce.job.maps=1", "mrlab.task.hang.seconds=1"});
    scenario.use_streaming({"map.sh", "", "", "", {"PIDS=" + pid_file().string()}});
    for (const std::string& setting : settings) scenario.configuration.set(setting);
    scenario.side_files = {
        Input::text("map.sh", "#!/bin/sh\nsleep 300 <&- >&- 2>&- &\necho $$ $! >>\"$PIDS\"\n" + script)};
    FinishedRun run = simulate(scenario);
    expect_no_process_left();
    const Replay replay(run.last());
    for (StepId step = 0; step <= replay.last_step(); ++step) EXPECT_NE(narrate(replay, step), "");
    return run;
  }

  Path pid_file() const { return scratch_.path() / "pids"; }

  // A killed process that no one has reaped yet has no command line.
  static bool is_running(pid_t id) {
    std::error_code gone;
    return !std::filesystem::read_symlink(Path("/proc") / std::to_string(id) / "exe", gone).empty();
  }

  void expect_no_process_left() const {
    std::istringstream ids(read_file(pid_file()));
    int count = 0;
    for (pid_t id = 0; ids >> id; ++count) {
      for (int wait = 0; wait < 500 && is_running(id); ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      EXPECT_FALSE(is_running(id)) << id;
    }
    EXPECT_GE(count, 2);
  }

  static std::string failure_log(const FinishedRun& run) {
    EXPECT_EQ(run.last().info.status, Status::failed);
    EXPECT_TRUE(output_files(run).empty());
    return job_log(run.jobs);
  }

  Scratch scratch_;
};

TEST_F(Streaming, ACrashIsTriedFourTimesAndShowsItsStandardError) {
  const FinishedRun run = run_mapper("echo no such column >&2; exit 3");
  EXPECT_EQ(run.last().work.failures.size(), 4);
  EXPECT_THAT(failure_log(run),
              testing::AllOf(HasSubstr("subprocess failed with code 3"), HasSubstr("no such column")));
}

TEST_F(Streaming, ASignalIsAFailure) {
  EXPECT_THAT(failure_log(run_mapper("kill -SEGV $$")), HasSubstr("code 139"));
}

TEST_F(Streaming, ALaterAttemptMaySucceedAndOnlyItCounts) {
  const FinishedRun run = run_mapper(
      "echo reporter:counter:Own,Tries,1 >&2; cat; case $mapreduce_task_attempt_id in *_0) exit 1; esac");
  EXPECT_EQ(output_files(run).at("part-00000"), "a\t\nb\t\n");
  EXPECT_EQ(run.last().work.failures.size(), 1);
  EXPECT_THAT(run.last().user_counters, testing::ElementsAre(UserCounter{"Own", "Tries", 1}));
}

TEST_F(Streaming, AHangEndsAtTheLimit) {
  EXPECT_THAT(failure_log(run_mapper("printf waiting >&2; sleep 300")),
              testing::AllOf(HasSubstr("waiting"), HasSubstr("mrlab.task.hang.seconds")));
}

TEST_F(Streaming, AFloodEndsAtTheLimit) {
  for (const char* flood : {"yes", "yes >&2"}) {
    EXPECT_THAT(failure_log(run_mapper(flood, "a\n", {"mrlab.task.output.limit=2m"})),
                HasSubstr("mrlab.task.output.limit"))
        << flood;
  }
}

TEST_F(Streaming, LeavingEarlyFailsOnlyWhenThePipeCannotHoldTheRest) {
  EXPECT_EQ(output_files(run_mapper("head -n 1")).at("part-00000"), "b\t\n");
  EXPECT_EQ(output_files(run_mapper("echo unread")).at("part-00000"), "unread\t\n");
  std::string large;
  for (int line = 0; line < 100'000; ++line) large += "some words\n";
  for (const char* script : {"head -n 1", "true"})
    EXPECT_THAT(failure_log(run_mapper(script, large)), HasSubstr("Broken pipe")) << script;
}

TEST_F(Streaming, StandardErrorOfASuccessIsKept) {
  EXPECT_EQ(run_mapper("echo a note >&2; cat").last().work.tasks[0].log, "a note\n");
}

TEST_F(Streaming, KillingMrlabLeavesNoScript) {
  const Path script =
      scratch_.write("map.sh", "sleep 300 &\necho $$ $! >\"$1.new\"; mv \"$1.new\" \"$1\"; wait");
  const Path scenario =
      scratch_.write("job.toml", fmt::format("[streaming]\nmapper = 'sh {} {}'\n[[input]]\ntext = 'a'\n",
                                             script.string(), pid_file().string()));
  for (const int signal : {SIGINT, SIGKILL}) {
    std::filesystem::remove(pid_file());
    Process mrlab({MRLAB_PROGRAM, "run", scenario}, {{"MRLAB_HOME", scratch_.path() / "home"}});
    for (int wait = 0; wait < 3000 && !std::filesystem::exists(pid_file()); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(mrlab.id(), signal);
    EXPECT_NE(mrlab.wait().status, 0);
    expect_no_process_left();
  }
}

TEST(StreamingLineage, IsKnownByTask) {
  const Replay replay(simulate(load_scenario("streaming")).last());
  const KeyPath path(replay, "World");
  EXPECT_TRUE(path.is_by_task());
  for (TaskId map = 0; map < 2; ++map)
    EXPECT_EQ(path.has_task(map),
              replay.run().file_uses[replay.work().splits[map].file].name == "file01.txt");
}

}  // namespace
}  // namespace mrlab::test
