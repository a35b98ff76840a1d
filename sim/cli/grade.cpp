#include "grading/grade.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/numbers.h"
#include "base/platform.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/course_commands.h"
#include "cli/json_output.h"
#include "cli/terminal_monitor.h"
#include "grading/reports.h"

namespace mrlab::cli {
namespace {

Json as_json(const Grade& grade, const Lesson& lesson) {
  const auto text_or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"student", grade.hand_in.student},
          {"id", text_or_null(grade.id)},
          {"score", grade.score() ? Json(*grade.score()) : Json()},
          {"max", lesson.points()},
          {"checks", checks_as_json(grade.marks)},
          {"late", grade.hand_in.is_late},
          {"overridden", grade.teachers_score.has_value()},
          {"id_problem", text_or_null(grade.id_problem)},
          {"notes", grade.marks.notes},
          {"fault", text_or_null(grade.fault)}};
}

GradeOptions grade_options(const GradingOptions& typed) {
  const Path submissions =
      (std::filesystem::absolute(typed.submissions) / "").lexically_normal().parent_path();
  GradeOptions options{
      submissions,
      typed.is_one || typed.is_in_container || typed.gradescope,
      typed.output.value_or(
          (has_ending(submissions.native(), ".zip") ? Path(submissions).replace_extension() : submissions)
              .string() +
          "-grades"),
      typed.is_in_container ? Confinement::Kind::container : Confinement::Kind::sandbox,
      typed.gradebook,
      typed.column,
      typed.threads.value_or(platform::core_count())};
  if (typed.gradescope)
    options.other_results = {*typed.gradescope, std::filesystem::absolute(*typed.gradescope).parent_path()};
  return options;
}

}  // namespace

void grade(const GradingOptions& options) {
  const Lesson lesson = Lesson::load(options.lesson);
  const GradeOptions chosen = grade_options(options);
  const GradedClass graded = grade_class(lesson, chosen, TerminalMonitor().monitor());
  Json list = Json::array();
  for (const Grade& grade : graded.grades) {
    list.push_back(as_json(grade, lesson));
    if (!options.json)
      fmt::print("{:>7} of {}  {}\n", grade.score() ? points_text(*grade.score()) : "none",
                 points_text(lesson.points()), printable(grade.hand_in.student));
  }
  if (options.json) print_json(list);
  std::fflush(stdout);
  for (const auto& [heading, lines] : listings_of(graded)) {
    fmt::print(stderr, "\n{}\n", heading);
    for (const std::string& line : lines) fmt::print(stderr, "  {}\n", printable(line));
  }
  fmt::print(stderr, "\nGraded {}{}. The marks, the feedback and the summary are in {}.\n",
             counted(count_of(graded.grades), "submission"),
             graded.resumed > 0 ? fmt::format(", {} of them unchanged since last time", graded.resumed) : "",
             chosen.output.string());
  // Gradescope reports a missing results.json as the autograder's failure, and gives no mark.
  if (const auto faults =
          std::ranges::count_if(graded.grades, [](const Grade& grade) { return !grade.fault.empty(); });
      faults > 0)
    fail("{} could not be graded, through a fault of the grader; mend it and grade again",
         counted(faults, "submission"));
  if (options.gradescope) replace_file(*options.gradescope, gradescope_results(graded.grades.front()));
}

}  // namespace mrlab::cli
