// Drives the real window on a virtual display, with clicks and keys.
#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <map>
#include <thread>

#include "scenario/scenario.h"
#include "support/process.h"

namespace mrlab::test {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// False if it has not come true in time.
bool eventually(const std::function<bool()>& holds) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

class Display : public testing::Test {
 protected:
  void SetUp() override { start_display({}); }
  void TearDown() override {
    window_.reset();
    stop_display();
  }

  void stop_display() {
    ::kill(server_->id(), SIGTERM);
    server_->wait();
  }
  void start_display(const Words& options) {
    const Path number = scratch_.write("display", "");
    const int descriptor = ::open(number.c_str(), O_WRONLY);
    Words command = {"Xvfb",      "-displayfd", std::to_string(descriptor),
                     "-screen",   "0",          "1920x1080x24",
                     "-nolisten", "tcp",        "-noreset"};
    command.insert(command.end(), options.begin(), options.end());
    server_.emplace(command);
    ::close(descriptor);
    ASSERT_TRUE(eventually([&] { return read_file(number).ends_with('\n'); })) << "Xvfb did not start";
    environment_["DISPLAY"] = fmt::format(":{}", std::stoi(read_file(number)));
  }

  Words in_scratch(Words arguments) const {
    arguments.insert(arguments.begin(), {"env", "-C", scratch_.path(), MRLAB_PROGRAM});
    return arguments;
  }
  Outcome mrlab(const Words& arguments) const { return Process(in_scratch(arguments), environment_).wait(); }

  void open(Words arguments) {
    arguments.insert(arguments.begin(), {"view", "--size", "1280x720", "--state-file", "state.json"});
    std::filesystem::remove(scratch_.path() / "state.json");
    window_.emplace(in_scratch(arguments), environment_);
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch_.path() / "state.json"); }));
    xdotool({"search", "--sync", "--onlyvisible", "--name", "^mrlab$", "windowmove", "0", "0", "windowfocus",
             "--sync"});
  }

  Json state() const { return Json::parse(read_file(scratch_.path() / "state.json")); }
  // `place` is a JSON pointer without its first slash.
  testing::AssertionResult becomes(const std::string& place, const Json& expected) const {
    const auto value = [&] { return state().value(Json::json_pointer("/" + place), Json()); };
    if (eventually([&] { return value() == expected; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << place << " is " << value() << ", not " << expected;
  }
  bool shows(const std::string& text) const {
    return eventually([&] {
      return std::ranges::any_of(state()["texts"], [&](const Json& drawn) { return drawn["text"] == text; });
    });
  }

  void xdotool(Words arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = Process(arguments, environment_).wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  void press(Words keys) const {
    keys.insert(keys.begin(), "key");
    xdotool(keys);
  }
  // xdotool types a carriage return as Enter.
  void type(std::string text) const {
    std::ranges::replace(text, '\n', '\r');
    xdotool({"type", "--", text});
  }
  void point_at(const std::string& target, double across = 0.5, double down = 0.5) const {
    Json box;
    ASSERT_TRUE(eventually([&] { return !(box = state()["targets"][target]).is_null(); }))
        << "there is no " << target;
    const auto pixel = [&](int axis, double fraction) {
      return fmt::format("{:.0f}", box[axis].get<double>() + box[axis + 2].get<double>() * fraction);
    };
    xdotool({"mousemove", pixel(0, across), pixel(1, down)});
  }
  void click(const std::string& target, double across = 0.5, double down = 0.5) const {
    point_at(target, across, down);
    xdotool({"click", "1"});
  }

  Scratch scratch_;
  std::map<std::string, std::string> environment_ = {{"MRLAB_HOME", scratch_.path() / "home"},
                                                     {"LC_ALL", "C.UTF-8"}};
  std::optional<Process> server_;
  std::optional<Process> window_;
};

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
  // The top bar has five controls, and the second scenario comes after the first.
  press({"Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Return"});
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

void expect_tidy(const Json& texts, double width, double height) {
  EXPECT_GT(texts.size(), 30);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::array<double, 4> a = texts[i]["box"];
    EXPECT_FALSE(texts[i]["cut"]) << texts[i]["text"];
    EXPECT_TRUE(a[0] >= 0 && a[1] >= 0 && a[0] + a[2] <= width && a[1] + a[3] <= height) << texts[i]["text"];
    for (std::size_t j = 0; j < i; ++j) {
      const std::array<double, 4> b = texts[j]["box"];
      // A line's box is taller than its letters.
      const bool overlaps =
          std::min(a[0] + a[2], b[0] + b[2]) > std::max(a[0], b[0]) + 0.5 &&
          std::min(a[1] + a[3], b[1] + b[3]) > std::max(a[1], b[1]) + 0.25 * std::min(a[3], b[3]);
      EXPECT_FALSE(overlaps) << texts[i]["text"] << " and " << texts[j]["text"];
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
