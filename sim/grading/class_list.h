#pragma once

#include <string>
#include <vector>

#include "lesson/files.h"

namespace mrlab {

// What one student handed in, not yet read.
struct HandIn {
  // Fails on one that is too large.
  Files read() const;

  std::string student;           // as the folder, the file or the platform names them; no two are the same
  std::string platform_id = {};  // Canvas's or Moodle's number for them
  bool is_late = false;
  std::vector<std::pair<std::string, Path>> parts =
      {};  // files and folders, each with the name that the student gave it
};

struct ClassList {
  // Of a folder with a folder or a zip for each student, or of a download from Canvas or Moodle.
  static ClassList of(const Path& folder);

  std::vector<HandIn> hand_ins;
  std::vector<std::string> strays = {};  // files that are no one's
};

}  // namespace mrlab
