#pragma once

#include <optional>
#include <string>
#include <vector>

#include "box/confinement.h"
#include "grading/class_list.h"
#include "lesson/lesson.h"
#include "lesson/marks.h"

namespace mrlab {

struct Grade {
  // None after a fault, unless the teacher has given one.
  std::optional<double> score() const {
    return teachers_score || !fault.empty() ? teachers_score : marks.score();
  }

  HandIn hand_in;
  std::string id = {};  // that the work itself gives, if any
  Marks marks = {};
  std::string fault = {};  // of the grader's, which leaves no marks
  std::optional<double> teachers_score = {};
  std::string comment = {};
  std::optional<double> earlier_score = {};  // as computed when the class was last graded
  std::string id_problem = {};
};

struct GradeOptions {
  Path submissions;
  bool is_one_submission = false;
  Path output;
  Confinement::Kind confinement = Confinement::Kind::sandbox;
  std::optional<Path> gradebook = {};
  std::optional<std::string> column = {};
  int threads = 1;
  std::vector<Path> other_results = {};  // that a submission must not be able to write to
};

struct GradedClass {
  std::vector<Grade> grades;
  std::vector<std::string> missing = {};  // from the gradebook
  std::vector<std::string> notes = {};
  int resumed = 0;  // whose marks were there already
};

// Grades each submission that has changed since the last time, or all if the lesson has, and writes the
// reports.
GradedClass grade_class(const Lesson& lesson, const GradeOptions& options, Monitor& monitor);

}  // namespace mrlab
