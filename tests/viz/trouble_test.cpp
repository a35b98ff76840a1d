#include <gmock/gmock.h>

#include <thread>

#include "support/faults.h"
#include "support/process.h"
#include "viz/model/commands.h"
#include "viz/model/curves.h"
#include "viz/model/flow_layout.h"
#include "viz/model/merge_tree.h"
#include "viz/model/task_state.h"
#include "viz/model/timeline_layout.h"
#include "viz/model/what_if.h"

namespace mrlab::viz {
namespace {

using namespace test;
using namespace std::chrono_literals;

TEST(TimeFolds, TheExpiryTakesLittleRoomAndNothingElseIsFolded) {
  const Replay replay(simulate(load_scenario("node-failure")).last());
  const TimeFolds folds(replay);
  ASSERT_EQ(folds.all().size(), 1);
  EXPECT_LT(folds.shown(618s) - folds.shown(18s), folds.shown(replay.timeline().end) / 6);
  for (const SimTime time : {5s, 300s, 640s})
    EXPECT_NEAR(to_seconds(folds.time_at(folds.shown(time))), to_seconds(time), 1e-6);
  const TimelineLayout axis = lay_out_axis(TimeWindow::whole(replay, &folds), {0, 0, 1000, 100});
  EXPECT_EQ(axis.folds.at(0).second, "10 min");
  EXPECT_TRUE(TimeFolds(Replay(simulate(load_scenario("skew")).last())).all().empty());
}

TEST(Curves, TheAreaUnderARateIsItsBytes) {
  Scenario scenario = without_backups(load_scenario("sort"));
  scenario.stands_for = 1 << 30;
  const Replay replay(simulate(scenario).last());
  const Curves curves(replay, {});
  const double seconds = to_seconds(replay.timeline().end);
  for (const auto& [kind, total] : {std::pair(TransferKind::read, Counter::bytes_read),
                                    {TransferKind::fetch, Counter::reduce_shuffle_bytes},
                                    {TransferKind::write, Counter::bytes_written}}) {
    EXPECT_NEAR(
        curves.rate(kind).mean(0, seconds) * seconds / static_cast<double>(counter(replay.run(), total)), 1,
        1e-4);
  }
}

TEST(Trouble, EveryTaskOfABrokenOrEstimatedRunCanBeLaidOut) {
  Random random(1, "layouts");
  int failed = 0;
  for (int round = 0; round < 120; ++round) {
    Scenario scenario = random_faulty_scenario(random);
    if (round % 4 == 0) scenario.stands_for = 12'000;
    const Replay replay(simulate(scenario).last());
    failed += replay.run().info.status == Status::failed ? 1 : 0;
    FlowModel model(replay, nullptr);
    for (TaskId task = 0; task < count_of(replay.work().tasks); task += 1 + random.below(8)) {
      const Playhead playhead = replay.at_step(random.below(replay.last_step() + 1));
      FlowScroll scroll;
      const FlowLayout layout =
          lay_out_flow(model, {{0, 0, 1000, 400}, playhead.step, 0, task, true, 8.4F}, scroll);
      ASSERT_THAT(layout.cards, testing::Contains(testing::Field(&FlowLayout::PlacedCard::task, task)));
      if (replay.work().reduces == 0) continue;
      const int partition = std::max(task - replay.work().maps, 0);
      const MergeTree tree = merge_tree(replay, nullptr, task, partition);
      ASSERT_LE(tree.leaves, count_of(tree.nodes));
      ASSERT_GE(task < replay.work().maps ? buffer_fill(replay, task, playhead) : 0, 0);
    }
  }
  EXPECT_GT(failed, 5);
}

TEST(WhatIfs, EachThatIsOfferedMakesALinkedRunThatBeginsTheSame) {
  const Scratch scratch;
  Session session(Workspace(scratch.path()), [] {});
  const auto settle = [&] {
    for (; session.is_busy(); session.update(0)) std::this_thread::yield();
  };
  session.open_scenario("grep");
  settle();
  session.show_job(1);
  session.player().seek(session.replay().at_time(4500ms));
  const Playhead paused = session.playhead();
  const Counts counts = session.replay().counts(paused);
  const std::vector<WhatIf> choices =
      what_ifs(session.replay(), session.replay().attempt_of(0).node, paused.time);
  ASSERT_GE(choices.size(), 6);
  for (const WhatIf& choice : choices) {
    SCOPED_TRACE(choice.label);
    session.player().seek(paused);
    session.what_if(choice.fault);
    settle();
    ASSERT_EQ(session.replay().run().info.parent, "1");
    EXPECT_EQ(session.job(), 1);
    EXPECT_EQ(session.playhead(), (Playhead{paused.step + 1, paused.time + 1ns}));
    EXPECT_TRUE(session.replay().counts(paused) == counts);
    session.open_parent();
    settle();
    ASSERT_EQ(session.recorded_as(), "1");
  }
}

}  // namespace
}  // namespace mrlab::viz
