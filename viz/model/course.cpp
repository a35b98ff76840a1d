#include "viz/model/course.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/numbers.h"
#include "base/utf8.h"
#include "filesystem/file_system.h"
#include "lesson/exercises.h"
#include "lesson/typed.h"
#include "viz/model/session.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t largest_editable_file = 256 << 10;
constexpr std::string_view last_text =
    "Your files are here, beside this text. They are saved as you type, and you can use any other editor on "
    "them too.\n\n**Check** marks your answers, and runs your work in a sandbox.";

Files editable_files(const WorkFolder& work) {
  Files files = work.work();
  files.erase(student_file);
  for (auto& [name, bytes] : files) bytes = plain_text(bytes);
  std::erase_if(files, [](const auto& file) {
    return file.second.size() > largest_editable_file || !is_utf8(file.second) ||
           file.second.find('\0') != std::string::npos;
  });
  return files;
}

}  // namespace

Course::Course(Session& session, Workspace workspace, const std::function<void()>& wake)
    : session_(session),
      workspace_(std::move(workspace)),
      worker_(wake, [this](const std::string& cause) { session_.tell(cause, true); }),
      checker_(wake, [this](const std::string& cause) { session_.tell(cause, true); }) {}

void Course::update() {
  worker_.finish_jobs();
  checker_.finish_jobs();
}

void Course::refresh() {
  if (is_open()) read_files();
  worker_.add([this](Monitor& /*monitor*/) -> Worker::Finish {
    std::vector<Entry> entries;
    for (const Lesson& lesson : Lesson::bundled()) {
      const LessonProgress progress = LessonProgress::of(workspace_, lesson);
      entries.push_back({lesson.name, lesson.title, lesson.summary, progress.text(lesson), progress.is_done});
    }
    return [this, entries] { entries_ = entries; };
  });
}

// Each language has its own work folder in the workspace. A new one takes over the answers so far.
std::shared_ptr<const Course::Open> Course::open_or_start(const std::string& reference,
                                                          std::optional<Language> language) const {
  if (WorkFolder::is_one(reference))
    return std::make_shared<Open>(WorkFolder(reference), reference, std::nullopt);
  const Lesson lesson = Lesson::load(reference);
  if (lesson.is_student_copy)
    fail(
        "this lesson needs your id; begin with `mrlab lesson start {} work --student ID`, and open the "
        "folder work",
        reference);
  const auto folder_for = [&](std::optional<Language> one) {
    return workspace_.home() / "lessons" /
           (one ? fmt::format("{}-{}", lesson.name, name_of(*one)) : lesson.name);
  };
  std::optional<Language> last = LessonProgress::of(workspace_, lesson).language;
  if (!lesson.write || std::ranges::count(lesson.write->languages, last) == 0)
    last = lesson.write ? std::optional(lesson.write->languages.front()) : std::nullopt;
  if (language) LessonProgress::note_language(workspace_, lesson, *language);
  if (!language) language = last;
  const Path folder = folder_for(language);
  if (!WorkFolder::is_one(folder)) {
    WorkFolder::start(lesson, folder, login_name(), language);
    if (const Path answers = folder_for(last) / answers_file; std::filesystem::exists(answers))
      replace_file(folder / answers_file, read_file(answers));
  }
  return std::make_shared<Open>(WorkFolder(folder, lesson), reference, language);
}

void Course::open(const std::string& reference, std::optional<Language> language) {
  worker_.add([=, this](Monitor& /*monitor*/) -> Worker::Finish {
    const std::shared_ptr<const Open> opened = open_or_start(reference, language);
    return [this, opened, files = editable_files(opened->work),
            step = LessonProgress::of(workspace_, opened->work.lesson()).step] {
      checker_.cancel();
      open_ = opened;
      files_ = files;
      ++files_revision_;
      marks_.reset();
      go_to(step.value_or(0));
    };
  });
}

void Course::close() {
  checker_.cancel();
  open_.reset();
  session_.show(View::lessons);
}

int Course::last_step() const { return count_of(work().lesson().steps); }

const Cue& Course::cue() const {
  static const Cue none;
  return step_ < last_step() ? work().lesson().steps[step_].cue : none;
}

std::string Course::pointer() const { return hides_run() ? "" : open_->variant.fill(cue().pointer); }
const Prediction* Course::question() const { return work().lesson().prediction(cue().question); }
std::string Course::typed_answer() const {
  return files_.contains(answers_file) ? Sheet::parse(files_.at(answers_file)).value(question()->name) : "";
}

void Course::go_to(int step) {
  step_ = std::clamp(step, 0, last_step());
  const bool is_last = step_ == last_step();
  heading_ = is_last ? "Check your work" : open_->variant.fill(work().lesson().steps[step_].heading);
  text_ = parse_markdown(is_last ? std::string(last_text)
                                 : open_->variant.fill(work().lesson().steps[step_].text + "\n" +
                                                       (question() != nullptr ? question()->question : "")));
  reply_.reset();
  is_revealed_ = false;
  worker_.add([this, open = open_, at = step_](Monitor& /*monitor*/) -> Worker::Finish {
    LessonProgress::note_step(workspace_, open->work.lesson(), at);
    return [] {};
  });
  if (question() != nullptr) {
    if (!typed_answer().empty()) mark_answer();
  } else if (!cue().scenario.empty()) {
    show(cue().scenario, 0);
  } else if (!cue().view.empty()) {
    session_.show(*from_name<View>(cue().view));
    if (session_.has_run() && cue().seconds)
      session_.seek_in_run(from_seconds(std::min(*cue().seconds, 1e9)));
    if (session_.has_run() && !cue().followed_key.empty())
      session_.follow(open_->variant.fill(cue().followed_key));
  } else if (step_ + 1 >= last_step() || !shows_a_run(session_.view())) {
    session_.show(View::lessons);
  }
}

void Course::show(const std::string& scenario, double usual_seconds) {
  const std::string key = open_->variant.fill(cue().followed_key);
  session_.open_scenario([open = open_, scenario] { return open->variant.scenario(scenario); },
                         {from_name<View>(cue().view).value_or(View::flow),
                          0,
                          key.empty() ? std::nullopt : std::optional(key),
                          {},
                          cue().job - 1},
                         from_seconds(std::min(cue().seconds.value_or(usual_seconds), 1e9)));
}

void Course::answer(const std::string& typed) {
  save(answers_file, Sheet::with(files_[answers_file], question()->name, typed));
  if (!typed_answer().empty()) mark_answer();
}

void Course::mark_answer() {
  if (question()->answer.empty()) {
    reply_ = {question()->name, 0, 0, false, "Your answer is saved, and is marked when you hand it in."};
    reply_->is_withheld = true;
    return;
  }
  worker_.add(
      [this, open = open_, asked = question(), typed = typed_answer()](Monitor& monitor) -> Worker::Finish {
        return [this, open, asked,
                result = AnswerKey::of(*asked, open->variant, monitor)
                             .mark(*asked, open->variant, typed, Disclosure::evidence)] {
          if (open_ != open || question() != asked) return;
          reply_ = result;
          if (result.mistake != unreadable_answer && !std::exchange(is_revealed_, true))
            show(asked->scenario, std::numeric_limits<double>::infinity());
        };
      });
}

void Course::read_files() {
  worker_.add([this, open = open_, known = files_](Monitor& /*monitor*/) -> Worker::Finish {
    return [this, open, known, files = editable_files(open->work)] {
      // What has been typed since is newer.
      if (open_ != open || files_ != known || files == known) return;
      files_ = files;
      ++files_revision_;
    };
  });
}

void Course::save(const std::string& name, const std::string& text) {
  worker_.add([this, file = work().path() / name, known = std::exchange(files_[name], text),
               text](Monitor& /*monitor*/) -> Worker::Finish {
    if (!std::filesystem::exists(file) || plain_text(read_file(file)) == known) {
      replace_file(file, text);
      return [] {};
    }
    return [this, file] {
      session_.tell(
          fmt::format("Another program has changed {}, so that version is kept.", file.filename().string()),
          true);
      if (is_open()) read_files();
    };
  });
}

void Course::check() {
  read_files();
  // It begins once all that has been typed is saved.
  worker_.add([this, open = open_](Monitor& /*monitor*/) -> Worker::Finish {
    return [this, open] {
      if (open_ != open) return;
      checker_.cancel();
      checker_.add([this, open](Monitor& monitor) -> Worker::Finish {
        return [this, marks = open->work.check(workspace_, true, monitor)] { marks_ = marks; };
      });
    };
  });
}

void Course::watch(int check) {
  worker_.add([this, open = open_, result = marks_->checks[check]](Monitor& /*monitor*/) -> Worker::Finish {
    return
        [this, file = open->work.save_run(result)] { session_.open_run(file, {View::flow, never, {}, {}}); };
  });
}

void Course::submit() {
  worker_.add([this, open = open_](Monitor& /*monitor*/) -> Worker::Finish {
    return [this, zip = open->work.submit()] { session_.tell("Hand in " + zip.string()); };
  });
}

}  // namespace mrlab::viz
