#include <fmt/core.h>

#include "base/numbers.h"
#include "lesson/lesson.h"
#include "window/display.h"

namespace mrlab::test {
namespace {

TEST_F(Display, CompletesALesson) {
  ASSERT_EQ(mrlab({"lesson", "start", "blocks-replicas", "work", "--student", "s1"}).status, 0);
  const Lesson lesson = Lesson::load("blocks-replicas");
  const Variant variant(lesson, "s1");
  const int size = std::stoi(variant.values().at("size"));
  const auto go_on = [&] {
    const int step = state()["lesson_step"];
    click("next step");
    ASSERT_TRUE(becomes("lesson_step", step + 1));
  };
  const auto answer = [&](const std::string& text) {
    EXPECT_TRUE(shows("Predict first"));
    click("answer");
    ASSERT_TRUE(becomes("typing", true));
    type(text + "\n");
    EXPECT_TRUE(shows("Counters, at this step"));
    go_on();
  };
  open({"--lesson", "work"});
  EXPECT_TRUE(becomes("title", "A page in blocks"));
  EXPECT_TRUE(becomes("pointing", true));
  go_on();
  answer(fmt::format("{} blocks", divide_up(size, 128)));
  answer(fmt::format("{} MB", (size - 1) % 128 + 1));
  go_on();
  answer(std::to_string(size * std::stoi(variant.values().at("replicas"))));

  click("check work");
  EXPECT_TRUE(shows("6 of 10"));
  click("editor 1");
  ASSERT_TRUE(becomes("typing", true));
  type("hdfs dfs -D dfs.blocksize=32 -D dfs.replication=2 -put public/log.txt /log.txt\n");
  click("check work");
  EXPECT_TRUE(shows("10 of 10"));
  click("submit");
  EXPECT_TRUE(
      eventually([&] { return std::filesystem::exists(scratch_.path() / "work/blocks-replicas-s1.zip"); }));

  open({"--show", "lessons"});
  EXPECT_TRUE(shows("Done"));
  click("lesson:blocks-replicas");
  EXPECT_TRUE(becomes("lesson_step", 6));
}

class LessonPictures : public Display, public testing::WithParamInterface<int> {};

TEST_P(LessonPictures, EachStepIsTidyAndFindsWhatItPointsAt) {
  const Lesson lesson = Lesson::bundled().at(GetParam());
  for (int step = 0; step < count_of(lesson.steps); ++step) {
    SCOPED_TRACE(lesson.name + ": " + lesson.steps[step].heading);
    ASSERT_EQ(mrlab({"view", "--lesson", lesson.name, "--step", std::to_string(step + 1), "--size",
                     "1280x720", "--screenshot", "view.png", "--state-file", "state.json"})
                  .status,
              0);
    EXPECT_EQ(state()["notice"], "");
    EXPECT_EQ(state()["pointing"], !lesson.steps[step].cue.pointer.empty());
    EXPECT_EQ(state()["missing_glyphs"], 0);
    expect_tidy(state()["texts"], 1280, 720);
  }
}

INSTANTIATE_TEST_SUITE_P(Bundled, LessonPictures, testing::Range(0, count_of(Lesson::bundled())));

}  // namespace
}  // namespace mrlab::test
