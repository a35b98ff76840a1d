#pragma once

#include <optional>
#include <string>

#include "lesson/marks.h"
#include "lesson/submission.h"
#include "recording/workspace.h"

namespace mrlab {

// Where a student works on a lesson: its text, their answers and their code.
class WorkFolder {
 public:
  // `folder` must be new or empty. The language defaults to the lesson's first.
  static WorkFolder start(const Lesson& lesson, const Path& folder, const std::string& student,
                          std::optional<Language> language);
  static bool is_one(const Path& folder) { return std::filesystem::exists(folder / student_file); }
  explicit WorkFolder(const Path& folder);
  // With this lesson, in place of the one that it was started from.
  WorkFolder(const Path& folder, Lesson lesson);

  const Path& path() const { return path_; }
  const Lesson& lesson() const { return lesson_; }
  const std::string& student() const { return student_; }

  // What would be handed in, as it is now.
  Files work() const;
  // Notes the score as progress.
  Marks check(const Workspace& workspace, bool is_sandboxed, Monitor& monitor) const;
  // Writes the run that shows a failed check, and returns its path.
  Path save_run(const CheckResult& check) const;
  // Writes the zip, in place of any earlier one, and returns its path.
  Path submit() const;

 private:
  Path path_;
  Lesson lesson_;
  std::string student_;
};

// How far the user has come in a lesson.
struct LessonProgress {
  static LessonProgress of(const Workspace& workspace, const Lesson& lesson);
  static void note_step(const Workspace& workspace, const Lesson& lesson, int step);

  static void note_language(const Workspace& workspace, const Lesson& lesson, Language language);

  // "done", "4 of 10 points", "step 3 of 6", or nothing.
  std::string text(const Lesson& lesson) const;

  std::optional<int> step;  // from zero
  std::optional<double> best_score;
  bool is_done = false;
  std::optional<Language> language = {};  // as last chosen in the window
};

// A name that a file can have on any system, as near to `text` as may be.
std::string file_name_for(std::string_view text);

}  // namespace mrlab
