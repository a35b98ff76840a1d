#include "recording/replay.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/faults.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

// What straight playback knows, kept up step by step without any of Replay's indexes.
struct State {
  Counts counts;
  std::set<AttemptId> running;
  std::size_t calls = 0;
  std::size_t pairs = 0;
  bool operator==(const State&) const = default;
};

std::vector<State> play_straight_through(const Replay& replay) {
  std::vector<State> states;
  State state;
  for (StepId id = 0; id <= replay.last_step(); ++id) {
    const Step& step = replay.steps()[id];
    replay.count_step(id, state.counts);
    if (step.kind == StepKind::attempt_started && replay.timeline().attempts[step.subject].task)
      state.running.insert(step.subject);
    if (step.kind == StepKind::attempt_ended) state.running.erase(step.subject);
    if (step.kind == StepKind::pair_emitted) ++state.pairs;
    if (step.kind == StepKind::call_made) {
      ++state.calls;
      const bool is_map = replay.operation_of(replay.work().calls[step.subject]).kind == OperationKind::map;
      if (!is_map) state.pairs += std::ranges::count(replay.work().pairs, step.subject, &Pair::made_by);
    }
    states.push_back(state);
  }
  return states;
}

State seek(const Replay& replay, StepId step) {
  const Playhead playhead = replay.at_step(step);
  State state{replay.counts(playhead), {}, 0, 0};
  for (const SpanId span : replay.running_spans(playhead.time)) {
    const AttemptId id = replay.timeline().spans[span].attempt;
    // The lanes know only the time, and several steps may share one.
    if (replay.timeline().attempts[id].task && replay.step_of(StepKind::attempt_started, id) <= step &&
        step < replay.step_of(StepKind::attempt_ended, id)) {
      state.running.insert(id);
    }
  }
  for (CallId call = 0; call < count_of(replay.work().calls); ++call)
    state.calls += replay.step_of(StepKind::call_made, call) <= step ? 1 : 0;
  for (PairId pair = 0; pair < count_of(replay.work().pairs); ++pair)
    state.pairs += replay.step_of(StepKind::pair_emitted, pair) <= step ? 1 : 0;
  return state;
}

void expect_job_counters_at_the_end(const Replay& replay) {
  const Playhead end = replay.at_step(replay.last_step());
  Counts of_attempts;
  for (AttemptId id = 0; id < count_of(replay.timeline().attempts); ++id)
    of_attempts.add(replay.counts_of_attempt(id, end), 1);
  for (const auto& [counter, value] : replay.run().counters) {
    EXPECT_EQ(replay.counts(end)[counter], value) << name_of(counter);
    EXPECT_EQ(of_attempts[counter], value) << name_of(counter);
  }
}

TEST(Replay, AnySeekGivesTheStateOfStraightPlayback) {
  Random random(1, "seeking");
  for (int round = 0; round < 120; ++round) {
    const Replay replay(
        simulate(round % 2 == 0 ? random_scenario(random) : random_faulty_scenario(random)).last());
    const std::vector<State> states = play_straight_through(replay);
    for (int jump = 0; jump < 100; ++jump) {
      const StepId step = random.below(replay.last_step() + 1);
      ASSERT_TRUE(seek(replay, step) == states[step]) << "round " << round << ", step " << step;
      const SimTime time = from_seconds(random.fraction() * to_seconds(replay.timeline().end));
      const auto passed =
          std::ranges::count_if(replay.steps(), [&](const Step& each) { return each.at <= time; });
      ASSERT_TRUE(replay.counts(replay.at_time(time)) == states[passed - 1].counts);
    }
    expect_job_counters_at_the_end(replay);
  }
}

TEST(Replay, RecordsAloneAccountForTheRecordCountersAndComeInCausalOrder) {
  using enum Counter;
  Random random(1, "order");
  for (int round = 0; round < 100; ++round) {
    const Replay replay(simulate(without_backups(random_scenario(random))).last());
    const JobWork& work = replay.work();
    Counts counts;
    for (StepId id = 0; id <= replay.last_step(); ++id) {
      if (replay.steps()[id].grain == Grain::record) replay.count_step(id, counts);
    }
    for (const Counter each :
         {map_input_records, map_output_records, combine_input_records, combine_output_records,
          reduce_input_groups, reduce_input_records, reduce_output_records}) {
      ASSERT_EQ(counts[each], counter(replay.run(), each)) << name_of(each);
    }
    for (PairId id = 0; id < count_of(work.pairs); ++id) {
      const Pair& pair = work.pairs[id];
      const StepId emitted = replay.step_of(StepKind::pair_emitted, id);
      ASSERT_LE(replay.step_of(StepKind::call_made, pair.made_by), emitted);
      ASSERT_EQ(pair.used_by.has_value(), pair.partition.has_value());
      if (!pair.used_by) continue;
      ASSERT_EQ(work.calls[*pair.used_by].key, pair.key);
      ASSERT_LT(emitted, replay.step_of(StepKind::call_made, *pair.used_by));
    }
  }
}

TEST(Replay, ASampledRunsCountersRiseSteadilyToTheJobs) {
  Random random(1, "sampled");
  const Replay replay(simulate(scenario_with({{"big", random_words(random, 2'000'000, 3000)}},
                                             {"dfs.blocksize=300k", "io.sort.mb=400k"}))
                          .last());
  ASSERT_FALSE(replay.work().has_every_record);
  Counts before;
  std::set<std::int64_t> values_seen;
  for (int moment = 0; moment <= 2000; ++moment) {
    const Counts now = replay.counts(replay.at_time(replay.timeline().end * moment / 2000));
    for (std::size_t i = 0; i < now.values.size(); ++i)
      ASSERT_GE(now.values[i], before.values[i]) << counter_table[i].name;
    values_seen.insert(now[Counter::map_output_records]);
    before = now;
  }
  EXPECT_GT(values_seen.size(), 100);
  expect_job_counters_at_the_end(replay);
}

}  // namespace
}  // namespace mrlab::test
