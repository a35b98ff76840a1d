pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(markdown REQUIRED IMPORTED_TARGET md4c-html md4c)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

mrlab_library(box PUBLIC mrlab_study PRIVATE absl::strings PkgConfig::seccomp)
target_sources(mrlab_box PRIVATE linux/confinement.cpp linux/watchdog.cpp)
mrlab_library(lesson PUBLIC mrlab_box PRIVATE absl::strings PkgConfig::archive PkgConfig::re2 PkgConfig::xxhash SQLiteCpp)
mrlab_library(grading PUBLIC mrlab_lesson
  PRIVATE absl::strings nlohmann_json::nlohmann_json PkgConfig::markdown PkgConfig::re2 PkgConfig::xxhash)
find_path(MRLAB_FMT_INCLUDES fmt/core.h REQUIRED)
set_source_files_properties(grading/autograder.cpp PROPERTIES COMPILE_DEFINITIONS MRLAB_FMT_HEADERS="${MRLAB_FMT_INCLUDES}/fmt")
target_link_libraries(mrlab PRIVATE mrlab_grading)
