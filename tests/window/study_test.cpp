#include <fmt/core.h>

#include "window/display.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

TEST_F(Display, ComparesAnEditWithThePreviousRunInOneClick) {
  open({"--scenario", "combiner-effect"});
  click("combiner");
  ASSERT_TRUE(becomes("combiner", false));
  click("compare previous");
  ASSERT_TRUE(becomes("view", "compare"));
  EXPECT_TRUE(shows("job.combiner: true → false") && shows("The outputs are identical."));
  press({"Home", "Right"});
  EXPECT_TRUE(shows("A waits for map 0: start  ·  B waits for map 0: start"));
  click("timeline", 0.5);
  EXPECT_TRUE(eventually([&] { return state()["seconds"] > 8 && state()["compared_seconds"] < 9; }));
  press({"r"});
  EXPECT_TRUE(shows("mapreduce.job.reduces: 2 → 3"));
}

TEST_F(Display, SweepsSavesTheTableAndOpensAPoint) {
  open({"--scenario", "wordcount", "--show", "sweep"});
  click("run sweep");
  click("save csv");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch_.path() / "mrlab-sweep.csv"); }));
  EXPECT_THAT(read_file(scratch_.path() / "mrlab-sweep.csv"), HasSubstr("\r\n8,off,succeeded,"));
  click("point:6");
  EXPECT_TRUE(becomes("reduces", 4));
  EXPECT_TRUE(becomes("combiner", false));
  EXPECT_TRUE(becomes("view", "flow"));
}

TEST_F(Display, LeadsFromAMistakeToTheRunsThatShowIt) {
  open({"--scenario", "mean-wrong"});
  click("findings");
  EXPECT_TRUE(shows("averaging-combiner"));
  click("check");
  click("show averaging-combiner");
  EXPECT_TRUE(shows("The outputs differ in 2 keys."));
}

TEST_F(Display, NamesSearchesExportsAndDeletesRuns) {
  mrlab({"run", "wordcount"});
  mrlab({"run", "skew"});
  open({});
  click("about run:1");
  click("run note");
  ASSERT_TRUE(becomes("typing", true));
  type("for Monday");
  click("export run");
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(scratch_.path() / "mrlab-run-1.sqlite"); }));
  click("save run");
  EXPECT_TRUE(shows("for Monday"));
  click("search");
  ASSERT_TRUE(becomes("typing", true));
  type("monday");
  EXPECT_TRUE(becomes("targets/run:2", Json()));
  click("about run:1");
  click("delete run");
  ASSERT_TRUE(shows("Really delete"));
  click("delete run");
  EXPECT_TRUE(shows("No run has these words."));
  EXPECT_EQ(Json::parse(mrlab({"runs", "list", "--json"}).out).size(), 1);
}

TEST_F(Display, TheStudyViewsAreTidy) {
  for (const char* scenario : {"mean", "mean-wrong"}) mrlab({"run", scenario});
  for (const auto& [width, height] : {std::pair(1280, 720), {1920, 1080}}) {
    for (Words command :
         {Words{"1", "2"}, {"2", "--check"}, {"1", "--vary", "nodes=1,2,4", "--vary", "combiner=on,off"}}) {
      SCOPED_TRACE(command[1]);
      command.insert(command.begin(), {"view", "--size", fmt::format("{}x{}", width, height), "--screenshot",
                                       "view.png", "--state-file", "state.json"});
      ASSERT_EQ(mrlab(command).status, 0);
      EXPECT_GT(state()["texts"].size(), 30);
      expect_tidy(state()["texts"], width, height);
    }
  }
}

}  // namespace
}  // namespace mrlab::test
