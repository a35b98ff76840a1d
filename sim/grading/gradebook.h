#pragma once

#include "grading/grade.h"
#include "study/csv.h"

namespace mrlab {

// A teacher's own table of students, as Canvas, Moodle or a spreadsheet exports it.
class Gradebook {
 public:
  // `column` is a heading, or the start of one. Without it, the lesson's column is looked for, or added.
  Gradebook(const Path& file, const Lesson& lesson, const std::optional<std::string>& column);

  // The same table with the scores in it. Also notes who is missing, late, or not who they say.
  std::string filled(GradedClass& graded) const;

 private:
  struct Student {
    std::size_t row;
    std::string name;
    std::vector<std::string> ids;
    std::string platform_id;
  };

  void choose_column(const Lesson& lesson, const std::optional<std::string>& column);
  void read_students();
  std::string cell(std::size_t row, std::string_view heading) const;
  const Student* student_of(const Grade& grade) const;

  Csv table_;
  bool has_mark_ = false;  // of its byte order
  std::size_t column_ = 0;
  double points_;
  std::optional<double> points_possible_;
  std::vector<Student> students_;
};

}  // namespace mrlab
