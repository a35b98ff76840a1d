#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"
#include "viz/model/cluster_layout.h"
#include "viz/model/commands.h"
#include "viz/model/flow_layout.h"
#include "viz/model/knobs.h"
#include "viz/model/merge_tree.h"
#include "viz/model/stand_ins.h"
#include "viz/model/task_state.h"
#include "viz/model/timeline_layout.h"

namespace mrlab::viz {
namespace {

using namespace test;
using testing::HasSubstr;

constexpr Rect flow_area = {12, 100, 1000, 370};

bool lies_within(const Rect& inner, const Rect& outer) {
  return inner.x >= outer.x - 0.6F && inner.y >= outer.y - 0.6F && inner.right() <= outer.right() + 0.6F &&
         inner.bottom() <= outer.bottom() + 0.6F;
}

void expect_apart_and_within(const std::vector<Rect>& rects, const Rect& area) {
  for (std::size_t i = 0; i < rects.size(); ++i) {
    ASSERT_TRUE(lies_within(rects[i], area));
    for (std::size_t j = 0; j < i; ++j) ASSERT_TRUE(rects[i].within(rects[j].inset(0.1F)).is_empty());
  }
}

FlowLayout flow_at(FlowModel& model, StepId step, StepId arrived_from, Rect area = flow_area,
                   std::optional<TaskId> focus = {}) {
  FlowScroll scroll;
  return lay_out_flow(model, {area, step, arrived_from, focus, false, 8.4F}, scroll);
}

TEST(FlowLayout, NothingOverlapsOrLeavesTheViewAtAnyStep) {
  Random random(1, "flow");
  for (int round = 0; round < 60; ++round) {
    const Replay replay(simulate(random_scenario(random)).last());
    const KeyPath path(replay, "lb");
    FlowModel model(replay, round % 2 == 0 ? &path : nullptr);
    for (int moment = 0; moment < 15; ++moment) {
      const StepId step = random.below(replay.last_step() + 1);
      const FlowLayout layout =
          flow_at(model, step, step - 3, flow_area, random.below(count_of(replay.work().tasks)));
      std::vector<Rect> cards(layout.cards.size());
      std::vector<Rect> chips(layout.chips.size());
      std::ranges::transform(layout.cards, cards.begin(), &FlowLayout::PlacedCard::rect);
      std::ranges::transform(layout.chips, chips.begin(), &FlowLayout::PlacedChip::rect);
      expect_apart_and_within(cards, flow_area);
      expect_apart_and_within(chips, flow_area);
      ASSERT_FALSE(chips.empty() && replay.work().calls.size() > 500);
    }
  }
}

TEST(FlowLayout, ShowsTwentyMapsAndEightReducersAtOnce) {
  Random random(1, "twenty");
  const Replay replay(simulate(scenario_with({{"f", random_words(random, 2100, 50).substr(0, 2000)}},
                                             {"dfs.blocksize=100", "mapreduce.job.reduces=8"}))
                          .last());
  FlowModel model(replay, nullptr);
  const FlowLayout layout = flow_at(model, replay.last_step(), replay.last_step(), flow_area, 11);
  EXPECT_EQ(layout.cards.size(), 28);
  EXPECT_TRUE(layout.cards.at(11).is_open);
}

TEST(FlowLayout, PairsFoldTogetherInTheCombiner) {
  const Replay replay(simulate(load_scenario("wordcount")).last());
  FlowModel model(replay, nullptr);
  const auto call = static_cast<CallId>(std::ranges::find(replay.work().calls, "Hadoop", &Call::key) -
                                        replay.work().calls.begin());
  const StepId step = replay.step_of(StepKind::call_made, call);
  const std::vector<FlowLayout::Mover> movers = flow_at(model, step, step - 1).movers;
  ASSERT_EQ(movers.size(), 2);
  EXPECT_NE(movers[0].from.y, movers[1].from.y);
  EXPECT_EQ(movers[0].to.y, movers[1].to.y);
  EXPECT_EQ(movers[1].chip->key + movers[1].chip->value, "Hadoop1");
  EXPECT_TRUE(flow_at(model, step, step).movers.empty());
}

TEST(FlowModel, ShowsWhichMapReadsALineThatCrossesABlock) {
  const Replay replay(simulate(load_scenario("block-boundary")).last());
  FlowModel model(replay, nullptr);
  model.set_line_width(40);
  const Chip reader = model.card(0, 0)[Column::input].back();
  EXPECT_EQ(reader.key.substr(reader.split_ends_at.value()), " lines");
  const Chip skipper = model.card(1, 0)[Column::input].front();
  EXPECT_EQ(std::tuple(skipper.kind, skipper.key, skipper.value),
            std::tuple(Chip::Kind::skipped, " lines", "map 0"));
}

TEST(FlowModel, SumsUpWhatIsTooMuchToDrawAndSaysSo) {
  Random random(1, "sum");
  const Replay replay(
      simulate(scenario_with({{"f", random_words(random, 900'000, 5000)}}, {"mapreduce.job.reduces=2"}))
          .last());
  FlowModel model(replay, nullptr);
  const FlowLayout layout = flow_at(model, replay.last_step(), replay.last_step());
  for (const auto& card : layout.cards) EXPECT_NE(card.note, "");
  EXPECT_EQ(model.card(0, replay.last_step())[Column::map].front().key, "lb");
  EXPECT_EQ(std::ranges::count_if(layout.links, [](const auto& link) { return link.ribbon_width > 0; }), 2);
}

TEST(TimelineLayout, CostsWhatIsOnScreenAndZoomsDownToEverySpan) {
  const Replay replay(
      simulate(scenario_with({{"f", std::string(30'000, '\n')}}, {"dfs.blocksize=10"})).last());
  constexpr Rect area = {0, 0, 300, 140};
  float scroll = 0;
  TimeWindow window = TimeWindow::whole(replay);
  const TimelineLayout whole = lay_out_timeline(replay, nullptr, window, area, scroll);
  EXPECT_LT(whole.bars.size(), replay.timeline().spans.size() / 2);

  window.zoom(100, 50, TimeWindow::whole(replay));
  const TimelineLayout close = lay_out_timeline(replay, nullptr, window, area, scroll);
  EXPECT_EQ(close.bars.size(), std::ranges::count_if(replay.timeline().spans, [&](const Span& span) {
              return to_seconds(span.end) > window.start && to_seconds(span.start) < window.end;
            }));
  window.pan(1e9, TimeWindow::whole(replay));
  EXPECT_DOUBLE_EQ(window.end, to_seconds(replay.timeline().end));
}

TEST(ClusterLayout, EveryNodeHasItsOwnPlaceInItsRack) {
  for (const auto& [nodes, racks] : {std::pair(1, 1), {4, 2}, {7, 2}, {9, 3}, {60, 2}, {30, 30}, {1800, 2}}) {
    const Topology topology(nodes, racks);
    const ClusterLayout layout = lay_out_cluster(topology, flow_area);
    expect_apart_and_within(layout.nodes, flow_area);
    for (NodeId node = 0; node < nodes; ++node) {
      ASSERT_TRUE(lies_within(layout.nodes.at(node), layout.racks[topology.rack_of(node)]) &&
                  layout.nodes[node].w >= 5);
    }
  }
}

TEST(TaskState, TheBufferFillsToItsThresholdAndTheTreeKeepsEveryPair) {
  const Replay replay(simulate(load_scenario("spills")).last());
  const StepId full = replay.step_of(StepKind::operation_ended, 0);
  EXPECT_EQ(buffer_fill(replay, 0, {}), 0);
  EXPECT_GE(buffer_fill(replay, 0, replay.at_step(full)), replay.run().info.spill_threshold);
  EXPECT_EQ(buffer_fill(replay, 0, replay.at_step(replay.step_of(StepKind::operation_ended, 1))), 0);

  const MergeTree tree = merge_tree(replay, nullptr, 0, 0);
  EXPECT_EQ(std::pair(tree.leaves, tree.levels), std::pair(4, 3));
  EXPECT_EQ(tree.nodes.back().records, replay.work().segment(0, 0).records);
  EXPECT_THAT(replay.run().info.map_source, testing::AllOf(testing::HasSubstr("output.emit(word, 1);"),
                                                           testing::Not(testing::HasSubstr("sum"))));
}

TEST(Player, StepsByGrainAndBackAgain) {
  const Replay replay(simulate(load_scenario("wordcount")).last());
  for (const auto& [grain, presses] :
       {std::pair(Grain::record, replay.last_step()), {Grain::event, 18}, {Grain::phase, 7}}) {
    const Player::Manner manner{grain};
    Player player(replay, manner);
    std::vector<Playhead> way;
    for (; !player.is_at_end(); player.step(1)) way.push_back(player.playhead());
    EXPECT_EQ(count_of(way), presses);
    for (; !way.empty(); way.pop_back()) {
      player.step(-1);
      ASSERT_EQ(player.playhead(), way.back());
    }
  }
}

TEST(Player, GivesEveryStepTheSameTimeHoweverLongTheClusterIdles) {
  Scenario scenario = load_scenario("wordcount");
  scenario.cluster.task_start_seconds = 600;
  const Replay replay(simulate(scenario).last());
  Player::Manner manner;
  Player player(replay, manner);
  std::vector<int> frames_at(replay.last_step() + 1);
  player.toggle_play();
  for (SimTime before{}; player.is_playing(); player.update(1.0 / 60)) {
    ASSERT_GE(player.playhead().time, std::exchange(before, player.playhead().time));
    ++frames_at[player.told_step()];
  }
  frames_at.pop_back();
  EXPECT_THAT(frames_at, testing::Each(testing::AllOf(testing::Ge(83), testing::Le(85))));

  manner = {Grain::record, 4, true};
  player.toggle_play();
  player.update(2);
  EXPECT_DOUBLE_EQ(to_seconds(player.playhead().time), 8);
}

TEST(StandIns, GiveBackWhatTheyHid) {
  StandIns stand_ins;
  const std::string text = "a 🐘 하둡 \uE000 🐘 𠀋";
  EXPECT_EQ(stand_ins.hide(text).find('\xF0'), std::string::npos);
  EXPECT_EQ(stand_ins.restore(stand_ins.hide(text)), text);
}

class SessionTest : public testing::Test {
 protected:
  SessionTest() {
    session_.open_scenario("wordcount");
    settle();
  }
  void settle() {
    for (; !session_.is_settled(); session_.update(0)) std::this_thread::yield();
  }
  std::int64_t total(Counter which) const { return counter(session_.replay().run(), which); }

  Scratch scratch_;
  Workspace workspace_{scratch_.path() / "home"};
  Session session_{workspace_, [] {}};
};

TEST_F(SessionTest, OnlyTheLatestEditShowsAndNoneIsRecorded) {
  for (int press = 0; press < 5; ++press) perform(Command::more_reducers, session_);
  settle();
  EXPECT_EQ(session_.replay().work().reduces, 6);
  EXPECT_TRUE(workspace_.run_ids().empty());
  session_.keep();
  session_.keep();
  settle();
  EXPECT_EQ(workspace_.run_ids().size(), 1);
}

TEST_F(SessionTest, SteppingLeadsThroughAChain) {
  session_.open_scenario("grep");
  settle();
  perform(Command::last, session_);
  perform(Command::next, session_);
  EXPECT_EQ(std::pair(session_.job(), session_.playhead().step), std::pair(1, 0));
  perform(Command::previous, session_);
  EXPECT_EQ(session_.job(), 0);
  EXPECT_TRUE(session_.player().is_at_end());
}

TEST_F(SessionTest, CodeFromElsewhereRunsOnlyWithConsentAndStaysMarked) {
  session_.open_scenario("streaming");
  settle();
  session_.keep();
  settle();
  std::filesystem::copy(workspace_.file_of(1), scratch_.path() / "given.sqlite");
  session_.open_run(scratch_.path() / "given.sqlite");
  settle();
  for (const bool consents : {false, true}) {
    perform(Command::more_reducers, session_);
    ASSERT_TRUE(session_.awaits_consent());
    EXPECT_FALSE(session_.is_busy());
    session_.answer(consents);
    settle();
    EXPECT_EQ(session_.replay().work().reduces, consents ? 2 : 1);
    EXPECT_EQ(session_.study().previous().has_value(), consents);
  }
  session_.save_as_scenario("Mine now");
  EXPECT_THAT(session_.notice().value().text, HasSubstr("outside the sandbox"));
  session_.keep();
  settle();
  EXPECT_TRUE(HeldRun::read(workspace_, "2").has_foreign_code);
}

TEST_F(SessionTest, DroppedFilesAreUploadedAndDeletedByTheirExactNames) {
  FileBrowser& files = session_.files();
  const auto finish = [&] {
    for (; files.is_busy(); session_.update(0)) std::this_thread::yield();
  };
  session_.show(View::files);
  finish();
  session_.open_dropped({scratch_.write("ab", "kept"), scratch_.write("a*", "starred")});
  finish();
  ASSERT_EQ(files.snapshot().entries.size(), 2) << files.reply().text;
  session_.update(0.1);
  EXPECT_GT(files.written(0, 0), files.written(0, 2));
  files.remove(files.snapshot().folder + "/a*");
  files.open("ab");
  finish();
  EXPECT_EQ(files.snapshot().entries.size(), 1);
  EXPECT_EQ(files.snapshot().file.value().preview, "kept");
  files.type("hdfs dfs -cat ab | wc");
  EXPECT_THAT(files.reply().text, HasSubstr("mrlab shell"));
}

TEST_F(SessionTest, AFailedOrCancelledEditKeepsTheOldRun) {
  session_.edit([](Scenario& scenario) { scenario.configuration.set("mapreduce.map.memory.mb=99999"); });
  settle();
  EXPECT_THAT(session_.notice().value().text, HasSubstr("maximum-allocation-mb"));
  session_.edit([](Scenario& scenario) { reducers_knob().type(scenario, "lots"); });
  EXPECT_THAT(session_.notice().value().text, HasSubstr("Reducers must be from 0 to 10,000"));

  session_.open_scenario("wordcount");
  settle();
  perform(Command::more_reducers, session_);
  perform(Command::escape, session_);
  settle();
  EXPECT_EQ(session_.replay().work().reduces, 1);
  EXPECT_EQ(reducers_knob().get(*session_.draft()), 1);
}

TEST_F(SessionTest, DroppedFilesReplaceTheInputOrJoinItInTheEditView) {
  session_.open_dropped({scratch_.write("one.txt", "a b c\n")});
  settle();
  EXPECT_EQ(total(Counter::map_output_records), 3);
  session_.show(View::edit);
  session_.open_dropped({scratch_.write("folder/two.txt", "d e\n").parent_path()});
  settle();
  EXPECT_EQ(total(Counter::map_output_records), 5);
  EXPECT_EQ(session_.draft()->inputs.at(1).name, "two.txt");
  session_.open_dropped({scratch_.path() / "missing"});
  settle();
  EXPECT_TRUE(session_.notice().value().is_error);
  EXPECT_EQ(session_.draft()->inputs.size(), 2);
}

TEST_F(SessionTest, ASavedScenarioJoinsTheLibraryAndOverwritesNothing) {
  perform(Command::toggle_combiner, session_);
  for (int round = 0; round < 2; ++round) session_.save_as_scenario("../My Class");
  settle();
  EXPECT_FALSE(load_scenario((workspace_.home() / "scenarios/my-class.toml").string()).use_combiner);
  EXPECT_EQ(session_.library().scenarios.size(), bundled_scenarios().size() + 2);
  EXPECT_EQ(session_.library().scenarios.back().title, "../My Class");
}

TEST_F(SessionTest, ABookmarkComesBackInAnotherWindow) {
  session_.show(View::task);
  session_.player().seek(session_.replay().at_step(17));
  session_.follow("bad \xFF key");
  perform(Command::add_bookmark, session_);
  settle();

  Session later(workspace_, [] {});
  perform(Command::next_bookmark, later);
  while (later.is_busy()) later.update(0);
  EXPECT_EQ(std::tuple(later.view(), later.playhead().step, later.path()->key()),
            std::tuple(View::task, 17, "bad \xFF key"));
  EXPECT_EQ(later.draft()->inputs.size(), 2);
}

TEST_F(SessionTest, BrokenPreferencesAreReportedAndLeftAlone) {
  const Path file = scratch_.write("home/window.json", "{\"bookmarks\": [oops");
  perform(Command::toggle_theme, session_);
  EXPECT_TRUE(session_.preferences().is_dark);
  EXPECT_THAT(session_.notice().value().text, HasSubstr("mend or delete it"));
  EXPECT_THAT(read_file(file), HasSubstr("oops"));
}

TEST(Shortcuts, EveryCommandHasItsOwnKey) {
  std::set<Command> commands;
  for (const Shortcut& shortcut : shortcuts()) {
    for (const auto& [key, command] : shortcut.keys) {
      EXPECT_EQ(command_for(key), command) << key;
      commands.insert(command);
    }
  }
  EXPECT_EQ(commands.size(), static_cast<std::size_t>(Command::quit) + 1);
}

}  // namespace
}  // namespace mrlab::viz
