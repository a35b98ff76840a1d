#include "viz/model/study.h"

#include <algorithm>

#include "viz/model/session.h"

namespace mrlab::viz {
namespace {

// Edits that follow each other as fast as typing does count as one.
constexpr double seconds_between_edits = 1.5;
constexpr double seconds_to_play = 15;

}  // namespace

Study::Study(Session& session, Workspace workspace, const std::function<void()>& wake)
    : session_(session),
      workspace_(std::move(workspace)),
      worker_(wake, [this](const std::string& cause) { session_.tell(cause, true); }) {}

void Study::update(double real_seconds) {
  seconds_since_edit_ += real_seconds;
  is_playing_ &= compared_ && session_.view() == View::compare && seconds_ < compared_->seconds();
  if (is_playing_)
    move_playhead(seconds_ + real_seconds * session_.manner.speed * compared_->seconds() / seconds_to_play);
  worker_.finish_jobs();
}

void Study::begin_anew(std::optional<HeldRun> before) {
  worker_.cancel();
  report_.reset();
  if (!before) sweep_.reset();
  const bool is_typing = session_.view() == View::edit && seconds_since_edit_ < seconds_between_edits;
  if (!before || !previous_ || !is_typing) previous_ = std::move(before);
  seconds_since_edit_ = 0;
  if (previous_ && compared_ && session_.view() == View::compare) {
    start_comparing([runs = std::array{compared_->sides[0].run, session_.run()}] { return runs; });
  } else {
    compared_.reset();
  }
}

void Study::check() {
  session_.with_consent([this] {
    worker_.cancel();
    worker_.add([this, run = session_.run()](Monitor& monitor) -> Worker::Finish {
      return [this, report = check_run(run.with_contents(workspace_).copy(), workspace_, run.has_foreign_code,
                                       monitor)] {
        report_ = report;
        session_.refresh_library();
      };
    });
  });
}

void Study::compare_with_previous() {
  if (previous_) start_comparing([runs = std::array{*previous_, session_.run()}] { return runs; });
}

void Study::compare_with(const std::string& reference) {
  start_comparing([this, reference, open = session_.run()] {
    return std::array{HeldRun::read(workspace_, reference), open};
  });
}

void Study::compare(const std::string& first, const std::string& second) {
  start_comparing([this, first, second] {
    return std::array{HeldRun::read(workspace_, first), HeldRun::read(workspace_, second)};
  });
}

void Study::start_comparing(std::function<std::array<HeldRun, 2>()> get_runs) {
  worker_.cancel();
  worker_.add([this, get_runs = std::move(get_runs)](Monitor& monitor) -> Worker::Finish {
    monitor.begin("comparing", 1);
    const auto result = std::make_shared<ComparedRuns>();
    for (std::size_t side = 0; const HeldRun& run : get_runs()) {
      result->sides[side].run = run.with_contents(workspace_);
      for (const auto& job : run.jobs) result->sides[side].curves.emplace_back(*job, TimeFolds());
      ++side;
    }
    result->comparison = compare_runs(result->sides[0].run.view(), result->sides[1].run.view());
    return [this, result] {
      if (session_.run().jobs != result->sides[1].run.jobs) session_.open(result->sides[1].run, Place());
      compared_ = result;
      session_.show(View::compare);
      seconds_ = result->seconds();
    };
  });
}

void Study::move_playhead(double seconds) {
  seconds_ = std::clamp(seconds, 0.0, compared_->seconds());
  session_.seek_in_run(from_seconds(seconds_));
}

void Study::seek(double seconds) {
  is_playing_ = false;
  if (compared_) move_playhead(seconds);
}

void Study::step(int direction) {
  if (!compared_) return;
  double next = direction > 0 ? compared_->seconds() : 0;
  for (const std::vector<PathStep>& path : compared_->comparison.paths) {
    for (const PathStep& step : path) {
      const double end = to_seconds(step.end);
      if ((end - seconds_) * direction > 0 && (next - end) * direction > 0) next = end;
    }
  }
  seek(next);
}

void Study::toggle_play() {
  if (compared_ && seconds_ >= compared_->seconds()) seek(0);
  is_playing_ = compared_ && !is_playing_;
}

void Study::start_sweep(const std::vector<std::string>& axes) {
  session_.with_consent([this, axes] {
    const Scenario* base = session_.draft();
    if (base == nullptr) return;
    worker_.cancel();
    worker_.add([this, axes, base = *base,
                 is_foreign = session_.run().has_foreign_code](Monitor& monitor) -> Worker::Finish {
      std::vector<SweepAxis> parsed(axes.size());
      std::ranges::transform(axes, parsed.begin(), SweepAxis::parse);
      const auto run = [&](const Scenario& point, Monitor& inner) {
        return repeat(point, is_foreign, workspace_, 1, inner);
      };
      return [this, sweep = run_sweep(base, parsed, run, monitor)] { sweep_ = sweep; };
    });
  });
}

void Study::open_point(int index) {
  session_.show(View::flow);
  session_.edit(
      [point = sweep_->scenario_of(sweep_->points[index])](Scenario& scenario) { scenario = point; });
}

void Study::save_csv() {
  worker_.add([this, text = sweep_->csv()](Monitor& /*monitor*/) -> Worker::Finish {
    const Path file = unused_path(std::filesystem::absolute("mrlab-sweep"), ".csv");
    replace_file(file, text);
    return [this, file] { session_.tell("Saved " + file.string()); };
  });
}

}  // namespace mrlab::viz
