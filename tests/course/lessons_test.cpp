// The bundled lessons, and the ways in which people type an answer.
#include <fmt/core.h>
#include <re2/re2.h>

#include <cmath>
#include <functional>
#include <tuple>

#include "lesson/exercises.h"
#include "lesson/typed.h"
#include "study/desk.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> lesson_names() {
  std::vector<std::string> names;
  for (const Lesson& lesson : Lesson::bundled()) names.push_back(lesson.name);
  return names;
}

class Lessons : public Desk, public testing::WithParamInterface<std::string> {};

TEST_P(Lessons, TheSolutionPassesAndTheStarterAndTwoWrongAnswersDoNot) {
  const std::string verdicts = said("mrlab lesson verify " + GetParam());
  const Lesson lesson = Lesson::load(GetParam());
  for (const Language language : lesson.write.value_or(WriteExercise()).languages)
    EXPECT_THAT(verdicts, HasSubstr(fmt::format("the solution in {} gets full marks", name_of(language))));
  int wrong_answers = 0;
  re2::StringPiece rest(verdicts);
  for (std::string count;
       RE2::FindAndConsume(&rest, R"(with its feedback|wrong answers with feedback: (\d+))", &count);)
    wrong_answers += count.empty() ? 1 : std::stoi(count);
  EXPECT_GE(wrong_answers, 2) << verdicts;

  // An untouched start earns nothing, and right answers typed into it earn their points.
  said(fmt::format("mrlab lesson start {} work --student S42", GetParam()));
  if (lesson.write) return;
  EXPECT_EQ(json_of("mrlab lesson check work")["score"], 0);
  std::string answers;
  Monitor monitor;
  for (const Prediction& question : lesson.predictions)
    answers +=
        fmt::format("{}: {}\n", question.name,
                    answer_text(question, AnswerKey::of(question, Variant(lesson, "s42"), monitor).right));
  scratch_.write("work/answers.txt", answers);
  for (const auto& [name, bytes] : work_in(lesson, "solution", {})) scratch_.write("work/" + name, bytes);
  EXPECT_EQ(json_of("mrlab lesson check work")["score"], lesson.points());
  EXPECT_THAT(said("mrlab lesson list | grep ^" + GetParam()), HasSubstr("done"));
}

INSTANTIATE_TEST_SUITE_P(Bundled, Lessons, testing::ValuesIn(lesson_names()));

// A student who does as the text says, with no simulator.
TEST(Predictions, TheRulesThatTheLessonsTeachGiveTheirAnswers) {
  using Values = std::function<double(const char*)>;
  const auto splits = [](double size, double split) { return std::max(std::ceil(size / split - 0.1), 1.0); };
  const std::vector<std::tuple<const char*, const char*, std::function<double(const Values&)>>> rules = {
      {"blocks-replicas", "blocks", [](const Values& of) { return std::ceil(of("size") / 128); }},
      {"blocks-replicas", "last-block", [](const Values& of) { return std::fmod(of("size") - 1, 128) + 1; }},
      {"blocks-replicas", "disk", [](const Values& of) { return of("size") * of("replicas"); }},
      {"blocks-splits", "lines", [](const Values& of) { return std::floor(of("block") / 12) + 1; }},
      {"blocks-splits", "splits", [&](const Values& of) { return splits(of("size"), 128); }},
      {"blocks-splits", "large-splits", [&](const Values& of) { return splits(of("large"), 512); }},
      {"partitioning", "reducer", [](const Values& of) { return std::fmod(of("word"), of("reducers")); }},
      {"combiners", "mean-of-means",
       [](const Values& of) { return ((of("a") + of("b")) / 2 + of("c")) / 2; }},
      {"sort-buffer", "spills", [](const Values& of) { return std::ceil(960 / (0.8 * of("buffer"))); }},
      {"sort-buffer", "spilled", [](const Values& /*of*/) { return 120; }},
      {"locality", "fetches", [](const Values& of) { return of("maps") * of("reducers"); }},
      {"failures", "launched", [](const Values& of) { return of("maps") + of("crashes"); }},
      {"chained-jobs", "maps", [](const Values& of) { return of("reducers"); }},
      {"counters", "reduce-input",
       [](const Values& of) { return of("emitted") - of("combine_in") + of("combine_out"); }},
      {"counters", "splits", [](const Values& of) { return of("launched") - of("crashes"); }},
  };
  Monitor monitor;
  for (const auto& [lesson_name, question_name, rule] : rules) {
    const Lesson lesson = Lesson::load(lesson_name);
    const Prediction& question = *lesson.prediction(question_name);
    for (int student = 0; student < 20; ++student) {
      const Variant variant(lesson, fmt::format("u{}", 1000 + student));
      // A word of two letters stands for its hash code.
      const double answer = rule([&](const char* name) {
        const std::string& text = variant.values().at(name);
        return std::isdigit(text[0]) != 0 ? std::stod(text) : (31 + text[0]) * 31 + text[1];
      });
      const CheckResult result =
          AnswerKey::of(question, variant, monitor)
              .mark(question, variant, fmt::format("{}", answer), Disclosure::evidence);
      EXPECT_TRUE(result.is_passed) << variant.fill(question.question) << "\n" << result.feedback;
    }
  }
}

TEST(Predictions, AreTakenAsPeopleTypeThem) {
  const auto credit = [](const std::string& expected, const std::string& typed, std::int64_t unit = 0) {
    Prediction question;
    question.unit = unit;
    return match_answer(question, {expected}, typed).credit;
  };
  for (const char* typed :
       {"1024", "1,024", "1 024", "1.024", "1024.0", "１０２４", "about 1,024 records.", "4 x 256 = 1024"})
    EXPECT_EQ(credit("1024", typed), 1) << typed;
  for (const char* typed : {"2", "Two", "reducer 2", "#2", "part-r-00002", "2 splits"})
    EXPECT_EQ(credit("2", typed), 1) << typed;
  for (const char* typed :
       {"128 MB", "128m", "128MiB", "128", "0.125 GB", "134,217,728 bytes", "128 megabytes"})
    EXPECT_EQ(credit("134217728", typed, 1 << 20), 1) << typed;
  for (const char* typed : {"node3", "Node 3", "3", "NODE3."}) EXPECT_EQ(credit("node3", typed), 1) << typed;
  EXPECT_EQ(credit("2.5", "2,5") + credit("yes", "Y"), 2);
  for (const char* typed : {"2 or 3", "1, 2", "-2", "20", "2.1", "one or two", "?"})
    EXPECT_EQ(credit("2", typed), 0) << typed;
  EXPECT_EQ(credit("134217728", "128 KB", 1 << 20) + credit("node3", "node33"), 0);

  Prediction list;
  list.is_list = true;
  EXPECT_EQ(match_answer(list, {"node1", "node4"}, "Node 4 and 1").credit, 1);
  EXPECT_EQ(match_answer(list, {"node1", "node4"}, "node1").credit, 0.5);
  EXPECT_EQ(match_answer(list, {"node1", "node4"}, "1, 2, 3, 4").credit, 0);
}

TEST(Sheets, AreReadAsEditorsSaveThem) {
  const std::string utf16(
      "\xFF\xFE"
      "a\0:\0 \0"
      "7\0\r\0\n\0",
      14);
  EXPECT_EQ(Sheet::parse(utf16).value("a"), "7");
  const Sheet sheet =
      Sheet::parse("\xEF\xBB\xBF# note\r\n\r\nLast Block：“12 MB”\r\nmaps = 3 # I think\r\nseven\r\n");
  EXPECT_EQ(sheet.value("last-block"), "12 MB");
  EXPECT_EQ(sheet.value("maps"), "3");
  EXPECT_THAT(sheet.problems, testing::ElementsAre(HasSubstr("line 5")));
  EXPECT_EQ(Sheet::with("# why\nmaps = \nb = 1\n", "maps", "4"), "# why\nmaps = 4\nb = 1\n");
}

TEST(Outputs, AreComparedAsTheLessonSays) {
  EXPECT_EQ(output_difference("a\t1\nb\t2\n", "b\t2\r\na\t1\t\n", false, 0), "");
  EXPECT_THAT(output_difference("a\t1\nb\t2\n", "b\t2\na\t1\n", true, 0), HasSubstr("their order is not"));
  EXPECT_EQ(output_difference("a\t3.333\n", "a\t3.33\n", false, 0.01), "");
  EXPECT_THAT(output_difference("a\t3.333\n", "a\t3.3\n", false, 0.01), HasSubstr("lacks:\n  a\\t3.333"));
  EXPECT_THAT(output_difference("a\t1\n", "a\t1\na\t1\n", false, 0), HasSubstr("should not have"));
}

}  // namespace
}  // namespace mrlab::test
