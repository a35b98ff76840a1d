#include "grading/marks_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.h"

namespace mrlab {

std::string number_cell(std::optional<double> number, char separator) {
  std::string cell = number ? points_text(*number) : "";
  if (separator == ';') std::ranges::replace(cell, '.', ',');
  return cell;
}

std::optional<double> number_in_cell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  double number = 0;
  return absl::SimpleAtod(cell, &number) && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string plain_cell(const std::string& cell) {
  const std::string plain = absl::AsciiStrToLower(absl::StripAsciiWhitespace(cell));
  return plain.substr(std::min(plain.find_first_not_of("'0"), std::max<std::size_t>(plain.size(), 1) - 1));
}

MarksTable::MarksTable(Path file) : file_(std::move(file)) {
  if (!std::filesystem::exists(file_)) return;
  try {
    const Csv table = Csv::parse(plain_text(read_file(file_)));
    separator_ = table.separator;
    for (std::size_t index = 1; index < table.rows.size(); ++index) {
      const auto cell = [&](const char* heading) -> const std::string& {
        const auto column = std::ranges::find(table.rows.front(), heading, plain_cell);
        if (column == table.rows.front().end()) fail("it has no column {}", in_quotes(heading));
        return table.rows[index][column - table.rows.front().begin()];
      };
      Row& row = rows_.emplace_back(Row{cell("student"), number_in_cell(cell("computed")),
                                        number_in_cell(cell("score")), cell("comment")});
      if (!row.teachers_score && !plain_cell(cell("score")).empty())
        fail("the score of {}, {}, is not a number", in_quotes(row.student), in_quotes(cell("score")));
      if (row.teachers_score == row.computed) row.teachers_score.reset();
    }
  } catch (const Error& error) {
    fail("cannot tell your changes in {}, and so leave it alone: {}", file_.string(), error.what());
  }
}

const MarksTable::Row* MarksTable::row_of(const std::string& student) const {
  auto row = std::ranges::find(rows_, Csv::as_text(student), &Row::student);
  if (row == rows_.end())
    row =
        std::ranges::find(rows_, plain_cell(student), [](const Row& one) { return plain_cell(one.student); });
  return row == rows_.end() ? nullptr : &*row;
}

void MarksTable::recall(std::vector<Grade>& grades) const {
  for (Grade& grade : grades) {
    if (const Row* row = row_of(grade.hand_in.student))
      std::tie(grade.earlier_score, grade.teachers_score, grade.comment) =
          std::tie(row->computed, row->teachers_score, row->comment);
  }
}

void MarksTable::write(const Lesson& lesson, const std::vector<Grade>& grades) const {
  const auto number = [&](std::optional<double> value) { return number_cell(value, separator_); };
  Csv table{{{"student", "id", "score", "max", "comment", "computed", "late", "notes"}}, separator_};
  for (const CheckHeading& check : lesson.checks())
    table.rows.front().push_back(
        Csv::as_text(fmt::format("{} (of {})", check.name, points_text(check.points))));
  std::vector<bool> is_listed(rows_.size());
  for (const Grade& grade : grades) {
    std::vector<std::string> notes = grade.marks.notes;
    if (!grade.id_problem.empty()) notes.push_back(grade.id_problem);
    if (!grade.fault.empty()) notes.push_back("Not graded, through a fault of the grader: " + grade.fault);
    Csv::Row& row = table.rows.emplace_back(Csv::Row{
        Csv::as_text(grade.hand_in.student), Csv::as_text(grade.id), number(grade.score()),
        number(lesson.points()), Csv::as_text(grade.comment),
        number(grade.fault.empty() ? std::optional(grade.marks.score()) : std::nullopt),
        grade.hand_in.is_late ? "late" : "", Csv::as_text(fmt::format("{}", fmt::join(notes, " ")))});
    for (const CheckResult& check : grade.marks.checks) row.push_back(number(check.score));
    if (const Row* earlier = row_of(grade.hand_in.student)) is_listed[earlier - rows_.data()] = true;
  }
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (!is_listed[index] && (row.teachers_score || !row.comment.empty()))
      table.rows.push_back({Csv::as_text(row.student), "", number(row.teachers_score),
                            number(lesson.points()), Csv::as_text(row.comment), "", "", "No submission."});
  }
  for (Csv::Row& row : table.rows) row.resize(table.rows.front().size());
  // Without the byte order mark, Excel does not read UTF-8.
  replace_file(file_, "\xEF\xBB\xBF" + table.text());
}

}  // namespace mrlab
