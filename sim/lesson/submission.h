#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lesson/lesson.h"

namespace mrlab {

inline constexpr const char* student_file = "student.txt";
inline constexpr const char* answers_file = "answers.txt";
inline constexpr const char* settings_file = "settings.txt";
inline constexpr const char* commands_file = "commands.sh";

// Without what browsers, Notepad and course platforms add: "Mapper (1).py.txt" is mapper.py.
std::string usual_name(const Path& path);
// Whether a file of this path could be part of someone's work.
bool may_be_work(const std::string& path);

// One student's work, from files however they were saved, renamed, zipped or put in folders.
struct Submission {
  // `student` stands in where the files name none. Fails on a zip that is broken or too large.
  static Submission of(const Lesson& lesson, const Files& files, const std::string& student);

  // Empty if it is missing.
  std::string text(const char* name) const { return sheets.contains(name) ? sheets.at(name) : ""; }

  std::string student;
  bool names_student = false;
  Files sheets = {};  // those of the four files above that it has
  std::optional<Language> language = {};
  Files code = {};
  std::string code_problem = {};  // why there is none to run
  std::vector<std::string> notes = {};
};

}  // namespace mrlab
