#pragma once

#include <filesystem>

#include "base/platform.h"

// mrlab finds its own files from its executable, in the build tree as after an install.
namespace mrlab {

inline std::filesystem::path installed_prefix() {
  return platform::executable_path().parent_path().parent_path();
}
inline std::filesystem::path installed_share() { return installed_prefix() / "share/mrlab"; }
inline std::filesystem::path installed_program(const char* name) {
  return platform::executable_path().replace_filename(name);
}

}  // namespace mrlab
