#include "lesson/work_folder.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lesson/exercises.h"
#include "lesson/typed.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

// A student's copy of the lesson lies here. For any other, which has solutions, this file names it.
constexpr const char* lesson_place = ".lesson";

std::string command_for(const Cue& cue) {
  std::string command = "mrlab view --scenario " + cue.scenario;
  if (!cue.view.empty()) command += " --show " + cue.view;
  if (cue.job > 1) command += fmt::format(" --job {}", cue.job);
  if (cue.seconds) command += fmt::format(" --at {}", std::isinf(*cue.seconds) ? 9999 : *cue.seconds);
  return cue.followed_key.empty() ? command
                                  : fmt::format("{} --follow '{}'", command,
                                                absl::StrReplaceAll(cue.followed_key, {{"'", "'\\''"}}));
}

std::string question_text(const Prediction& question) {
  return fmt::format("**Question `{}`** ({}). {}\n\n", question.name,
                     question.points > 0 ? "points: " + points_text(question.points) : "for practice",
                     question.question);
}

std::string lesson_text(const Lesson& lesson) {
  std::string text = fmt::format(
      "# {}\n\nTo follow this lesson in the window: `mrlab view --lesson .` To check your work: `mrlab "
      "lesson check .`\n\n",
      lesson.title);
  std::vector<Prediction> unasked = lesson.predictions;
  for (const LessonStep& step : lesson.steps) {
    text += fmt::format("## {}\n{}\n", step.heading, step.text);
    if (const Prediction* question = lesson.prediction(step.cue.question)) {
      text += question_text(*question);
      std::erase_if(unasked, [&](const Prediction& one) { return one.name == question->name; });
    } else if (!step.cue.scenario.empty()) {
      text += fmt::format("```sh\n{}\n```\n\n", command_for(step.cue));
    }
  }
  if (!unasked.empty()) text += "## Questions\n\n";
  for (const Prediction& question : unasked) text += question_text(question);
  RE2::GlobalReplace(&text, "\n\n\n+", "\n\n");
  return text;
}

std::string blank_answers(const Lesson& lesson, const Variant& variant) {
  std::string text = "# Write each answer after its = sign.\n";
  for (const Prediction& question : lesson.predictions) {
    text += fmt::format(
        "\n# {}\n{} = \n",
        absl::StrReplaceAll(variant.fill(question.question), {{"```\n", ""}, {"\n```", ""}, {"\n", "\n# "}}),
        question.name);
  }
  return text;
}

Lesson lesson_of(const Path& folder) {
  if (!WorkFolder::is_one(folder) || !fs::exists(folder / lesson_place))
    fail("{} is not a folder made by `mrlab lesson start`{}", folder.string(),
         fs::exists(folder / "lesson.toml") ? ", but a lesson" : "");
  return Lesson::load(fs::is_directory(folder / lesson_place) ? (folder / lesson_place).string()
                                                              : read_file(folder / lesson_place));
}

Path progress_file(const Workspace& workspace, const Lesson& lesson) {
  return workspace.home() / "progress" / (lesson.name + ".txt");
}

void note_progress(const Workspace& workspace, const Lesson& lesson, const std::string& name,
                   const std::string& value) {
  const Path file = progress_file(workspace, lesson);
  make_folders(file.parent_path());
  const File folder = File::open(file.parent_path());
  folder.lock(File::Lock::exclusive);
  replace_file(file, Sheet::with(fs::exists(file) ? read_file(file) : "", name, value));
}

}  // namespace

WorkFolder WorkFolder::start(const Lesson& lesson, const Path& folder, const std::string& student,
                             std::optional<Language> language) {
  if (Sheet::parse("id = " + student).value("id") != student || student.empty())
    fail("{} will not do as a student's id", in_quotes(student));
  if (has_ending(folder.native(), ".zip")) fail("{} must be a folder", folder.string());
  const Variant variant(lesson, student);
  if (lesson.write && !language) language = lesson.write->languages.front();
  if (lesson.write && std::ranges::count(lesson.write->languages, *language) == 0)
    fail("{} is not offered in {}; try --language {}", lesson.name, name_of(*language),
         name_of(lesson.write->languages.front()));
  Files files = work_in(lesson, "starter", language);
  for (const auto& [name, bytes] : within(lesson.files, "public"))
    files["public/" + name] = name.ends_with(".toml") ? variant.fill(bytes) : bytes;
  files["README.md"] = variant.fill(lesson_text(lesson));
  files[student_file] = fmt::format("student = {}\nlesson = {}\n", student, lesson.name);
  if (!lesson.predictions.empty()) files[answers_file] = blank_answers(lesson, variant);
  if (lesson.operate)
    files.insert(
        {{commands_file, "# One command to a line.\n"}, {"setup.sh", variant.fill(lesson.operate->setup)}});
  if (const auto& allowed =
          lesson.tune ? lesson.tune->allowed : lesson.write.value_or(WriteExercise()).allowed;
      !allowed.empty())
    files.emplace(settings_file, fmt::format("# You may set these. An empty one stays as it is.\n{} = \n",
                                             fmt::join(allowed, " = \n")));
  if (lesson.is_student_copy) add_within(files, lesson_place, lesson.files);
  if (!lesson.is_student_copy) files[lesson_place] = lesson.is_bundled ? lesson.name : lesson.folder.string();
  write_new(folder, files);
  return WorkFolder(folder);
}

WorkFolder::WorkFolder(const Path& folder) : WorkFolder(folder, lesson_of(folder)) {}

WorkFolder::WorkFolder(const Path& folder, Lesson lesson)
    : path_(fs::absolute(folder).lexically_normal()),
      lesson_(std::move(lesson)),
      student_(Sheet::parse(read_file(folder / student_file)).value("student")) {
  if (student_.empty()) fail("{} needs a line: student = YOUR ID", (folder / student_file).string());
}

Files WorkFolder::work() const {
  return read_folder(path_,
                     [](const std::string& name) { return may_be_work(name) && !has_ending(name, ".zip"); });
}

Marks WorkFolder::check(const Workspace& workspace, bool is_sandboxed, Monitor& monitor) const {
  monitor.begin("checking", 1);
  Marker marker(lesson_,
                {is_sandboxed ? Confinement::Kind::sandbox : Confinement::Kind::none, {lesson_.folder}},
                Disclosure::evidence);
  Marks marks = marker.mark(Submission::of(lesson_, work(), student_), monitor);
  if (marks.score() >= LessonProgress::of(workspace, lesson_).best_score)
    note_progress(workspace, lesson_, "score", points_text(marks.score()));
  if (marks.max() > 0 && marks.score() >= marks.max()) note_progress(workspace, lesson_, "done", "yes");
  return marks;
}

Path WorkFolder::save_run(const CheckResult& check) const {
  Path file =
      path_ / "runs" / (absl::StrReplaceAll(file_name_for(check.name), {{" ", "-"}, {"'", ""}}) + ".sqlite");
  make_folders(file.parent_path());
  replace_file(file, check.recording);
  return file;
}

Path WorkFolder::submit() const {
  Path zip = path_ / (file_name_for(lesson_.name + "-" + student_) + ".zip");
  replace_file(zip, zip_of(work()));
  return zip;
}

LessonProgress LessonProgress::of(const Workspace& workspace, const Lesson& lesson) {
  const Path file = progress_file(workspace, lesson);
  const Sheet sheet = Sheet::parse(fs::exists(file) ? read_file(file) : "");
  LessonProgress progress{{}, {}, sheet.value("done") == "yes", from_name<Language>(sheet.value("language"))};
  if (int step = 0; absl::SimpleAtoi(sheet.value("step"), &step))
    progress.step = std::clamp(step, 0, count_of(lesson.steps));
  if (double score = 0; absl::SimpleAtod(sheet.value("score"), &score)) progress.best_score = score;
  return progress;
}

void LessonProgress::note_step(const Workspace& workspace, const Lesson& lesson, int step) {
  note_progress(workspace, lesson, "step", std::to_string(step));
}

void LessonProgress::note_language(const Workspace& workspace, const Lesson& lesson, Language language) {
  note_progress(workspace, lesson, "language", std::string(name_of(language)));
}

std::string LessonProgress::text(const Lesson& lesson) const {
  if (is_done) return "done";
  if (best_score)
    return fmt::format("{} of {} points", points_text(*best_score), points_text(lesson.points()));
  return step ? fmt::format("step {} of {}", *step + 1, lesson.steps.size() + 1) : "";
}

std::string file_name_for(std::string_view text) {
  std::string name = printable(text, 50);
  RE2::GlobalReplace(&name, R"([/\\:*?"<>|]|^[.\s-]|[.\s]$)", "_");
  return name.empty() ? "_" : name;
}

}  // namespace mrlab
