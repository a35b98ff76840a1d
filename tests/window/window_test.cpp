#include <fmt/core.h>

#include <array>

#include "scenario/scenario.h"
#include "window/display.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

TEST_F(Display, OpensAScenarioAndStepsThroughIt) {
  open({});
  click("scenario:wordcount");
  ASSERT_TRUE(becomes("view", "flow"));
  click("next");
  press({"Right", "Next", "Next", "Prior"});
  EXPECT_TRUE(becomes("step", 3));
  EXPECT_THAT(state()["sentence"], HasSubstr("data-local"));
  press({"s"});
  EXPECT_TRUE(becomes("counters/SPILLED_RECORDS", 3));
  press({"f"});
  EXPECT_TRUE(becomes("counters/SHUFFLED_MAPS", 1));
  press({"End"});
  EXPECT_TRUE(becomes("counters/REDUCE_OUTPUT_RECORDS", 5));

  click("grain");
  click("grain:phase#2");
  ASSERT_TRUE(becomes("grain", "phase"));
  press({"Home", "Right"});
  EXPECT_TRUE(becomes("counters/REDUCE_OUTPUT_RECORDS", 0));
  EXPECT_TRUE(becomes("counters/MAP_OUTPUT_RECORDS", 8));
  type("..... ");
  EXPECT_TRUE(becomes("step", state()["last_step"]));
  EXPECT_TRUE(becomes("playing", false));
  press({"ctrl+q"});
  EXPECT_EQ(window_->wait().status, 0);
}

TEST_F(Display, OpensARecordedRunAndScrubsItsTimeline) {
  mrlab({"run", "locality"});
  open({});
  click("run:1");
  ASSERT_TRUE(becomes("recorded_as", "1"));
  const double duration = Json::parse(mrlab({"runs", "show", "1", "--json"}).out)["seconds"];
  point_at("timeline", 0.1);
  xdotool({"mousedown", "1"});
  point_at("timeline", 0.5);
  xdotool({"mouseup", "1"});
  EXPECT_TRUE(eventually([&] { return std::abs(state()["seconds"].get<double>() - duration / 2) < 0.1; }));
  xdotool({"click", "--repeat", "3", "4"});
  EXPECT_TRUE(eventually([&] { return state().value("timeline_seconds", duration) < duration / 2; }));

  click("tab:cluster");
  click("container:application master");
  EXPECT_TRUE(becomes("focus", "application master"));
  press({"Down", "Down", "3"});
  EXPECT_TRUE(becomes("focus", "map 2"));
  EXPECT_TRUE(shows("Counters of map 2"));
}

TEST_F(Display, FollowsAWordByClickAndBySearch) {
  open({"--scenario", "wordcount", "--step", "999"});
  click("word:World");
  EXPECT_TRUE(becomes("following", "World"));
  EXPECT_TRUE(shows("part-r-00000 gets World 2"));
  click("output:Bye");
  EXPECT_TRUE(becomes("following", "Bye"));
  type("/Hadoop\n");
  EXPECT_TRUE(becomes("following", "Hadoop"));
  press({"Home", "n"});
  EXPECT_TRUE(eventually(
      [&] { return state()["sentence"].get<std::string>().find("“Hello Hadoop”") != std::string::npos; }));
  press({"Escape"});
  EXPECT_TRUE(becomes("following", ""));
}

TEST_F(Display, EditsTheInputAndTogglesTheCombiner) {
  open({"--scenario", "wordcount", "--step", "999"});
  click("combiner");
  EXPECT_TRUE(becomes("counters/COMBINE_INPUT_RECORDS", 0));
  EXPECT_TRUE(becomes("counters/REDUCE_INPUT_RECORDS", 8));
  press({"c"});
  EXPECT_TRUE(becomes("counters/REDUCE_INPUT_RECORDS", 6));

  click("tab:edit");
  click("input");
  ASSERT_TRUE(becomes("typing", true));
  press({"ctrl+a"});
  type("cats %s ##x cats quit\nc1x");
  press({"BackSpace", "Escape"});
  EXPECT_TRUE(becomes("typing", false));
  EXPECT_TRUE(becomes("counters/MAP_OUTPUT_RECORDS", 4 + 6));
  EXPECT_TRUE(shows("%s") && shows("##x") && shows("c1"));
  EXPECT_EQ(state()["view"], "edit") << "typed letters must not act as shortcuts";

  click("Reducers up");
  EXPECT_TRUE(becomes("reduces", 2));
  click("Block size");
  ASSERT_TRUE(becomes("typing", true));
  type("16\n");
  EXPECT_TRUE(becomes("maps", 4));
  EXPECT_EQ(mrlab({"runs", "list", "--json"}).out, "[]\n");

  click("title");
  ASSERT_TRUE(becomes("typing", true));
  type("Cats\n");
  click("save scenario");
  ASSERT_TRUE(
      eventually([&] { return std::filesystem::exists(scratch_.path() / "home/scenarios/cats.toml"); }));
  EXPECT_THAT(mrlab({"run", "home/scenarios/cats.toml"}).out, HasSubstr("cats\t2\n"));
}

TEST_F(Display, EditingKeepsCharactersThatImGuiCannotHold) {
  scratch_.write("wide.toml", "[[input]]\ntext = '🐘 하둡 数据 単語 '");
  open({"--scenario", "wide.toml", "--show", "edit", "--step", "999"});
  click("input");
  ASSERT_TRUE(becomes("typing", true));
  type("x");
  EXPECT_TRUE(becomes("counters/MAP_OUTPUT_RECORDS", 5));
  EXPECT_TRUE(shows("\\u{1F418}") && shows("하둡"));
  EXPECT_EQ(state()["missing_glyphs"], 0);
}

TEST_F(Display, WorksFromTheKeyboardAlone) {
  open({});
  // The top bar has six controls, and the second scenario comes after the first.
  press({"Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Return"});
  EXPECT_TRUE(becomes("title", "A line across two blocks"));
  type("?");
  EXPECT_TRUE(becomes("help", true));
  press({"Escape", "Escape", "t", "ctrl+minus"});
  EXPECT_TRUE(becomes("help", false));
  EXPECT_TRUE(becomes("dark", true));
  EXPECT_TRUE(eventually([&] { return state()["scale"] < 0.95; }));
  press({"ctrl+0", "p"});
  EXPECT_TRUE(eventually([&] { return state()["presenting"] == true && state()["scale"] > 1.5; }));
  press({"p", "ctrl+s"});
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(scratch_.path() / "mrlab-flow.png"); }));
}

TEST_F(Display, BookmarksAreSavedBeforehandAndClickedThrough) {
  open({"--scenario", "spills", "--step", "12", "--follow", "rain"});
  press({"ctrl+b"});
  ASSERT_TRUE(becomes("bookmarks", 1));
  press({"3", "End", "ctrl+b"});
  ASSERT_TRUE(becomes("bookmarks", 2));

  open({});
  click("bookmark:0");
  EXPECT_TRUE(becomes("step", 11));
  EXPECT_TRUE(becomes("following", "rain"));
  type("]");
  EXPECT_TRUE(becomes("view", "task"));
  EXPECT_EQ(Json::parse(mrlab({"runs", "list", "--json"}).out).size(), 1);
}

TEST_F(Display, PutsPreviewsAndDeletesAFile) {
  scratch_.write("poem.txt", "the first line\n");
  open({});
  click("tab:files");
  click("command");
  type("hdfs dfs -put poem.txt /\n");
  EXPECT_TRUE(shows("the first line"));
  click("delete:/poem.txt");
  click("really delete");
  EXPECT_TRUE(shows("Deleted /poem.txt"));
  EXPECT_EQ(mrlab({"hdfs", "dfs", "-test", "-e", "/poem.txt"}).status, 1);
}

TEST_F(Display, ShowsWhyAJobFailed) {
  scratch_.write("bad.toml", "[streaming]\nmapper = 'ls /no-such-folder'\n[[input]]\ntext = 'a b'\n");
  open({"--scenario", "bad.toml"});
  press({"x", "3"});
  EXPECT_TRUE(shows("ls: cannot access '/no-such-folder': No such file or directory"));
  for (const auto& [key, view] : {std::pair("1", "flow"), {"2", "cluster"}, {"4", "edit"}}) {
    press({"End", "Down", key});
    EXPECT_TRUE(becomes("view", view));
  }
}

TEST_F(Display, AsksWhatIfANodeDiedAndPlaysOn) {
  open({"--scenario", "wordcount", "--show", "cluster", "--at", "5"});
  const int steps = state()["last_step"];
  point_at("node:node1", 0.9, 0.6);
  xdotool({"click", "3"});
  click("what if:Kill node1#1");
  ASSERT_TRUE(becomes("parent", "1"));
  EXPECT_TRUE(becomes("recorded_as", "2"));
  EXPECT_THAT(state()["sentence"], HasSubstr("Node1 dies"));
  EXPECT_NEAR(state()["seconds"], 5, 1e-6);
  EXPECT_TRUE(shows("dead, not yet noticed"));

  press({"Escape"});
  point_at("lane:node1");
  xdotool({"click", "3"});
  click("what if:Bring back node1#1");
  ASSERT_TRUE(becomes("parent", "2"));
  press({"End"});
  EXPECT_TRUE(becomes("counters/REDUCE_OUTPUT_RECORDS", 5));
  click("parent");
  ASSERT_TRUE(becomes("recorded_as", "2"));
  click("parent");
  EXPECT_TRUE(becomes("last_step", steps));

  press({"Home", "w"});
  EXPECT_TRUE(eventually([&] { return state()["targets"].contains("what if:Make it 10× slower#2"); }));
}

TEST_F(Display, WithoutOpenGlSaysSo) {
  stop_display();
  start_display({"-extension", "GLX"});
  const Outcome outcome = mrlab({"view"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("this display has no OpenGL 3"));
}

TEST_F(Display, RealJobsAreTidyInEveryView) {
  for (const char* file : {"count.jhist", "failing.jhist", "count.log"}) {
    ASSERT_EQ(mrlab({"runs", "import", Path(MRLAB_SOURCE_DIR) / "tests/history/fixtures" / file}).status, 0);
    for (const char* view : {"flow", "cluster", "task", "edit"}) {
      SCOPED_TRACE(fmt::format("{} of {}", view, file));
      const Outcome outcome = mrlab({"view", "last", "--show", view, "--at", "11", "--size", "1280x720",
                                     "--screenshot", "view.png", "--state-file", "state.json"});
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      expect_tidy(state()["texts"], 1280, 720);
      EXPECT_THAT(state()["texts"].dump(), HasSubstr("A real job"));
    }
  }
}

class Pictures : public Display, public testing::WithParamInterface<std::string> {};

TEST_P(Pictures, NoTextOverlapsIsCutOffOrLeavesTheWindow) {
  const Scenario scenario = load_scenario(GetParam());
  Words source = {"view", "--scenario", GetParam()};
  std::array times = {"6.3", "99"};
  if (!scenario.faults.empty()) times = {"19.5", "660"};
  if (scenario.stands_for > 0) {
    ASSERT_EQ(mrlab({"run", GetParam(), "--json"}).status, 0);
    source = {"view", "last"};
    times = {"99", "240.5"};
  }
  for (const auto& [width, height] : {std::pair(1280, 720), {1920, 1080}}) {
    for (const char* view : {"start", "flow", "cluster", "task", "edit"}) {
      for (const char* seconds : times) {
        SCOPED_TRACE(fmt::format("{} at {} s, {}x{}", view, seconds, width, height));
        Words command = source;
        command.insert(command.end(),
                       {"--show", view, "--at", seconds, "--size", fmt::format("{}x{}", width, height),
                        "--screenshot", "view.png", "--state-file", "state.json"});
        const Outcome outcome = mrlab(command);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_GT(read_file(scratch_.path() / "view.png").size(), 60'000)
            << "a blank picture packs far smaller";
        expect_tidy(state()["texts"], width, height);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Bundled, Pictures, testing::ValuesIn(bundled_scenarios()));

}  // namespace
}  // namespace mrlab::test
