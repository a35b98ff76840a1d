#pragma once

#include "grading/grade.h"
#include "study/csv.h"

namespace mrlab {

// marks.csv, which the teacher edits too. A score that is not the computed one is the teacher's, and is kept,
// as is a comment.
class MarksTable {
 public:
  // Reads what is there. Fails if the teacher's changes cannot be made out.
  explicit MarksTable(Path file);

  void recall(std::vector<Grade>& grades) const;
  // Also keeps the teacher's rows for students who have no submission now.
  void write(const Lesson& lesson, const std::vector<Grade>& grades) const;

 private:
  struct Row {
    std::string student;
    std::optional<double> computed;
    std::optional<double> teachers_score;
    std::string comment;
  };

  const Row* row_of(const std::string& student) const;

  Path file_;
  char separator_ = ',';
  std::vector<Row> rows_;
};

// As a spreadsheet with this separator writes them: with semicolons go decimal commas.
std::string number_cell(std::optional<double> number, char separator);
std::optional<double> number_in_cell(std::string cell);
// Without the letter case, the spaces around it, and the leading zeros and apostrophe that a spreadsheet
// drops.
std::string plain_cell(const std::string& cell);

}  // namespace mrlab
