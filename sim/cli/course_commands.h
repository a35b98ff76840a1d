#pragma once

#include <optional>
#include <string>
#include <vector>

// `mrlab lesson` and `mrlab grade`.
namespace mrlab::cli {

struct LessonOptions {
  std::string lesson;
  std::string folder = ".";  // or the file to write
  std::optional<std::string> student;
  std::optional<std::string> language;
  bool json = false;
  bool has_no_sandbox = false;

  std::optional<std::string> title;
  std::optional<std::string> data;
  std::optional<std::string> generator;
  std::vector<std::string> solution;
  std::vector<std::string> questions;
};
void list_lessons(const LessonOptions& options);
void start_lesson(const LessonOptions& options);
void check_lesson(const LessonOptions& options);
void submit_lesson(const LessonOptions& options);
void new_lesson(const LessonOptions& options);
void verify_lesson(const LessonOptions& options);
void export_lesson(const LessonOptions& options);
void build_autograder(const LessonOptions& options);

struct GradingOptions {
  std::string lesson;
  std::string submissions;
  std::optional<std::string> output;
  std::optional<std::string> gradebook;
  std::optional<std::string> column;
  std::optional<std::string> gradescope;
  std::optional<int> threads;
  bool is_one = false;
  bool is_in_container = false;
  bool json = false;
};
void grade(const GradingOptions& options);

}  // namespace mrlab::cli
