// Each command that writes: killed, interrupted, on a full disk and in a read-only workspace.
#include "hardship/writers.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "base/environment.h"

namespace mrlab::test {
namespace {

using Clock = std::chrono::steady_clock;
using testing::ContainsRegex;
using testing::HasSubstr;

class Writing : public Keepsakes, public testing::WithParamInterface<Writer> {
 protected:
  void expect_whole_or_absent() const {
    if (succeeds(GetParam().is_made)) {
      EXPECT_TRUE(succeeds(GetParam().is_whole));
    }
    expect_nothing_lost();
  }

  Outcome stopped(int signal, Clock::duration delay) const {
    Process process(folder_.command("exec " + GetParam().command), folder_.environment);
    std::this_thread::sleep_for(delay);
    ::kill(process.id(), signal);
    return process.wait();
  }

  // Runs it on a copy of the folder, on a disk with this much room, and keeps what it leaves.
  Outcome with_room(int kilobytes) const {
    const Scratch copy;
    copy.write("script",
               fmt::format(
                   R"(cp -a {0}/files/. .; fallocate -l $(($(df --output=avail -k . | tail -1) - {1}))k filler
                     status=0; {2} || status=$?; rm filler; rm -rf {0}/files; cp -a . {0}/files; exit $status)",
                   copy.path().string(), kilobytes, GetParam().command));
    return folder_.typed(fmt::format(R"(cp -a . {0}/files; status=0
        bwrap --dev-bind / / --size 100000000 --tmpfs $PWD --chdir $PWD bash -e {0}/script || status=$?
        find . -mindepth 1 -delete; cp -a {0}/files/. .; exit $status)",
                                     copy.path().string()));
  }
};

// Every third is an interrupt. MRLAB_KILLS chooses more moments.
TEST_P(Writing, StoppedAtAnyMomentLosesNothing) {
  ASSERT_TRUE(succeeds(GetParam().prepare));
  const Clock::time_point start = Clock::now();
  ASSERT_TRUE(succeeds(GetParam().command));
  const Clock::duration whole = Clock::now() - start;
  expect_whole_or_absent();

  Random random(1, GetParam().name);
  for (int round = std::stoi(variable_or("MRLAB_KILLS", "3")); round > 0; --round) {
    ASSERT_TRUE(succeeds(GetParam().prepare));
    const bool is_interrupt = round % 3 == 0;
    const Outcome outcome = stopped(is_interrupt ? SIGINT : SIGKILL, whole * random.below(1000) / 1000);
    if (is_interrupt) {
      EXPECT_THAT(outcome.status, testing::AnyOf(0, 130)) << outcome.err;
      EXPECT_EQ(
          folder_.typed("find . -name '.mrlab-*' -o -name '._COPYING_*' -o -path './home/staging/*'").out,
          "");
    }
    expect_whole_or_absent();
    ASSERT_TRUE(succeeds("find . '(' -name '.mrlab-*' -o -name '._COPYING_*' ')' -prune -exec rm -r {} +"));
  }
  EXPECT_TRUE(succeeds(GetParam().prepare + ";" + GetParam().command));
  EXPECT_TRUE(succeeds("mrlab run wordcount; test -z \"$(ls -A home/staging)\""));
}

TEST_P(Writing, OnAFullDiskSaysSoAndLosesNothing) {
  for (const int kilobytes : {0, 200}) {
    SCOPED_TRACE(kilobytes);
    ASSERT_TRUE(succeeds(GetParam().prepare));
    const Outcome outcome = with_room(kilobytes);
    if (outcome.status != 0) {
      EXPECT_THAT(outcome.err, ContainsRegex("No space left on device|disk is full"));
      EXPECT_LT(outcome.status, 128);
    }
    expect_whole_or_absent();
  }
}

TEST_P(Writing, InAReadOnlyWorkspaceSaysSoOrDoesWithout) {
  ASSERT_TRUE(succeeds(GetParam().prepare));
  const Outcome outcome =
      folder_.typed("bwrap --dev-bind / / --ro-bind $PWD/home $PWD/home " + GetParam().command);
  EXPECT_EQ(outcome.status != 0, GetParam().writes_workspace) << outcome.err;
  if (GetParam().writes_workspace) {
    EXPECT_THAT(outcome.err, ContainsRegex("Read-only file system|readonly database"));
    EXPECT_THAT(outcome.err, HasSubstr(folder_.path() / "home"));
  }
  expect_whole_or_absent();
}

INSTANTIATE_TEST_SUITE_P(Commands, Writing, testing::ValuesIn(all_writers()));

}  // namespace
}  // namespace mrlab::test
