#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/check.h"
#include "study/compare.h"
#include "study/sweep.h"
#include "viz/model/curves.h"
#include "viz/model/held_run.h"
#include "viz/model/worker.h"

namespace mrlab::viz {

class Session;

// Two runs on one time axis. The second is the session's open one.
struct ComparedRuns {
  struct Side {
    HeldRun run;
    std::vector<Curves> curves;  // of each job, with no wait folded
  };

  double seconds() const { return std::max({comparison.seconds[0], comparison.seconds[1], 1e-3}); }

  std::array<Side, 2> sides;
  Comparison comparison;
};

// What the Check, Compare and Sweep views know of the session's open run.
class Study {
 public:
  Study(Session& session, Workspace workspace, const std::function<void()>& wake);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;
  ~Study() { worker_.cancel(); }

  void update(double real_seconds);
  Worker& worker() { return worker_; }
  const Worker& worker() const { return worker_; }
  // The session has another run. `before` is the one that it was made from, if it was.
  void begin_anew(std::optional<HeldRun> before);

  void check();
  const std::optional<CheckReport>& report() const { return report_; }

  const std::optional<HeldRun>& previous() const { return previous_; }
  // These show the Compare view.
  void compare_with_previous();
  void compare_with(const std::string& reference);
  void compare(const std::string& first, const std::string& second);
  const ComparedRuns* compared() const { return compared_.get(); }

  // The playhead of both runs, in seconds from their start. The session's own follows it.
  double seconds() const { return seconds_; }
  void seek(double seconds);
  // To where either critical path next changes. `direction` is 1 or -1.
  void step(int direction);
  void toggle_play();
  bool is_playing() const { return is_playing_; }

  // Each is "key=a,b,c".
  void start_sweep(const std::vector<std::string>& axes);
  const std::optional<Sweep>& sweep() const { return sweep_; }
  void open_point(int index);
  // Into the working folder.
  void save_csv();

 private:
  void start_comparing(std::function<std::array<HeldRun, 2>()> get_runs);
  void move_playhead(double seconds);

  Session& session_;
  Workspace workspace_;
  std::optional<CheckReport> report_;
  std::optional<HeldRun> previous_;
  double seconds_since_edit_ = 0;
  std::shared_ptr<const ComparedRuns> compared_;
  double seconds_ = 0;
  bool is_playing_ = false;
  std::optional<Sweep> sweep_;
  Worker worker_;
};

}  // namespace mrlab::viz
