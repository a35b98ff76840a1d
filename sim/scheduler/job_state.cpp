#include "scheduler/job_state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "hdfs/placement.h"

namespace mrlab {
namespace {

constexpr double million = 1e6;

}  // namespace

JobState::JobState(World& world, Monitor& monitor)
    : world_(world),
      monitor_(monitor),
      rows_in_use_(world.cluster.nodes),
      tasks_to_run_(world.work.failed_task().value_or(count_of(world.work.tasks) - 1) + 1),
      progress_(world.work.tasks.size()) {}

AttemptId JobState::begin_attempt(Attempt attempt) {
  std::vector<bool>& rows = rows_in_use_[attempt.node];
  attempt.row = static_cast<int>(std::ranges::find(rows, false) - rows.begin());
  if (attempt.row == count_of(rows)) rows.push_back(false);
  rows[attempt.row] = true;
  attempt.start = world_.now();
  if (attempt.kind == TaskKind::map)
    attempt.locality = best_locality(world_.topology, world_.work.splits[*attempt.task].hosts, attempt.node);
  const std::vector<Failure>& failures = world_.work.failures;
  const auto own = attempt.task ? std::ranges::equal_range(failures, *attempt.task, {}, &Failure::task)
                                : std::ranges::subrange(failures.end(), failures.end());
  if (attempt.number < std::ssize(own)) {
    attempt.outcome = Outcome::failed;
    attempt.failure = static_cast<int>(own.begin() - failures.begin()) + attempt.number;
  }
  world_.timeline.attempts.push_back(attempt);
  return count_of(world_.timeline.attempts) - 1;
}

void JobState::end_attempt(AttemptId attempt) {
  Attempt& ended = world_.timeline.attempts[attempt];
  ended.end = world_.now();
  rows_in_use_[ended.node][ended.row] = false;
}

void JobState::task_ended(AttemptId attempt) {
  const Attempt& finished = world_.timeline.attempts[attempt];
  if (finished.failure) {
    if (finished.task == world_.work.failed_task() &&
        *finished.failure + 1 == count_of(world_.work.failures)) {
      has_given_up_ = true;
    } else {
      retries_.push_back({finished.kind,
                          finished.task,
                          0,
                          0,
                          finished.memory_mb,
                          {},
                          0,
                          world_.now(),
                          {},
                          {},
                          finished.number + 1});
    }
    return;
  }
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
  for (TaskId task = tasks_to_run_; task < count_of(world_.work.tasks); ++task) {
    const TaskKind kind = world_.work.tasks[task].kind;
    world_.timeline.attempts.push_back(
        {kind, task, 0, 0, 0, kind == TaskKind::map ? std::optional(Locality::off_rack) : std::nullopt, 0,
         world_.now(), world_.now(), world_.now(), 0, Outcome::never_started});
  }
  if (world_.settings.write_success_marker && !has_given_up_) {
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
  return count_of(finished_maps_) + finished_reduces_ + (has_given_up_ ? 1 : 0) == tasks_to_run_;
}

}  // namespace mrlab
