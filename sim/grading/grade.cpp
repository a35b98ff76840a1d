#include "grading/grade.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "base/text.h"
#include "grading/gradebook.h"
#include "grading/marks_table.h"
#include "grading/reports.h"
#include "lesson/exercises.h"
#include "lesson/work_folder.h"

namespace mrlab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckResult, name, max, score, is_passed, feedback, evidence, mistake,
                                   recording)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Marks, checks, notes)

namespace {

namespace fs = std::filesystem;

constexpr FileLimits download_limits = {std::int64_t{2} << 30, 100'000};

std::string fingerprint(const Files& files, std::string_view more) {
  std::string all(more);
  for (const auto& [name, bytes] : files)
    all += fmt::format("\n{} {} {}", name.size(), name, XXH3_64bits(bytes.data(), bytes.size()));
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

class Grader {
 public:
  Grader(const Lesson& lesson, const GradeOptions& options)
      : lesson_(lesson),
        folder_(options.output / ".done"),
        marker_(lesson,
                {options.confinement,
                 {lesson.folder, options.submissions, options.output},
                 options.other_results},
                lesson.feedback),
        version_(fingerprint(
            lesson.files, std::to_string(File::open(platform::executable_path()).version().modified_ns))) {}

  // Fails before anything is written where no submission could be run.
  void try_sandbox(const Monitor& monitor) const {
    if (lesson_.write || lesson_.operate) const Box box(marker_.confinement(), monitor);
  }

  // Returns whether its marks were there already.
  bool grade(Grade& grade, Monitor& monitor) {
    Files files;
    Submission submission;
    try {
      submission = Submission::of(lesson_, files = grade.hand_in.read(), grade.hand_in.student);
    } catch (const Error& error) {
      submission = Submission::of(lesson_, files = {}, grade.hand_in.student);
      submission.notes.push_back(fmt::format("The submission cannot be read: {}.", error.what()));
    }
    grade.id = submission.names_student ? submission.student : "";
    const Path file = folder_ / fingerprint({}, grade.hand_in.student);
    const std::string key = fingerprint(
        files, version_ + fmt::format("{}", submission.notes.empty() ? "" : submission.notes.back()));
    if (fs::exists(file)) {
      const nlohmann::json saved = nlohmann::json::from_cbor(read_file(file), true, false);
      if (saved.is_object() && saved.value("key", "") == key) {
        grade.marks = saved.at("marks");
        return true;
      }
    }
    grade.marks = marker_.mark(submission, monitor);
    std::string bytes;
    nlohmann::json::to_cbor({{"key", key}, {"marks", grade.marks}}, bytes);
    make_folders(folder_);
    replace_file(file, bytes);
    return false;
  }

 private:
  const Lesson& lesson_;
  Path folder_;
  Marker marker_;
  std::string version_;
};

// A download that is still zipped is unpacked into `scratch`.
ClassList class_list(const GradeOptions& options, const Path& scratch) {
  const Path path = (fs::absolute(options.submissions) / "").lexically_normal().parent_path();
  File::open(path);
  if (options.is_one_submission)
    return {{{path.stem(), "", false, {{fs::is_directory(path) ? "" : path.filename(), path}}}}};
  if (fs::exists(path / student_file) || fs::exists(path / "mapper.py"))
    fail("{} is one student's work; to grade just that, add --one", options.submissions.string());
  if (fs::is_directory(path)) return ClassList::of(path);
  try {
    const Files files = unzip(read_file(path), may_be_work, download_limits);
    if (!files.empty()) write_new(scratch, files);
  } catch (const Error& error) {
    fail("cannot read {}: {}", options.submissions.string(), error.what());
  }
  // It may have been made by zipping the folder of submissions.
  const bool has_own_folder =
      std::distance(fs::directory_iterator(scratch), {}) == 1 && fs::is_directory(scratch / path.stem());
  return ClassList::of(has_own_folder ? scratch / path.stem() : scratch);
}

// What can be told without a gradebook.
void check_ids(std::vector<Grade>& grades, bool has_gradebook) {
  std::map<std::string, std::vector<Grade*>> by_id;
  for (Grade& grade : grades) {
    const std::string id = absl::AsciiStrToLower(grade.id);
    if (id.empty()) continue;
    by_id[id].push_back(&grade);
    if (!has_gradebook && grade.hand_in.platform_id.empty() && grades.size() > 1 &&
        absl::AsciiStrToLower(grade.hand_in.student).find(absl::AsciiStrToLower(file_name_for(id))) ==
            std::string::npos)
      grade.id_problem = fmt::format("the work gives the id {}", in_quotes(grade.id));
  }
  for (const auto& [id, sharers] : by_id) {
    for (Grade* grade : sharers) {
      const Grade* other = sharers[grade == sharers.front() ? sharers.size() - 1 : 0];
      if (other != grade)
        grade->id_problem = fmt::format("the work gives the id {}, and so does that of {}",
                                        in_quotes(grade->id), in_quotes(other->hand_in.student));
    }
  }
}

}  // namespace

GradedClass grade_class(const Lesson& lesson, const GradeOptions& options, Monitor& monitor) {
  if (lesson.is_student_copy)
    fail("{} is a student's copy, which lacks the answers; grade with the lesson that it was exported from",
         lesson.folder.string());
  const TemporaryFolder scratch(fs::temp_directory_path(), "mrlab-class-");
  ClassList list = class_list(options, scratch.path());
  std::erase_if(list.hand_ins, [&](const HandIn& hand_in) {
    return fs::exists(options.output) && fs::equivalent(hand_in.parts.front().second, options.output);
  });
  if (list.hand_ins.empty())
    fail("{} holds no submission: no folder, zip or source file", options.submissions.string());
  std::optional<Gradebook> gradebook;
  if (options.gradebook) gradebook.emplace(*options.gradebook, lesson, options.column);

  const bool is_new = !fs::exists(options.output);
  make_folders(options.output);
  // The marks are the teacher's alone.
  if (is_new) fs::permissions(options.output, fs::perms::owner_all);
  if (!fs::is_empty(options.output) && !fs::exists(options.output / ".done"))
    fail("{} is not a folder of grades, and is not empty", options.output.string());
  make_folders(options.output / ".done");
  const File lock = File::open(options.output / ".done");
  if (!lock.try_lock_exclusive()) fail("another mrlab is grading into {}", options.output.string());
  // It is read again at the end, since the teacher may edit it meanwhile.
  const MarksTable readable(options.output / "marks.csv");
  Grader grader(lesson, options);
  grader.try_sandbox(monitor);

  GradedClass graded;
  for (HandIn& hand_in : list.hand_ins) graded.grades.push_back({std::move(hand_in)});
  for (const std::string& stray : list.strays)
    graded.notes.push_back(
        fmt::format("{} is no one's submission, and was passed over.", in_quotes(stray, 80)));
  std::atomic<int> resumed = 0;
  monitor.begin("grading", count_of(graded.grades));
  parallel_for(count_of(graded.grades), options.threads, [&](int index) {
    try {
      Monitor inner(&monitor);
      resumed += static_cast<int>(grader.grade(graded.grades[index], inner));
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      graded.grades[index].marks = {};
      graded.grades[index].fault = error.what();
    }
    monitor.advance(1);
  });
  graded.resumed = resumed;

  const MarksTable table(options.output / "marks.csv");
  table.recall(graded.grades);
  check_ids(graded.grades, gradebook.has_value());
  if (gradebook) replace_file(options.output / "gradebook.csv", gradebook->filled(graded));
  write_reports(lesson, graded, options.output);
  table.write(lesson, graded.grades);
  return graded;
}

}  // namespace mrlab
