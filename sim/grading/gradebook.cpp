#include "grading/gradebook.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "grading/marks_table.h"

namespace mrlab {
namespace {

constexpr auto id_headings =
    name_list("id", "sis user id", "sis login id", "id number", "student id", "student number", "sid",
              "username", "login", "email", "email address");
constexpr auto name_headings = name_list("student", "full name", "name", "student name");

// Canvas makes "doejane" of "Doe, Jane", and Moodle "Jane Doe".
bool is_same_name(const std::string& one, const std::string& other) {
  const auto words_of = [](const std::string& name) -> std::vector<std::string> {
    return absl::StrSplit(absl::AsciiStrToLower(name), absl::ByAnyChar(" ,._-'"), absl::SkipEmpty());
  };
  const std::vector<std::string> first = words_of(one);
  const std::vector<std::string> second = words_of(other);
  return !first.empty() &&
         (std::ranges::is_permutation(first, second) ||
          fmt::format("{}", fmt::join(first, "")) == fmt::format("{}", fmt::join(second, "")));
}

}  // namespace

Gradebook::Gradebook(const Path& file, const Lesson& lesson, const std::optional<std::string>& column)
    : points_(lesson.points()) {
  constexpr std::int64_t largest = 16 << 20;
  if (File::open(file).version().size > largest)
    fail("{} is over {}, too large for a gradebook", file.string(), byte_size(largest));
  const std::string bytes = read_file(file);
  try {
    if (bytes.starts_with("PK\x03\x04")) fail("it is a spreadsheet's own file; save it as CSV");
    has_mark_ = bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE");
    table_ = Csv::parse(plain_text(bytes));
    if (table_.rows.empty()) fail("it is empty");
    choose_column(lesson, column);
    read_students();
    if (students_.empty())
      fail(
          "its first row must be its headings, with students under one such as Student, Full name, ID or "
          "Email");
  } catch (const Error& error) {
    fail("cannot use the gradebook {}: {}", file.string(), error.what());
  }
}

void Gradebook::choose_column(const Lesson& lesson, const std::optional<std::string>& column) {
  Csv::Row& headings = table_.rows.front();
  for (const std::string& wanted :
       column ? std::vector{*column} : std::vector<std::string>{lesson.title, lesson.name, "Grade"}) {
    // Canvas adds the assignment's number, in brackets.
    const auto fits = [&](const std::string& heading) {
      return plain_cell(heading) == plain_cell(wanted) ||
             plain_cell(heading).starts_with(plain_cell(wanted) + " (");
    };
    if (std::ranges::count_if(headings, fits) > 1)
      fail("several columns are named {}; give a whole heading with --column", in_quotes(wanted));
    column_ = std::ranges::find_if(headings, fits) - headings.begin();
    if (column_ < headings.size()) return;
  }
  if (column)
    fail("it has no column {}; the nearest is {}", in_quotes(*column),
         nearest_name(*column, std::vector<std::string_view>(headings.begin(), headings.end())));
  for (Csv::Row& row : table_.rows) row.insert(row.begin() + static_cast<std::ptrdiff_t>(column_), "");
  headings.back() = Csv::as_text(lesson.title);
}

std::string Gradebook::cell(std::size_t row, std::string_view heading) const {
  const auto column = std::ranges::find(table_.rows.front(), heading, plain_cell);
  return column == table_.rows.front().end() ? ""
                                             : std::string(absl::StripAsciiWhitespace(
                                                   table_.rows[row][column - table_.rows.front().begin()]));
}

void Gradebook::read_students() {
  for (std::size_t row = 1; row < table_.rows.size(); ++row) {
    Student student{row,
                    std::string(absl::StripAsciiWhitespace(fmt::format(
                        "{} {}{}", cell(row, "first name"), cell(row, "last name"), cell(row, "surname")))),
                    {},
                    cell(row, "id")};
    for (const std::string_view heading : name_headings)
      student.name = student.name.empty() ? cell(row, heading) : student.name;
    if (student.name == "Points Possible") points_possible_ = number_in_cell(table_.rows[row][column_]);
    if (const std::optional<double> most = number_in_cell(cell(row, "maximum grade")))
      points_possible_ = most;
    if (const std::string participant = cell(row, "identifier"); !participant.empty())
      student.platform_id = participant.substr(participant.find_last_not_of("0123456789") + 1);
    for (const std::string_view heading : id_headings) {
      const std::string id = plain_cell(cell(row, heading));
      if (!id.empty()) student.ids.insert(student.ids.end(), {id, id.substr(0, id.find('@'))});
    }
    if (student.name.empty() && !student.ids.empty()) student.name = student.ids.front();
    if (!student.name.empty() && student.name != "Points Possible" && student.name != "Student, Test")
      students_.push_back(std::move(student));
  }
}

// What the platform or the teacher says counts before what the student says.
const Gradebook::Student* Gradebook::student_of(const Grade& grade) const {
  const HandIn& hand_in = grade.hand_in;
  const std::array<std::function<bool(const Student&)>, 5> ways = {
      [&](const Student& one) {
        return !hand_in.platform_id.empty() && one.platform_id == hand_in.platform_id;
      },
      [&](const Student& one) { return std::ranges::count(one.ids, plain_cell(hand_in.student)) > 0; },
      [&](const Student& one) { return is_same_name(one.name, hand_in.student); },
      [&](const Student& one) { return std::ranges::count(one.ids, plain_cell(grade.id)) > 0; },
      [&](const Student& one) { return is_same_name(one.name, grade.id); }};
  for (const auto& fits : ways) {
    if (std::ranges::count_if(students_, fits) == 1) return &*std::ranges::find_if(students_, fits);
  }
  return nullptr;
}

std::string Gradebook::filled(GradedClass& graded) const {
  Csv table = table_;
  const double scale = points_possible_ > 0 ? ratio(*points_possible_, points_) : 1;
  if (scale != 1)
    graded.notes.push_back(fmt::format("The gradebook counts out of {}, so its scores are scaled from {}.",
                                       points_text(*points_possible_), points_text(points_)));
  std::map<const Student*, std::vector<Grade*>> by_student;
  for (Grade& grade : graded.grades) by_student[student_of(grade)].push_back(&grade);
  for (const auto& [student, grades] : by_student) {
    for (Grade* grade : grades) {
      if (student == nullptr || grades.size() > 1) {
        grade->id_problem =
            student == nullptr
                ? "no one row of the gradebook is theirs"
                : fmt::format("several submissions are for {}, so none is entered", in_quotes(student->name));
        continue;
      }
      grade->hand_in.is_late |= plain_cell(cell(student->row, "status")).find(" late") != std::string::npos;
      if (!grade->id.empty() && std::ranges::count(student->ids, plain_cell(grade->id)) == 0 &&
          !is_same_name(student->name, grade->id))
        grade->id_problem = fmt::format("the work gives the id {}, which is not that of {}",
                                        in_quotes(grade->id), in_quotes(student->name));
      if (grade->score())
        table.rows[student->row][column_] = number_cell(*grade->score() * scale, table.separator);
    }
  }
  for (const Student& student : students_) {
    if (!by_student.contains(&student)) graded.missing.push_back(student.name);
  }
  return (has_mark_ ? "\xEF\xBB\xBF" : "") + table.text();
}

}  // namespace mrlab
