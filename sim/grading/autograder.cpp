#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/installed.h"
#include "base/platform.h"
#include "grading/authoring.h"
#include "java/installation.h"

namespace mrlab {

// Gradescope's Ubuntu has older libraries than most machines that build mrlab, so it brings its own, and
// their loader.
Files autograder(const Lesson& lesson) {
  if (lesson.is_student_copy) fail("{} is a student's copy, which cannot grade", lesson.folder.string());
  const auto offers = [&](Language language) {
    return lesson.write && std::ranges::count(lesson.write->languages, language) > 0;
  };
  const Path prefix = installed_prefix();
  Files files;
  add_within(files, "lessons/" + lesson.name, lesson.files);
  for (const char* program : {"bin/mrlab", "bin/mrlab-worker"})
    files[Path("mrlab") / program] = read_file(prefix / program);
  for (const Path& library : platform::loaded_libraries())
    files["mrlab/lib" / library.filename()] = read_file(library);
  const auto add = [&](const char* folder, const char* ending) {
    add_within(files, Path("mrlab") / folder,
               read_folder(prefix / folder, [=](const std::string& name) { return name.ends_with(ending); },
                           {256 << 20, 10'000}));
  };
  add("share/mrlab/scenarios", "");
  add("share/mrlab/assets", "");
  std::string packages = "patchelf python3";
  if (offers(Language::java)) {
    java::hadoop_jars();
    add("share/mrlab/java", ".jar");
    packages += " openjdk-17-jdk-headless";
  }
  if (offers(Language::cpp)) {
    for (const char* folder : {"include/mrlab/base", "include/mrlab/mapreduce", "include/mrlab/runtime"})
      add(folder, ".h");
    // A job must be compiled against the fmt that the worker has.
    add_within(files, "mrlab/include/mrlab/fmt", read_folder(MRLAB_FMT_HEADERS));
    packages += " g++";
  }
  for (const auto& [name, script] : read_folder(prefix / "share/mrlab/assets/autograder"))
    files[name] = absl::StrReplaceAll(script, {{"patchelf python3", packages}});
  return files;
}

}  // namespace mrlab
