#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/key_path.h"
#include "viz/model/course.h"
#include "viz/model/file_browser.h"
#include "viz/model/library.h"
#include "viz/model/player.h"
#include "viz/model/preferences.h"
#include "viz/model/run_shelf.h"
#include "viz/model/study.h"

namespace mrlab::viz {

// All that the window shows and does, apart from drawing. Nothing here throws: a failure becomes the notice.
class Session {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;
    double seconds_left = 0;
  };

  // `wake` is called from other threads when update() has something to do.
  Session(Workspace workspace, const std::function<void()>& wake);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  void update(double real_seconds);
  // Whether work is under way, and a status that is only valid then.
  bool is_busy() const { return busy_worker() != nullptr; }
  Monitor::Status status() const { return busy_worker()->status(); }
  // Also counts the work that shows no progress.
  bool is_settled() const {
    return !is_busy() && !files_.is_busy() && !shelf_.is_busy() && !course_.is_busy();
  }
  // Whether the next frame will differ without any input.
  bool is_moving() const;
  // Whether it has taken long enough to show.
  bool is_slow() const { return is_busy() && busy_seconds_ > 0.2; }
  void cancel_loading();
  const std::optional<Notice>& notice() const { return notice_; }
  void tell(std::string text, bool is_error = false);
  void dismiss_notice() { notice_.reset(); }

  void open(HeldRun run, const Place& place);
  // These load in the background; until then the old run stays open.
  void open_run(const std::string& reference, const Place& place = {});
  void open_scenario(const std::string& reference, const Place& place = {});
  // With the playhead at this time of the place's job, or at its end.
  void open_scenario(std::function<Scenario()> make, const Place& place, SimTime time);
  // A scenario, a recording or a lesson is opened. Other files join the input in the Edit view, and elsewhere
  // replace it. In the Files view, all are uploaded.
  void open_dropped(const std::vector<Path>& paths);
  const Library& library() const { return library_; }
  void refresh_library();
  RunShelf& shelf() { return shelf_; }
  const RunShelf& shelf() const { return shelf_; }
  void remove_run(RunId id);
  Course& course() { return course_; }
  const Course& course() const { return course_; }
  Study& study() { return study_; }
  const Study& study() const { return study_; }
  FileBrowser& files() { return files_; }
  const FileBrowser& files() const { return files_; }

  bool has_run() const { return replay_ != nullptr; }
  // The rest needs an open run, unless it says otherwise.
  const Replay& replay() const { return *replay_; }
  const HeldRun& run() const { return run_; }
  const std::vector<Finding>& findings() const { return findings_; }
  // A chain has several jobs, and the views show one at a time.
  std::span<const std::shared_ptr<const Replay>> jobs() const { return run_.jobs; }
  int job() const { return job_; }
  void show_job(int index);
  // `time` counts from the first job's submission.
  void seek_in_run(SimTime time);
  Player& player() { return *player_; }
  const Player& player() const { return *player_; }
  Playhead playhead() const { return player_->playhead(); }
  // None for a run that exists only in this window.
  const std::optional<std::string>& recorded_as() const { return run_.recorded_as; }
  // Changes with the open run and with the followed key, for caches.
  int revision() const { return revision_; }

  View view() const { return view_; }
  // A view that needs a run gives way to the start screen if there is none.
  void show(View view);
  const KeyPath* path() const { return path_ ? &*path_ : nullptr; }
  void follow(std::optional<std::string> key);
  // The selected attempt, or else the one that last did something.
  AttemptId focus() const;
  const std::optional<AttemptId>& selection() const { return selection_; }
  void select(std::optional<AttemptId> attempt) { selection_ = attempt; }

  // The scenario behind the run, with edits that have not run yet. Null if the run cannot be repeated here.
  const Scenario* draft();
  // Changes when the draft does, other than by edit().
  int draft_revision() const { return draft_revision_; }
  // Does what would execute the run's code: at once, or for code from elsewhere once the user has agreed.
  void with_consent(std::function<void()> action);
  bool awaits_consent() const { return static_cast<bool>(awaits_consent_); }
  void answer(bool consents);
  // Runs the changed scenario, without recording it.
  void edit(const std::function<void(Scenario&)>& change);
  // Runs it again with this fault at the playhead, records that as a child of this run, and goes on there.
  void what_if(Fault fault);
  // Opens the run that this is a what-if of, at the same moment.
  void open_parent();
  void save_as_scenario(const std::string& title);
  // Adds the run to the recorded ones, if it is not there yet.
  void keep(const std::function<void(const std::string& reference)>& then = {});

  // These need no run, apart from add_bookmark().
  const Preferences& preferences() const { return preferences_; }
  void change_preferences(const std::function<void(Preferences&)>& change);
  void add_bookmark();
  void open_bookmark(int index);
  void step_bookmark(int direction);

  Player::Manner manner;
  bool is_presenting = false;
  bool shows_help = false;

 private:
  struct Loaded {
    HeldRun run;
    std::optional<SimTime> time = {};  // for the playhead, in place of a step
    bool is_repeat = false;            // of the open run, with something changed
  };

  const Worker* busy_worker() const;
  Loaded simulate(const Scenario& scenario, Monitor& monitor) const;
  Loaded repeat(const Scenario& scenario, bool is_foreign, Monitor& monitor) const;
  Loaded read(const std::string& reference, Monitor& monitor) const;
  void load(std::function<Loaded(Monitor&)> make, std::optional<Place> place);
  void adopt(const Loaded& loaded, const std::optional<Place>& place);
  Place place() const;
  void go_to(const Place& place);
  Scenario scenario_of_open_run() const;
  void guarded(const std::function<void()>& action);

  Workspace workspace_;
  Library library_;
  Preferences preferences_;
  std::optional<Notice> notice_;
  View view_ = View::start;
  int bookmark_ = -1;
  double busy_seconds_ = 0;

  HeldRun run_;
  std::vector<Finding> findings_;
  bool has_consent_ = false;
  std::function<void()> awaits_consent_;
  int job_ = 0;
  std::shared_ptr<const Replay> replay_;
  // The saver's own note of the open run's id, so that asking twice records it once.
  std::shared_ptr<std::optional<std::string>> kept_as_;
  std::optional<Player> player_;
  std::optional<KeyPath> path_;
  std::optional<AttemptId> selection_;
  int revision_ = 0;

  std::optional<Scenario> draft_;
  bool has_tried_draft_ = false;
  bool is_editing_ = false;
  int draft_revision_ = 0;

  // A later load cancels an earlier one, but nothing cancels a save.
  Worker loader_;
  Worker saver_;
  FileBrowser files_;
  RunShelf shelf_;
  Study study_;
  Course course_;
};

}  // namespace mrlab::viz
