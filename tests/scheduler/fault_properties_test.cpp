// Random faults on random jobs. What must hold is worked out from the recording alone.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/job_log.h"
#include "analysis/narration.h"
#include "analysis/trouble.h"
#include "recording/validate.h"
#include "support/faults.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

bool is_down_within(const Replay& replay, NodeId node, SimTime from, SimTime to, bool NodeHealth::* state) {
  return replay.health().of_node(node, from).*state ||
         std::ranges::any_of(replay.health().changes_of(node), [&](const Health::Change& change) {
           return change.at > from && change.at < to && change.health.*state;
         });
}

bool is_silent_within(const Replay& replay, NodeId node, SimTime from, SimTime to) {
  return is_down_within(replay, node, from, to, &NodeHealth::is_dead) ||
         is_down_within(replay, node, from, to, &NodeHealth::is_cut_off);
}

void expect_nothing_of_the_dead(const Replay& replay) {
  const Timeline& timeline = replay.timeline();
  const Topology topology = replay.run().info.topology();
  for (const Attempt& attempt : timeline.attempts) {
    if (attempt.end > attempt.start) {
      EXPECT_FALSE(is_down_within(replay, attempt.node, attempt.start, attempt.end, &NodeHealth::is_dead));
    }
  }
  for (const Transfer& transfer : timeline.transfers) {
    if (transfer.grouped_maps > 0 || transfer.start == transfer.end) continue;
    for (const NodeId target : transfer.targets) {
      const bool crosses = topology.locality(transfer.source, target) == Locality::off_rack;
      for (const NodeId end : {transfer.source, target}) {
        EXPECT_FALSE(crosses
                         ? is_silent_within(replay, end, transfer.start, transfer.end)
                         : is_down_within(replay, end, transfer.start, transfer.end, &NodeHealth::is_dead));
      }
    }
  }
}

// Whatever is read comes from a sound replica, and whatever is fetched from a finished attempt that still
// counts.
void expect_sound_sources(const Replay& replay) {
  const Timeline& timeline = replay.timeline();
  for (const Transfer& transfer : timeline.transfers) {
    if (transfer.kind == TransferKind::read) {
      EXPECT_THAT(replay.health().of_replica(replay.run(), *transfer.block, transfer.source, transfer.start),
                  testing::AnyOf(ReplicaHealth::sound, ReplicaHealth::copied));
    }
    for (const TaskId map : transfer.maps) {
      EXPECT_TRUE(std::ranges::any_of(replay.index().attempts_of_task[map], [&](AttemptId id) {
        const Attempt& maker = timeline.attempts[id];
        return maker.has_finished() && maker.node == transfer.source && maker.end <= transfer.start &&
               maker.given_up.value_or(timeline.end) >= transfer.start &&
               !is_down_within(replay, maker.node, maker.end, transfer.start, &NodeHealth::is_dead);
      }));
    }
  }
}

// A task commits again only after its earlier result has been lost, and fails no more often than allowed.
void expect_one_commit_at_a_time(const Replay& replay) {
  const Timeline& timeline = replay.timeline();
  for (TaskId task = 0; task < count_of(replay.work().tasks); ++task) {
    SimTime free_from{};
    int failures = 0;
    for (const AttemptId id : replay.index().attempts_of_task[task]) {
      const Attempt& attempt = timeline.attempts[id];
      // The master may hear of a failure only once another attempt has committed, or the job has ended.
      const bool is_moot = attempt.given_up == timeline.end ||
                           std::ranges::any_of(replay.index().attempts_of_task[task], [&](AttemptId other) {
                             return timeline.attempts[other].has_finished() &&
                                    timeline.attempts[other].end == attempt.given_up;
                           });
      failures += attempt.outcome == Outcome::failed && !is_moot ? 1 : 0;
      if (!attempt.has_finished()) continue;
      EXPECT_GE(attempt.end, free_from);
      free_from =
          attempt.outcome == Outcome::succeeded ? SimTime::max() : attempt.given_up.value_or(attempt.end);
    }
    EXPECT_LE(failures, replay.run().info.status == Status::succeeded ? 3 : 4);
  }
}

bool has_silence_within(const Replay& replay, SimTime from, SimTime to) {
  for (NodeId node = 0; node < replay.run().info.nodes; ++node) {
    if (is_silent_within(replay, node, from, to)) return true;
  }
  return false;
}

bool has_no_replica_to_give(const Replay& replay, const Attempt& reader) {
  for (NodeId node = 0; node < replay.run().info.nodes; ++node) {
    const auto is_sound = [&](SimTime time) {
      const ReplicaHealth health =
          replay.health().of_replica(replay.run(), *reader.missing_block, node, time);
      return health == ReplicaHealth::sound || health == ReplicaHealth::copied;
    };
    if (is_sound(reader.start) && is_sound(reader.end) &&
        !is_silent_within(replay, node, reader.start, reader.end) &&
        !is_silent_within(replay, reader.node, reader.start, reader.end))
      return false;
  }
  return true;
}

bool has_cause(const Replay& replay, const Scenario& scenario, const Attempt& attempt) {
  const SimTime noticed = attempt.given_up.value_or(attempt.end);
  switch (*attempt.mishap) {
    case Mishap::injected:
      return std::ranges::count(scenario.faults,
                                attempt.task ? task_name(replay.run(), *attempt.task) : "master",
                                &Fault::task) > 0;
    case Mishap::missing_block:
      return has_no_replica_to_give(replay, attempt);
    case Mishap::shuffle_stalled:
    case Mishap::unfetchable:
      return has_silence_within(replay, attempt.start, noticed);
    case Mishap::timed_out:
    case Mishap::result_lost:
    case Mishap::node_lost:
      return is_silent_within(replay, attempt.node, attempt.start, noticed);
    default:
      return true;
  }
}

void expect_a_cause_that_would_fail_hadoop(const Replay& replay) {
  const Recording& run = replay.run();
  if (!run.info.fatal_attempt) {
    int usable = 0;
    for (NodeId node = 0; node < run.info.nodes; ++node)
      usable += replay.health().of_node(node, run.timeline.end).is_expired ? 0 : 1;
    EXPECT_EQ(usable, 0);
    return;
  }
  const Attempt& fatal = run.timeline.attempts[*run.info.fatal_attempt];
  const auto failures = std::ranges::count_if(run.timeline.attempts, [&](const Attempt& attempt) {
    return attempt.kind == fatal.kind && attempt.task == fatal.task && attempt.outcome == Outcome::failed;
  });
  EXPECT_GE(failures, fatal.task ? 4 : 2);
  if (fatal.missing_block) {
    EXPECT_THAT(explain_job_failure(run), HasSubstr(block_name(run, *fatal.missing_block)));
  }
}

void expect_the_calm_counters(const Recording& run, const Recording& calm) {
  using enum Counter;
  std::vector<Counter> same = {reduce_shuffle_bytes, shuffled_maps,         reduce_input_groups,
                               reduce_input_records, reduce_output_records, bytes_written};
  const auto maps = std::ranges::count_if(run.timeline.attempts, [](const Attempt& attempt) {
    return attempt.kind == TaskKind::map && attempt.outcome == Outcome::succeeded;
  });
  // The job does not wait for a map that is run again after the last fetch.
  if (maps == run.work.maps)
    same.insert(same.end(),
                {map_input_records, map_output_records, spilled_records, bytes_read, materialized_bytes});
  for (const Counter each : same) EXPECT_EQ(counter(run, each), counter(calm, each)) << name_of(each);
}

void expect_playable(const Replay& replay) {
  const Counts counts = replay.counts(replay.at_step(replay.last_step()));
  for (const auto& [each, value] : replay.run().counters) EXPECT_EQ(counts[each], value) << name_of(each);
  for (StepId step = 0; step <= replay.last_step(); ++step) {
    if (replay.steps()[step].grain == Grain::record) continue;
    ASSERT_THAT(narrate(replay, step), testing::EndsWith("."));
  }
  EXPECT_THAT(job_log({&replay.run(), 1}), HasSubstr("Counters: "));
}

class FaultPlans : public testing::TestWithParam<int> {};

TEST_P(FaultPlans, EndWithTheCalmOutputOrACauseThatWouldFailHadoop) {
  Random random(GetParam(), "fault plans");
  std::set<std::optional<Mishap>> mishaps;
  std::set<IncidentKind> incidents;
  std::map<Status, int> endings;
  for (int job = 0; job < 125 && !HasFailure(); ++job) {
    Scenario plain = random_scenario(random);
    if (job % 6 == 0) plain.configuration.set("mrlab.shuffle.model=grouped");
    const FinishedRun calm = simulate(plain);
    for (int plan = 0; plan < 6 && !HasFailure(); ++plan) {
      Scenario scenario = plain;
      add_random_faults(scenario, calm.last(), random);
      SCOPED_TRACE(recipe_of(scenario));
      const FinishedRun run = simulate(scenario);
      validate(run.last());
      const Replay replay(run.last());
      expect_nothing_of_the_dead(replay);
      expect_sound_sources(replay);
      expect_one_commit_at_a_time(replay);
      expect_playable(replay);
      if (run.last().info.status == Status::succeeded) {
        EXPECT_EQ(output_files(run), output_files(calm));
        expect_the_calm_counters(run.last(), calm.last());
      } else {
        expect_a_cause_that_would_fail_hadoop(replay);
        EXPECT_FALSE(output_files(run).contains("_SUCCESS"));
      }
      for (const Attempt& attempt : replay.timeline().attempts) {
        EXPECT_TRUE(!attempt.mishap || has_cause(replay, scenario, attempt)) << name_of(*attempt.mishap);
        mishaps.insert(attempt.mishap);
      }
      for (const Incident& incident : replay.timeline().incidents) incidents.insert(incident.kind);
      ++endings[run.last().info.status];
    }
  }
  EXPECT_EQ(incidents.size(), names_of<IncidentKind>.size());
  EXPECT_GE(mishaps.size(), names_of<Mishap>.size());
  EXPECT_GT(endings[Status::succeeded], 450);
  EXPECT_GT(endings[Status::failed], 40);
}

INSTANTIATE_TEST_SUITE_P(Seeds, FaultPlans, testing::Values(1, 2));

template <class Row>
std::vector<Row> ended_before(std::vector<Row> rows, SimTime time, SimTime Row::* end) {
  std::erase_if(rows, [&](const Row& row) { return row.*end >= time; });
  return rows;
}

std::vector<std::string> sentences_up_to(const Replay& replay, SimTime time) {
  std::vector<std::string> sentences;
  for (StepId step = 0; step <= replay.at_time(time).step; ++step) sentences.push_back(narrate(replay, step));
  return sentences;
}

TEST(WhatIf, KeepsEveryStepThatHasBeenShown) {
  const Scenario calm = load_scenario("wordcount");
  const Replay parent(simulate(calm).last());
  for (StepId paused = 1; paused < parent.last_step(); ++paused) {
    const Step& step = parent.steps()[paused];
    if (step.at == parent.timeline().end) continue;
    for (const FaultKind kind : {FaultKind::kill, FaultKind::slow}) {
      Scenario scenario = calm;
      scenario.faults = {{.kind = kind,
                          .at = step.at + SimTime(1),
                          .node = parent.timeline().attempts[step.attempt].node,
                          .factor = 10}};
      const Replay child(simulate(scenario).last());
      // Steps of two tasks may be a rounding apart.
      ASSERT_THAT(sentences_up_to(child, step.at),
                  testing::AllOf(testing::IsSupersetOf(sentences_up_to(parent, step.at)),
                                 testing::IsSubsetOf(sentences_up_to(parent, step.at + from_seconds(1e-6)))))
          << paused;
    }
  }
}

TEST(WhatIf, IsTheSameRunUpToItsFault) {
  Random random(1, "what if");
  int changed = 0;
  for (int round = 0; round < 100 && !HasFailure(); ++round) {
    Scenario scenario = random_faulty_scenario(random);
    const Replay parent(simulate(scenario).last());
    const SimTime time = from_seconds(random.fraction() * to_seconds(parent.timeline().end));
    scenario.faults.push_back({.kind = round % 2 == 0 ? FaultKind::kill : FaultKind::slow,
                               .at = time,
                               .node = random.pick(parent.timeline().attempts).node,
                               .factor = round % 2 == 0 ? 1.0 : 5.0});
    SCOPED_TRACE(recipe_of(scenario));
    const Replay child(simulate(scenario).last());
    const Timeline& before = parent.timeline();
    const Timeline& after = child.timeline();
    EXPECT_TRUE(ended_before(before.spans, time, &Span::end) == ended_before(after.spans, time, &Span::end));
    EXPECT_TRUE(ended_before(before.transfers, time, &Transfer::end) ==
                ended_before(after.transfers, time, &Transfer::end));
    EXPECT_TRUE(ended_before(before.loads, time, &Load::at) == ended_before(after.loads, time, &Load::at));
    EXPECT_TRUE(ended_before(before.incidents, time, &Incident::at) ==
                ended_before(after.incidents, time, &Incident::at));
    changed += before.end != after.end ? 1 : 0;
  }
  EXPECT_GT(changed, 20);
}

}  // namespace
}  // namespace mrlab::test
