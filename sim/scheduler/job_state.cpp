#include "scheduler/job_state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"

namespace mrlab {
namespace {

constexpr double million = 1e6;

}  // namespace

JobState::JobState(World& world, Monitor& monitor)
    : world_(world),
      monitor_(monitor),
      rows_in_use_(world.cluster.nodes),
      progress_(world.work.tasks.size()) {}

AttemptId JobState::begin_attempt(Attempt attempt) {
  std::vector<bool>& rows = rows_in_use_[attempt.node];
  attempt.row = static_cast<int>(std::ranges::find(rows, false) - rows.begin());
  if (attempt.row == count_of(rows)) rows.push_back(false);
  rows[attempt.row] = true;
  attempt.start = world_.now();
  world_.timeline.attempts.push_back(attempt);
  return count_of(world_.timeline.attempts) - 1;
}

void JobState::end_attempt(AttemptId attempt) {
  Attempt& ended = world_.timeline.attempts[attempt];
  ended.end = world_.now();
  rows_in_use_[ended.node][ended.row] = false;
}

void JobState::task_finished(AttemptId attempt) {
  const Attempt& finished = world_.timeline.attempts[attempt];
  if (finished.kind == TaskKind::map) {
    finished_maps_.push_back({*finished.task, finished.node});
  } else {
    ++finished_reduces_;
  }
  report_progress(*finished.task, 1);
  monitor_.advance(1);
}

void JobState::report_progress(TaskId task, double fraction) {
  const std::int64_t reported = std::llround(fraction * million);
  const std::int64_t change = reported - std::exchange(progress_[task], reported);
  if (change == 0) return;
  (task < world_.work.maps ? map_progress_ : reduce_progress_) += change;
  note_progress();
}

void JobState::note_progress() {
  std::vector<Progress>& progress = world_.timeline.progress;
  if (progress.size() > 1 && progress.back().at == world_.now()) progress.pop_back();
  progress.push_back({world_.now(), ratio(map_progress_, world_.work.maps * million),
                      ratio(reduce_progress_, world_.work.reduces * million)});
}

void JobState::end() {
  if (world_.settings.write_success_marker) {
    world_.hdfs.create(world_.request.output_folder + "/_SUCCESS", content_of_bytes(""),
                       world_.settings.block_size, world_.settings.replication);
  }
  world_.timeline.end = world_.now();
  has_ended_ = true;
}

bool JobState::is_past_slow_start() const {
  return static_cast<float>(finished_maps_.size()) >=
         std::ceil(world_.settings.slow_start * static_cast<float>(world_.work.maps));
}

bool JobState::all_tasks_finished() const {
  return count_of(finished_maps_) == world_.work.maps && finished_reduces_ == world_.work.reduces;
}

}  // namespace mrlab
