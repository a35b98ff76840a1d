#include "viz/model/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/platform.h"
#include "base/text.h"
#include "history/import.h"
#include "study/sandbox.h"

namespace mrlab::viz {
namespace {

constexpr double notice_seconds = 5;
constexpr double error_seconds = 20;

Path preferences_file(const Workspace& workspace) { return workspace.home() / "window.json"; }

bool is_a_lesson(const std::vector<Path>& paths) {
  std::error_code ignored;
  return paths.size() == 1 && (std::filesystem::exists(paths[0] / student_file, ignored) ||
                               std::filesystem::exists(paths[0] / "lesson.toml", ignored));
}

}  // namespace

Session::Session(Workspace workspace, const std::function<void()>& wake)
    : workspace_(std::move(workspace)),
      loader_(wake, [this](const std::string& cause) { tell(cause, true); }),
      saver_(wake, [this](const std::string& cause) { tell(cause, true); }),
      files_(workspace_, wake, [this](const std::string& cause) { tell(cause, true); }),
      shelf_(workspace_, wake, [this](const std::string& text, bool is_error) { tell(text, is_error); }),
      study_(*this, workspace_, wake),
      course_(*this, workspace_, wake) {
  guarded([this] { preferences_ = Preferences::load(preferences_file(workspace_)); });
  refresh_library();
}

Session::~Session() { loader_.cancel(); }

void Session::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    tell(error.what(), true);
  }
}

void Session::tell(std::string text, bool is_error) {
  notice_ = {std::move(text), is_error, is_error ? error_seconds : notice_seconds};
}

void Session::update(double real_seconds) {
  if (notice_) notice_->seconds_left -= real_seconds;
  if (notice_ && notice_->seconds_left <= 0) notice_.reset();
  if (player_) player_->update(real_seconds);
  busy_seconds_ = is_busy() ? busy_seconds_ + real_seconds : 0;
  loader_.finish_jobs();
  saver_.finish_jobs();
  files_.update(real_seconds);
  shelf_.update();
  course_.update();
  study_.update(real_seconds);
}

const Worker* Session::busy_worker() const {
  for (const Worker* worker : {&loader_, &saver_, &study_.worker(), &course_.checker()}) {
    if (worker->is_busy()) return worker;
  }
  return nullptr;
}

bool Session::is_moving() const {
  return (player_ && player_->is_moving()) || study_.is_playing() ||
         (view_ == View::files && files_.is_writing());
}

void Session::refresh_library() {
  guarded([this] { library_ = Library::of(workspace_); });
  shelf_.refresh();
}

Session::Loaded Session::simulate(const Scenario& scenario, Monitor& monitor) const {
  return {HeldRun::of(run_here(scenario, workspace_, platform::core_count(), monitor), false)};
}

// Without a place, the result is an edit of the open run.
void Session::load(std::function<Loaded(Monitor&)> make, std::optional<Place> place) {
  loader_.cancel();
  is_editing_ = !place;
  loader_.add([this, make = std::move(make), place = std::move(place)](Monitor& monitor) -> Worker::Finish {
    return [this, loaded = make(monitor), place] { adopt(loaded, place); };
  });
}

void Session::cancel_loading() {
  loader_.cancel();
  study_.worker().cancel();
  course_.checker().cancel();
  if (!is_editing_) return;
  draft_.reset();
  has_tried_draft_ = false;
  ++draft_revision_;
}

Session::Loaded Session::read(const std::string& reference, Monitor& monitor) const {
  monitor.begin("opening", 1);
  return {HeldRun::read(workspace_, reference)};
}

void Session::open(HeldRun run, const Place& place) {
  loader_.cancel();
  adopt({std::move(run)}, place);
}

void Session::open_run(const std::string& reference, const Place& place) {
  load([this, reference](Monitor& monitor) { return read(reference, monitor); }, place);
}

void Session::open_parent() {
  load(
      [this, parent = replay_->run().info.parent, time = playhead().time](Monitor& monitor) {
        Loaded loaded = read(parent, monitor);
        loaded.time = time;
        return loaded;
      },
      Place{view_, 0, place().followed_key, {}, job_});
}

// The fault comes just after the playhead, so that all that has been shown stands.
void Session::open_scenario(const std::string& reference, const Place& place) {
  load([this, reference](Monitor& monitor) { return simulate(load_scenario(reference), monitor); }, place);
}

void Session::open_scenario(std::function<Scenario()> make, const Place& place, SimTime time) {
  load([this, time,
        make = std::move(make)](Monitor& monitor) { return Loaded{simulate(make(), monitor).run, time}; },
       place);
}

void Session::open_dropped(const std::vector<Path>& paths) {
  if (view_ == View::files) {
    files_.upload(paths);
  } else if (is_a_lesson(paths)) {
    course_.open(paths[0]);
  } else if (paths.size() == 1 && paths[0].extension() == ".toml") {
    open_scenario(paths[0]);
  } else if (paths.size() == 1 && paths[0].extension() == ".sqlite") {
    open_run(paths[0]);
  } else if (paths.size() == 1 && paths[0].extension() == ".jhist") {
    load(
        [this, file = paths[0]](Monitor& monitor) {
          return read(std::to_string(history::import_real_jobs(workspace_, file, monitor).front().id),
                      monitor);
        },
        Place{View::cluster, 0, {}, {}});
  } else if (!paths.empty()) {
    const Scenario* base = has_run() && !run_.has_foreign_code ? draft() : nullptr;
    const bool adds = base != nullptr && view_ == View::edit;
    load(
        [this, paths, adds, given = base != nullptr ? draft_ : std::nullopt](Monitor& monitor) {
          Scenario scenario = given ? *given : load_scenario("wordcount");
          scenario.use_local_inputs(paths, adds);
          return given ? repeat(scenario, false, monitor) : simulate(scenario, monitor);
        },
        Place{shows_a_run(view_) ? view_ : View::flow, 0, {}, {}});
  }
}

void Session::adopt(const Loaded& loaded, const std::optional<Place>& place) {
  // An edit keeps the view and the followed key, and stays at the end of the run if it was there.
  Place next = place.value_or(Place());
  if (!place) next = {view_, player_->is_at_end() ? never : 0, this->place().followed_key, {}, job_};
  const HeldRun before = std::exchange(run_, loaded.run);
  findings_ = run_.view().summary().findings;
  has_consent_ &= loaded.is_repeat;
  kept_as_ = std::make_shared<std::optional<std::string>>();
  if (place) {
    draft_.reset();
    has_tried_draft_ = false;
    ++draft_revision_;
  }
  if (notice_ && notice_->is_error) notice_.reset();
  go_to(next);
  study_.begin_anew(loaded.is_repeat ? std::optional(before) : std::nullopt);
  if (loaded.time) player_->seek(replay_->at_time(std::min(*loaded.time, replay_->timeline().end)));
  const bool is_what_if = loaded.is_repeat && loaded.time;
  if (!is_what_if) return;
  // Several steps may share the fault's instant, and the first is the fault's own.
  player_->seek(replay_->at_step(replay_->at_time(*loaded.time - SimTime(1)).step + 1));
  refresh_library();
  tell(fmt::format("This is run {}, the same as run {} up to here. Press Space to play on.",
                   *run_.recorded_as, replay_->run().info.parent));
}

Place Session::place() const {
  return {view_, playhead().step, path_ ? std::optional(path_->key()) : std::nullopt, selection_, job_};
}

void Session::go_to(const Place& place) {
  job_ = std::clamp(place.job, 0, count_of(run_.jobs) - 1);
  if (replay_ != run_.jobs[job_]) {
    path_.reset();
    player_.emplace(*run_.jobs[job_], manner);
    replay_ = run_.jobs[job_];
  }
  show(place.view);
  player_->seek(replay_->at_step(place.step));
  follow(place.followed_key);
  const bool exists = place.attempt >= 0 && place.attempt < count_of(replay_->timeline().attempts);
  selection_ = exists ? place.attempt : std::nullopt;
}

void Session::show_job(int index) {
  go_to({view_, index < job_ ? never : 0, place().followed_key, {}, index});
}

void Session::seek_in_run(SimTime time) {
  int job = 0;
  for (; job + 1 < count_of(run_.jobs) && time > run_.jobs[job]->timeline().end; ++job)
    time -= run_.jobs[job]->timeline().end;
  if (job != job_) show_job(job);
  player_->seek(replay_->at_time(std::min(time, replay_->timeline().end)));
}

void Session::show(View view) {
  view_ = has_run() || !shows_a_run(view) ? view : View::start;
  if (view_ == View::files) files_.refresh();
  if (view_ == View::start) refresh_library();
  if (view_ == View::compare) shelf_.refresh();
  if (view_ == View::lessons) course_.refresh();
}

void Session::follow(std::optional<std::string> key) {
  path_.reset();
  if (key && !replay_->run().info.is_real()) path_.emplace(*replay_, std::move(*key));
  ++revision_;
}

AttemptId Session::focus() const {
  if (selection_) return *selection_;
  for (StepId id = player_->told_step(); id > 0; --id) {
    const Step& step = replay_->steps()[id];
    if (attempt_of(replay_->run(), step) && replay_->timeline().attempts[step.attempt].task)
      return step.attempt;
  }
  return replay_->work().tasks.empty() ? 0 : replay_->index().attempt_of_task[0];
}

void Session::keep(const std::function<void(const std::string&)>& then) {
  if (run_.recorded_as) {
    if (then) then(*run_.recorded_as);
    return;
  }
  saver_.add([this, then, kept_as = kept_as_, run = run_](Monitor& monitor) -> Worker::Finish {
    if (!*kept_as) *kept_as = run.record(workspace_, monitor);
    return [this, then, kept_as, id = **kept_as] {
      if (kept_as == kept_as_) run_.recorded_as = id;
      refresh_library();
      tell(fmt::format("Kept as run {}.", id));
      if (then) then(id);
    };
  });
}

void Session::remove_run(RunId id) {
  // The open run stays open, and can be kept again.
  if (run_.recorded_as == std::to_string(id)) {
    guarded([this] { run_ = run_.with_contents(workspace_); });
    run_.recorded_as.reset();
    kept_as_ = std::make_shared<std::optional<std::string>>();
  }
  shelf_.remove(id);
}

void Session::change_preferences(const std::function<void(Preferences&)>& change) {
  // The change holds in this window even if it cannot be stored.
  change(preferences_);
  guarded([&] { preferences_ = Preferences::change(preferences_file(workspace_), change); });
}

void Session::add_bookmark() {
  keep([this, here = place(), title = replay_->run().info.title](const std::string& reference) {
    tell(fmt::format("Bookmark {} saved.", preferences_.bookmarks.size() + 1));
    change_preferences(
        [&](Preferences& preferences) { preferences.bookmarks.push_back({reference, title, here}); });
  });
}

void Session::open_bookmark(int index) {
  bookmark_ = index;
  const Bookmark bookmark = preferences_.bookmarks[index];
  if (bookmark.run == run_.recorded_as) {
    loader_.cancel();
    go_to(bookmark.place);
  } else {
    open_run(bookmark.run, bookmark.place);
  }
}

void Session::step_bookmark(int direction) {
  const int index = std::min(bookmark_, count_of(preferences_.bookmarks)) + direction;
  if (index >= 0 && index < count_of(preferences_.bookmarks)) {
    open_bookmark(index);
  } else {
    tell(preferences_.bookmarks.empty() ? "There are no bookmarks yet; Ctrl+B saves one."
                                        : "There are no more bookmarks that way.");
  }
}

}  // namespace mrlab::viz
