// Each fault alone, and Hadoop's answer to it.
#include "support/faults.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/job_log.h"
#include "analysis/trouble.h"
#include "recording/replay.h"

namespace mrlab::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::SizeIs;

// Four maps on node1 and node2, the master on node3, and a reducer on node2 that is still fetching at 18 s.
Scenario calm(const std::vector<std::string>& definitions = {}) {
  Scenario scenario = load_scenario("node-failure");
  scenario.faults.clear();
  for (const std::string& definition : definitions) scenario.configuration.set(definition);
  return scenario;
}

Recording run_with(const std::string& fault, const std::vector<std::string>& definitions = {}) {
  return simulate(with_faults(calm(definitions), "[[fault]]\n" + fault)).last();
}

std::vector<Attempt> attempts_with(const Recording& run, Mishap mishap) {
  std::vector<Attempt> attempts = run.timeline.attempts;
  std::erase_if(attempts, [&](const Attempt& attempt) { return attempt.mishap != mishap; });
  return attempts;
}

std::vector<Incident> incidents_of(const Recording& run, IncidentKind kind) {
  std::vector<Incident> incidents = run.timeline.incidents;
  std::erase_if(incidents, [&](const Incident& incident) { return incident.kind != kind; });
  return incidents;
}

auto given_up_at(SimTime time) { return Field(&Attempt::given_up, time); }

TEST(Faults, ADeadNodeIsWrittenOffAfterTenMinutesWithItsFinishedMaps) {
  const Recording run = run_with("kind = 'kill'\nnode = 'node2'\nat = 18");
  EXPECT_THAT(attempts_with(run, Mishap::result_lost), AllOf(SizeIs(2), Each(given_up_at(618s))));
  EXPECT_THAT(attempts_with(run, Mishap::node_lost), AllOf(SizeIs(1), Each(given_up_at(618s))));
  EXPECT_EQ(counter(run, Counter::launched_maps), 6);
  EXPECT_EQ(counter(run, Counter::killed_maps), 2);
  EXPECT_EQ(counter(run, Counter::failed_maps), 0);
  EXPECT_EQ(counter(run, Counter::map_input_records),
            counter(simulate(calm()).last(), Counter::map_input_records));
  EXPECT_THAT(incidents_of(run, IncidentKind::datanode_dead),
              AllOf(SizeIs(1), Each(Field(&Incident::at, 648s))));
}

TEST(Faults, CountersGiveBackWhatWasLost) {
  const Replay replay(simulate(load_scenario("node-failure")).last());
  const auto lines_at = [&](SimTime time) {
    return replay.counts(replay.at_time(time))[Counter::map_input_records];
  };
  EXPECT_EQ(lines_at(617s), 20);
  EXPECT_THAT(lines_at(618s), AllOf(testing::Gt(0), testing::Lt(20)));
  EXPECT_EQ(lines_at(replay.timeline().end), 20);
}

TEST(Faults, ANodeThatRestartsIsWrittenOffAtOnce) {
  const Recording run = run_with("kind = 'kill'\nnode = 'node2'\nat = 18\nfor = 2");
  EXPECT_THAT(attempts_with(run, Mishap::result_lost), AllOf(SizeIs(2), Each(given_up_at(20s))));
  EXPECT_LT(run.timeline.end, 120s);
}

TEST(Faults, AShorterTaskTimeoutComesBeforeTheExpiry) {
  const Recording run = run_with("kind = 'kill'\nnode = 'node2'\nat = 18", {"mapreduce.task.timeout=30000"});
  EXPECT_THAT(attempts_with(run, Mishap::timed_out), AllOf(SizeIs(1), Each(given_up_at(48s))));
  EXPECT_GE(counter(run, Counter::failed_reduces), 1);
}

TEST(Faults, ThreeFailedFetchesHaveAMapRunAgain) {
  const Recording run =
      run_with("kind = 'kill'\nnode = 'node1'\nat = 8", {"mapreduce.reduce.shuffle.connect.timeout=5000"});
  const std::vector<Incident> failures = incidents_of(run, IncidentKind::fetch_failed);
  ASSERT_GE(failures.size(), 3);
  EXPECT_EQ(failures[0].at - failures[0].since, 5s);
  EXPECT_EQ(failures[1].since - failures[0].at, 13s);
  EXPECT_THAT(attempts_with(run, Mishap::unfetchable), AllOf(SizeIs(2), Each(given_up_at(failures[2].at))));
  EXPECT_THAT(job_log({&run, 1}), HasSubstr("Too many fetch failures"));
  EXPECT_EQ(run.info.status, Status::succeeded);
}

TEST(Faults, ANewMasterKeepsTheFinishedTasks) {
  const Recording run = run_with("kind = 'kill'\nnode = 'node3'\nat = 18");
  EXPECT_EQ(std::ranges::count(run.timeline.attempts, TaskKind::master, &Attempt::kind), 2);
  EXPECT_EQ(counter(run, Counter::launched_maps), 4);
  EXPECT_THAT(attempts_with(run, Mishap::master_lost), SizeIs(1));
  EXPECT_EQ(run.info.status, Status::succeeded);
}

TEST(Faults, AttemptsAreRetriedUpToTheLimit) {
  const auto status = [](const char* task, int attempts) {
    return run_with(fmt::format("kind = 'fail'\ntask = '{}'\nattempts = {}", task, attempts)).info.status;
  };
  for (const auto& [task, limit] : {std::pair("map 1", 4), {"reduce 0", 4}, {"master", 2}}) {
    EXPECT_EQ(status(task, limit - 1), Status::succeeded) << task;
    EXPECT_EQ(status(task, limit), Status::failed) << task;
  }
}

TEST(Faults, ACorruptReplicaIsPassedOverAndReplaced) {
  const Recording run = run_with("kind = 'corrupt'\nfile = 'harbour.txt'\nblock = 1\nreplicas = 2");
  EXPECT_EQ(run.info.status, Status::succeeded);
  EXPECT_THAT(incidents_of(run, IncidentKind::corruption_found), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(incidents_of(run, IncidentKind::replica_copied), testing::Contains(Field(&Incident::block, 1)));
}

TEST(Faults, AJobWithoutAnyReplicaFailsAndNamesTheBlock) {
  const Recording run = run_with("kind = 'corrupt'\nfile = 'harbour.txt'\nblock = 3\nreplicas = 3");
  EXPECT_EQ(run.info.status, Status::failed);
  EXPECT_THAT(explain_job_failure(run),
              AllOf(HasSubstr("Could not obtain block: blk_1073741828"), HasSubstr("harbour.txt block 3")));
}

TEST(Faults, AJobWithoutAnyNodeFails) {
  const Recording run = run_with("kind = 'kill'\nnodes = 4\nat = 5");
  EXPECT_EQ(run.timeline.end, 605s);
  EXPECT_THAT(explain_job_failure(run), HasSubstr("no node"));
}

TEST(Faults, ABriefCutLosesNothing) {
  const Recording run = run_with("kind = 'cut'\nrack = 'rack1'\nat = 5\nfor = 8");
  EXPECT_THAT(run.timeline.attempts, Each(Field(&Attempt::outcome, Outcome::succeeded)));
  EXPECT_GT(run.timeline.end, simulate(calm()).last().timeline.end + 3s);
}

TEST(Faults, ARackThatIsLostHasItsBlocksCopied) {
  const Replay replay(simulate(load_scenario("rack-loss")).last());
  const Recording& run = replay.run();
  EXPECT_EQ(run.info.status, Status::succeeded);
  for (BlockId block = 0; run.layout.blocks[block].file == 0; ++block) {
    for (NodeId node = 0; node < 3; ++node)
      EXPECT_NE(replay.health().of_replica(run, block, node, run.timeline.end), ReplicaHealth::absent)
          << block;
  }
}

TEST(Faults, BackupsOvertakeAStragglerOnBothSchedulers) {
  for (const char* cluster : {"hadoop3", "hadoop1"}) {
    const Scenario scenario = load_scenario("straggler", cluster);
    const Recording run = simulate(scenario).last();
    const Recording alone = simulate(without_backups(scenario)).last();
    EXPECT_THAT(attempts_with(run, Mishap::outrun), testing::Contains(Field(&Attempt::node, 1))) << cluster;
    EXPECT_LT(run.timeline.end, alone.timeline.end) << cluster;
    EXPECT_EQ(counter(run, Counter::map_output_records), counter(alone, Counter::map_output_records));
  }
}

TEST(Faults, ASlowNodeTakesItsFactorLonger) {
  const auto start_up = [](const Recording& run) {
    const auto map = std::ranges::find(run.timeline.attempts, 1, &Attempt::node);
    const Span& span =
        *std::ranges::find(run.timeline.spans, map - run.timeline.attempts.begin(), &Span::attempt);
    return to_seconds(span.end - span.start);
  };
  EXPECT_NEAR(start_up(run_with("kind = 'slow'\nnode = 'node2'\nfactor = 3")),
              3 * start_up(simulate(calm()).last()), 1e-6);
}

TEST(Faults, ANodeStaysDeadForTheLaterJobsOfAChain) {
  const Scenario scenario = load_scenario("grep");
  const FinishedRun first = simulate(scenario);
  const NodeId node = first.last().timeline.attempts.back().node;
  const FinishedRun run = simulate(
      with_faults(scenario, fmt::format("[[fault]]\nkind = 'kill'\nnode = '{}'\nat = 0", node_name(node))));
  ASSERT_EQ(run.jobs.size(), 2);
  EXPECT_THAT(run.last().timeline.attempts, Each(Field(&Attempt::node, testing::Ne(node))));
  EXPECT_EQ(output_files(run), output_files(first));
}

TEST(Faults, ThoseThatNameNothingAreRefused) {
  for (const auto& [fault, cause] :
       {std::pair("kind = 'kill'\nnode = 'node5'", "no node5; the cluster has 4 nodes"),
        {"kind = 'cut'\nrack = 'rack3'", "no rack3"},
        {"kind = 'kill'\nnodes = 5", "asks for 5 nodes"},
        {"kind = 'fail'\ntask = 'map 4'", "no map 4; the job has 4 maps"},
        {"kind = 'corrupt'\nfile = 'bour.txt'", "no file “bour.txt”"},
        {"kind = 'corrupt'\nfile = 'harbour.txt'\nblock = 4", "no block 4"}}) {
    EXPECT_THAT(error_of([text = fault] { run_with(text); }),
                AllOf(HasSubstr("faults.toml:1: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace mrlab::test
