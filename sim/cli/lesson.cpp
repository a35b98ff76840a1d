#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/course_commands.h"
#include "cli/json_output.h"
#include "cli/terminal_monitor.h"
#include "filesystem/file_system.h"
#include "grading/authoring.h"
#include "lesson/typed.h"
#include "lesson/work_folder.h"

namespace mrlab::cli {
namespace {

Confinement confinement_for(const LessonOptions& options) {
  return {options.has_no_sandbox ? Confinement::Kind::none : Confinement::Kind::sandbox};
}

std::string indented(std::string_view lines) {
  const std::string text = "    " + absl::StrReplaceAll(printable_lines(lines), {{"\n", "\n    "}});
  return text.substr(0, text.size() - 4);
}

void print_marks(const Marks& marks, const WorkFolder& work) {
  for (const std::string& note : marks.notes) fmt::print("{}\n", printable(note));
  double withheld = work.lesson().withheld_points;
  for (const CheckResult& check : marks.checks) {
    withheld += check.is_withheld ? check.max : 0;
    const char* sign = check.is_passed ? "✓" : "✗";
    fmt::print("{} {}: {}\n", check.is_withheld ? "·" : sign, printable(check.name), check.score_text());
    for (const std::string* lines : {&check.feedback, &check.evidence})
      fmt::print("{}", lines->empty() ? "" : indented(*lines));
    if (!check.recording.empty())
      fmt::print("    To watch it: mrlab view '{}'\n",
                 work.save_run(check).lexically_proximate(std::filesystem::current_path()).string());
  }
  fmt::print(
      "\n{} of {} points.{}\n", points_text(marks.score()), points_text(marks.max()),
      withheld > 0 ? fmt::format(" Another {} are marked when you hand in.", points_text(withheld)) : "");
}

// A zip is unpacked into `scratch`.
Lesson lesson_named(const std::string& reference, const Path& scratch) {
  if (!has_ending(reference, ".zip") || std::filesystem::is_directory(reference))
    return Lesson::load(reference);
  const Files files = unzip(read_file(reference));
  const auto is_lesson = [](const auto& file) { return Path(file.first).filename() == "lesson.toml"; };
  if (std::ranges::none_of(files, is_lesson)) fail("{} is not a lesson: it has no lesson.toml", reference);
  write_new(scratch, files);
  Lesson lesson = Lesson::load((scratch / std::ranges::find_if(files, is_lesson)->first).parent_path());
  if (!lesson.is_student_copy) fail("{} is a teacher's lesson; unpack it, and name its folder", reference);
  return lesson;
}

}  // namespace

void list_lessons(const LessonOptions& options) {
  const Workspace workspace = Workspace::from_environment();
  Json list = Json::array();
  for (const Lesson& lesson : Lesson::bundled()) {
    const std::string progress = LessonProgress::of(workspace, lesson).text(lesson);
    list.push_back({{"name", lesson.name},
                    {"title", lesson.title},
                    {"summary", lesson.summary},
                    {"points", lesson.points()},
                    {"progress", progress}});
    if (!options.json) fmt::print("{:<18}{:<36}{}\n", lesson.name, lesson.title, progress);
  }
  if (options.json) print_json(list);
}

void start_lesson(const LessonOptions& options) {
  const TemporaryFolder scratch(std::filesystem::temp_directory_path(), "mrlab-lesson-");
  const Lesson lesson = lesson_named(options.lesson, scratch.path());
  if (lesson.is_student_copy && !lesson.predictions.empty() && !options.student)
    fail("each student has their own questions, so this needs --student YOUR_ID");
  const WorkFolder work = WorkFolder::start(lesson, options.folder, options.student.value_or(login_name()),
                                            from_name<Language>(options.language.value_or("")));
  std::vector<std::string> names;
  for (const auto& [name, bytes] : work.work()) names.push_back(name);
  std::erase(names, student_file);
  fmt::print(stderr,
             "Started {0} in {1}. Read its README.md, and work on: {2}.\nThen: mrlab lesson check {1}\n",
             in_quotes(lesson.title, 80), options.folder, fmt::join(names, ", "));
}

void check_lesson(const LessonOptions& options) {
  const WorkFolder work(options.folder);
  const Marks marks =
      work.check(Workspace::from_environment(), !options.has_no_sandbox, TerminalMonitor().monitor());
  if (options.json) {
    print_json({{"student", work.student()},
                {"score", marks.score()},
                {"max", marks.max()},
                {"checks", checks_as_json(marks)},
                {"notes", marks.notes}});
  } else {
    print_marks(marks, work);
  }
}

void submit_lesson(const LessonOptions& options) {
  const WorkFolder work(options.folder);
  const Files files = work.work();
  const Submission submission = Submission::of(work.lesson(), files, work.student());
  std::vector<std::string> names;
  for (const auto& [name, bytes] : files) names.push_back(printable(name));
  fmt::print("{}\n", work.submit().string());
  fmt::print(stderr, "Hand in this file. It is the work of {}, and holds {}.\n", in_quotes(work.student()),
             fmt::join(names, ", "));
  if (!submission.code_problem.empty()) fmt::print(stderr, "{}\n", submission.code_problem);
  for (const Sheet answers = Sheet::parse(submission.text(answers_file));
       const Prediction& question : work.lesson().predictions) {
    if (question.points > 0 && answers.value(question.name).empty())
      fmt::print(stderr, "The question {} is not answered.\n", question.name);
  }
}

void new_lesson(const LessonOptions& options) {
  const std::string name =
      (std::filesystem::absolute(options.folder) / "").lexically_normal().parent_path().filename();
  write_new(options.folder, scaffold({options.title.value_or(name),
                                      options.data,
                                      options.generator,
                                      {options.solution.begin(), options.solution.end()},
                                      options.questions}));
  fmt::print(stderr, "Made {0}. Write the task in its lesson.md, and then: mrlab lesson verify {0}\n",
             options.folder);
}

void verify_lesson(const LessonOptions& options) {
  const std::vector<Verdict> verdicts =
      verify(Lesson::load(options.lesson), confinement_for(options), TerminalMonitor().monitor());
  for (const Verdict& verdict : verdicts)
    fmt::print("{} {}", verdict.is_problem ? "✗" : "✓", indented(verdict.text).substr(4));
  if (const auto problems = std::ranges::count(verdicts, true, &Verdict::is_problem); problems > 0)
    fail("the lesson has {}", counted(problems, "problem"));
}

void export_lesson(const LessonOptions& options) {
  const Files files =
      student_copy(Lesson::load(options.lesson), confinement_for(options), TerminalMonitor().monitor());
  write_new(options.folder, files);
  fmt::print(stderr,
             "Wrote {0}, with {1} and no solution, hidden check or graded answer.\nStudents begin with: "
             "mrlab lesson start {0} work --student ID\n",
             options.folder, counted(count_of(files), "file"));
}

void build_autograder(const LessonOptions& options) {
  write_new(options.folder, autograder(Lesson::load(options.lesson)));
  fmt::print(stderr,
             "Wrote {}. It holds the solutions, so give it only to Gradescope, with Ubuntu 22.04 as the base "
             "image.\n",
             options.folder);
}

}  // namespace mrlab::cli
