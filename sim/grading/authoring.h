#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "box/confinement.h"
#include "lesson/lesson.h"

// A teacher's work on a lesson, before the class has it.
namespace mrlab {

struct LessonParts {
  std::string title;
  std::optional<Path> data;
  std::optional<Path> generator;
  std::vector<Path> solution;          // files or folders
  std::vector<std::string> questions;  // "code=6", from question_kinds
};
inline constexpr auto question_kinds =
    name_list("example", "code", "variations", "shuffle", "splits", "reducer", "combiner");
// What is not given comes from write-wordcount.
Files scaffold(const LessonParts& parts);

struct Verdict {
  std::string text;
  bool is_problem = false;
};
std::vector<Verdict> verify(const Lesson& lesson, const Confinement& confinement, Monitor& monitor);

// With what the public checks expect, and without solutions, hidden checks or the answers to graded
// questions.
Files student_copy(const Lesson& lesson, const Confinement& confinement, Monitor& monitor);

// For Gradescope: the lesson, this mrlab with its libraries, setup.sh and run_autograder.
Files autograder(const Lesson& lesson);

}  // namespace mrlab
