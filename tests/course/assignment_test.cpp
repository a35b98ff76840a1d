// An assignment's whole round, and a class's grades.
#include <fmt/core.h>

#include <cmath>
#include <csignal>
#include <thread>

#include "course/classroom.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(Classroom, AnAssignmentGoesFromItsAuthorToItsGrades) {
  scratch_.write("catches.txt", "gull 1\ngull 2\ntern 3\ngull 4\nsecretboat 50\ntern 6\n");
  said(
      "mrlab lesson new fish --data catches.txt --solution sums/solution/python --question example=1 "
      "--question code=5 --question variations=2 --question splits=2");
  EXPECT_THAT(said("mrlab lesson verify fish"), HasSubstr("there are 10 points"));
  scratch_.write("fish/my notes.txt", "secretboat");
  said("mrlab lesson export fish handout.zip");
  for (const auto& [name, bytes] : unzip(read_file(scratch_.path() / "handout.zip")))
    EXPECT_THAT(name + bytes, AllOf(Not(HasSubstr("secretboat")), Not(HasSubstr("Counter()")),
                                    Not(HasSubstr("SELECT")), Not(HasSubstr("hidden/"))));

  EXPECT_THAT(refusal_of("mrlab lesson start handout.zip work"), HasSubstr("--student"));
  said("mv fish away && mrlab lesson start handout.zip work --student s7 && rm handout.zip");
  EXPECT_THAT(said("mrlab lesson check work"),
              AllOf(HasSubstr("The output lacks:\n      gull\\t3"), HasSubstr("0 of 1 points. Another 9")));
  for (const auto& [name, bytes] : right) scratch_.write("work/" + name, bytes);
  const std::string questions = read_file(scratch_.path() / "work/answers.txt");
  const int megabytes = std::stoi(questions.substr(questions.find("file has ") + 9));
  scratch_.write("work/answers.txt",
                 questions + fmt::format("Splits: {} splits\n", std::ceil(megabytes / 128.0 - 0.1)));
  EXPECT_THAT(said("cd work && mrlab lesson check"),
              AllOf(HasSubstr("splits: marked later"), HasSubstr("1 of 1 points")));
  said("mkdir class && cp \"$(mrlab lesson submit work)\" class/ && mv away fish");

  const Json grades = json_of("mrlab grade fish class");
  EXPECT_EQ(grades.at(0)["score"], 10) << grades.dump(1);
  EXPECT_EQ(grades[0]["id"], "s7");
  EXPECT_THAT(refusal_of("mrlab grade work/.lesson class"), HasSubstr("a student's copy"));
}

TEST_F(Classroom, VerifySaysWhatIsWrongWithALesson) {
  const auto verdict = [&](const std::string& from, const std::string& to) {
    scratch_.write("sums/lesson.toml", absl::StrReplaceAll(lesson_text, {{from, to}}));
    const Outcome outcome = typed("mrlab lesson verify sums");
    EXPECT_EQ(outcome.status, 1);
    return outcome.out + outcome.err;
  };
  const std::string question =
      "[[predict]]\nname = 'q'\nquestion = '${size}?'\nscenario = 'wordcount'\nanswer = 'SELECT mops FROM "
      "run'\n[write]";
  EXPECT_THAT(verdict("points = 4", "pionts = 4"), AllOf(HasSubstr("lesson.toml:13"), HasSubstr("points")));
  EXPECT_THAT(verdict("hidden/catches", "hidden/catch"), HasSubstr("the lesson has no “hidden/catch”"));
  EXPECT_THAT(verdict("hidden/catches", "public/example"), HasSubstr("which students get"));
  EXPECT_THAT(verdict("[\"python\"]", "['python', 'java']"), HasSubstr("no solution/java"));
  EXPECT_THAT(verdict("points = 4", "measure = 'jobs'\nat_most = 0"),
              HasSubstr("the solution in python does not pass Unseen"));
  EXPECT_THAT(verdict("[write]", question),
              AllOf(HasSubstr("no such column: mops"), HasSubstr("${size}, which is not among")));
  said("mkdir sums/starter && cp -r sums/solution/python sums/starter");
  EXPECT_THAT(verdict("", ""), HasSubstr("the starter in python gets full marks already"));
}

TEST_F(Classroom, TheTeacherChoosesHowMuchFeedbackShows) {
  hand_in("ada", changed({{"+= int", "= int"}}));
  hand_in("bo", changed({{"# begin", "sys.exit(sys.stdin.read())"}}));
  scratch_.write("sums/public/example", "gull 1\n");
  grade();
  EXPECT_THAT(
      report("feedback/ada.md"),
      HasSubstr(
          "The input file catches:\n      “auk 5”\n      “auk 6”\n    The output lacks:\n      auk\\t11"));
  EXPECT_THAT(said("mrlab trace 'class-grades/feedback/ada, run 1.sqlite' auk"), HasSubstr("auk 6"));
  for (const std::string level : {"diagnosis", "verdict"}) {
    scratch_.write("sums/lesson.toml", absl::StrReplaceAll(lesson_text, {{"evidence", level}}));
    EXPECT_THAT(grade()["ada"]["checks"][1]["feedback"],
                HasSubstr(level == "verdict" ? "Not passed." : "depends on the order"));
    EXPECT_THAT(said("cat class-grades/feedback/*"), AllOf(HasSubstr("gull"), Not(HasSubstr("auk"))));
  }
}

TEST_F(Classroom, WorkIsGradedAsPeopleSaveAndZipIt) {
  const Files windows = changed({{"\n", "\r\n"}});
  Files nested;
  add_within(nested, "과제 1/src", windows);
  nested["__MACOSX/과제 1/src/._mapper.py"] = "\x05\x16\x07";
  hand_in("", {{"김 하나.zip", zip_of(nested)},
               {"twice.zip", zip_of({{"inner.ZIP", zip_of(right)}})},
               {"slashes.zip",
                zip_of({{"a\\mapper.py", right.at("mapper.py")}, {"a\\reducer.py", right.at("reducer.py")}})},
               {"broken.zip", "PK\x03\x04"},
               {"Thumbs.db", ""},
               {"notes.pdf", ""}});
  hand_in("notepad", {{"Mapper.py.txt", "\xEF\xBB\xBF" + windows.at("mapper.py")},
                      {"reducer (1).py", windows.at("reducer.py")}});
  hand_in("named", {{"sum_mapper.py", right.at("mapper.py")}, {"sum_reducer.py", right.at("reducer.py")}});
  hand_in("half", {{"mapper.py", right.at("mapper.py")}});
  const Json grades = grade();
  EXPECT_EQ(grades.size(), 7);
  for (const char* student : {"김 하나", "twice", "slashes", "notepad", "named"})
    EXPECT_EQ(grades[student]["score"], 5) << grades[student];
  EXPECT_THAT(grades["broken"]["notes"].dump(), HasSubstr("not a whole zip"));
  EXPECT_EQ(grades["half"]["checks"][0]["feedback"], "There is no reducer.py.");
  EXPECT_THAT(report("summary.md"), AllOf(HasSubstr("| 2 | no code to run |"), HasSubstr("notes.pdf")));
}

TEST_F(Classroom, FillsInCanvassGradebook) {
  hand_in("", {{"doejane_11_900_mapper.py", "print()"},
               {"doejane_11_905_mapper-1.py", right.at("mapper.py")},
               {"doejane_11_901_reducer.py", right.at("reducer.py")},
               {"roerichard_LATE_12_910_work.zip", zip_of({{"student.txt", "student = j11"}})},
               {"stranger_99_911_mapper.py", ""}});
  const std::string heading = "Student,ID,SIS User ID,Quiz (7),Sums (8)\r\n    Points Possible,,,3,20\r\n";
  scratch_.write(
      "book.csv",
      heading + "\"Doe, Jane\",11,j11,2,\r\n\"Roe, Richard\",12,r12,1,\r\n\"Poe, Ann\",13,a13,3,\r\n");
  said("cd class && python3 -m zipfile -c ../class.zip * && cd .. && rm -r class");
  said("mrlab grade sums class.zip --gradebook book.csv");
  EXPECT_EQ(
      report("gradebook.csv"),
      heading + "\"Doe, Jane\",11,j11,2,20\r\n\"Roe, Richard\",12,r12,1,0\r\n\"Poe, Ann\",13,a13,3,\r\n");
  EXPECT_THAT(
      report("summary.md"),
      AllOf(HasSubstr("## Late\n\n- roerichard"), HasSubstr("## Missing\n\n- Poe, Ann"),
            HasSubstr("“j11”, which is not that of “Roe, Richard”"), HasSubstr("stranger: no one row")));
}

TEST_F(Classroom, FillsInMoodlesWorksheetAsAEuropeanSpreadsheetSavesIt) {
  hand_in("Zoë Ng_41_assignsubmission_file_", right);
  hand_in("Zoë Ng_42_assignsubmission_file", {{"mapper.py", ""}});
  const std::string heading = "\xEF\xBB\xBFIdentifier;Full name;Status;Grade;Maximum Grade\r\n";
  scratch_.write("book.csv", heading +
                                 "Participant 41;Zoë Ng;Submitted for grading - 2 hours "
                                 "late;;7,50\r\n\r\nParticipant 42;Zoë Ng;Submitted for grading;;7,50\r\n");
  EXPECT_EQ(grade("--gradebook book.csv")["Zoë Ng 41"]["late"], true);
  EXPECT_EQ(report("gradebook.csv"),
            heading +
                "Participant 41;Zoë Ng;Submitted for grading - 2 hours late;7,5;7,50\r\nParticipant 42;Zoë "
                "Ng;Submitted for grading;0;7,50\r\n");
  EXPECT_THAT(refusal_of("mrlab grade sums class --gradebook book.csv --column Grad"),
              HasSubstr("the nearest is Grade"));
}

TEST_F(Classroom, RegradingShowsWhatMovedAndKeepsTheTeachersScores) {
  hand_in("007", right);
  hand_in("ada", right);
  hand_in("bo", {{"mapper.py", ""}});
  grade();
  EXPECT_THAT(typed("mrlab grade sums class").err, HasSubstr("3 of them unchanged"));
  // As a spreadsheet saves it: other separators, and no leading zeros.
  scratch_.write("class-grades/marks.csv",
                 "student;score;comment;computed\r\n7;4,5;Copied a "
                 "little;5\r\nada;5;;5\r\nbo;0;;0\r\ngone;3;On paper;\r\n");
  scratch_.write("sums/lesson.toml", absl::StrReplaceAll(lesson_text, {{"points = 4", "points = 9"}}));
  for (int round = 0; round < 2; ++round) {
    const Json grades = grade();
    EXPECT_EQ(grades["007"]["score"], 4.5);
    EXPECT_EQ(grades["ada"]["score"], 10);
    EXPECT_EQ(report("summary.md").find("## Marks that moved\n\n- 007: 5 → 10\n- ada: 5 → 10\n\n") !=
                  std::string::npos,
              round == 0);
    EXPECT_THAT(report("marks.csv"), HasSubstr("gone;;3;10;On paper"));
    EXPECT_THAT(report("feedback/007.md"), HasSubstr("Copied a little"));
  }
  scratch_.write("class-grades/marks.csv", "student,score,comment,computed\nada,ten,,5\n");
  EXPECT_THAT(refusal_of("mrlab grade sums class"), HasSubstr("“ten”, is not a number"));
  EXPECT_THAT(report("marks.csv"), HasSubstr("ten"));
}

TEST_F(Classroom, GradingResumesAfterItIsKilled) {
  for (int student = 0; student < 8; ++student)
    hand_in(fmt::format("s{}", student), changed({{"# begin", "import time; time.sleep(0.1)"}}));
  Process grading(
      {MRLAB_PROGRAM, "grade", scratch_.path() / "sums", scratch_.path() / "class", "--threads", "1"},
      {{"TMPDIR", scratch_.path()}});
  for (int tries = 0; tries < 3000 && std::stoi(said("ls class-grades/.done 2>/dev/null | wc -l")) < 2;
       ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  ::kill(grading.id(), SIGKILL);
  EXPECT_EQ(grading.wait().status, 128 + SIGKILL);
  const Outcome outcome = typed("mrlab grade sums class");
  EXPECT_THAT(outcome.err, HasSubstr("of them unchanged"));
  EXPECT_THAT(report("summary.md"), HasSubstr("8 submissions. Out of 5 points, the mean is 5"));
}

TEST_F(Classroom, NamesAndMessagesStayText) {
  hand_in("=1+1 <img src=x> | [a](b)", changed({{"# begin", "sys.exit('```\\n</pre><script>')"}}));
  grade("--gradescope results.json --one --output alone");
  grade();
  EXPECT_THAT(report("marks.csv"), HasSubstr("\r\n'=1+1 <img"));
  EXPECT_THAT(said("cat class-grades/feedback/*.html class-grades/summary.html"),
              AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("&lt;img src=x&gt; | [a](b)"),
                    Not(HasSubstr("<script")), Not(HasSubstr("<img")), Not(HasSubstr("<a "))));
  const Json results = Json::parse(read_file(scratch_.path() / "results.json"));
  EXPECT_EQ(results["tests"][1]["max_score"], 4);
  EXPECT_EQ(results["tests"][1]["output_format"], "text");
}

TEST_F(Classroom, AFaultOfTheGraderIsNoMark) {
  hand_in("ada", right);
  scratch_.write("sums/solution/python/reducer.py", "raise SystemExit(3)");
  const Outcome outcome = typed("mrlab grade sums class --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(Json::parse(outcome.out).at(0)["score"], Json());
  EXPECT_THAT(report("marks.csv"), HasSubstr("ada,,,5,,,,\"Not graded, through a fault of the grader"));
  EXPECT_THAT(refusal_of("PATH=$HADOOP_HOME/bin mrlab grade sums class"),
              HasSubstr("the sandbox cannot start (it needs bubblewrap"));
}

}  // namespace
}  // namespace mrlab::test
