#include "scheduler/job_state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "hdfs/placement.h"
#include "scheduler/fault_player.h"

namespace mrlab {
namespace {

constexpr double million = 1e6;
constexpr int least_failed_fetches = 3;
constexpr SimTime grouped_progress_interval = from_seconds(0.5);

}  // namespace

JobState::JobState(World& world, Monitor& monitor)
    : world_(world),
      monitor_(monitor),
      name_node_(world),
      map_servers_(world),
      tasks_to_run_(world.work.failed_task().value_or(count_of(world.work.tasks) - 1) + 1),
      tasks_(world.work.tasks.size()),
      rows_in_use_(world.cluster.nodes),
      is_usable_(world.cluster.nodes, true),
      is_wiped_(world.cluster.nodes),
      usable_nodes_(world.cluster.nodes),
      master_(world.cluster.scheduler == Scheduler::yarn ? make_yarn_master(world, *this)
                                                         : make_slot_master(world, *this)) {}

std::optional<int> JobState::next_code_failure(TaskId task) const {
  const std::vector<Failure>& failures = world_.work.failures;
  const auto own = std::ranges::equal_range(failures, task, {}, &Failure::task);
  if (tasks_[task].code_failures >= std::ssize(own)) return std::nullopt;
  return static_cast<int>(own.begin() - failures.begin()) + tasks_[task].code_failures;
}

AttemptId JobState::begin_attempt(Attempt attempt) {
  std::vector<bool>& rows = rows_in_use_[attempt.node];
  attempt.row = static_cast<int>(std::ranges::find(rows, false) - rows.begin());
  if (attempt.row == count_of(rows)) rows.push_back(false);
  rows[attempt.row] = true;
  const AttemptId id = count_of(world_.timeline.attempts);
  if (attempt.kind == TaskKind::map)
    attempt.locality = best_locality(world_.topology, world_.work.splits[*attempt.task].hosts, attempt.node);
  if (attempt.kind == TaskKind::master) attempt.number = masters_launched_++;
  if (attempt.task) {
    TaskState& task = tasks_[*attempt.task];
    attempt.number = task.launched++;
    attempt.failure = next_code_failure(*attempt.task);
    if (!task.open.empty()) attempt.purpose = Purpose::backup;
    task.open.push_back(id);
    task.is_asked_for = false;
  }
  if (attempt.number > 0 && attempt.purpose == Purpose::first) attempt.purpose = Purpose::retry;
  open_.insert(id);
  shuffling_ += attempt.kind == TaskKind::reduce ? 1 : 0;
  reports_.push_back({0, world_.now()});
  return world_.begin(attempt);
}

bool JobState::is_doomed(AttemptId id) const {
  const Attempt& asked = attempt(id);
  return std::ranges::any_of(world_.request.faults, [&](const Fault& fault) {
    return fault.kind == FaultKind::fail && !fault.at && asked.number < fault.count &&
           fault.task == fault_name_of(world_.work, asked);
  });
}

void JobState::stop(AttemptId id) {
  if (!world_.is_running(id)) return;
  world_.stop(id);
  rows_in_use_[attempt(id).node][attempt(id).row] = false;
}

void JobState::end_attempt(AttemptId id, std::optional<Mishap> mishap) {
  stop(id);
  Attempt& ended = attempt(id);
  ended.mishap = mishap;
  if (mishap) ended.failure.reset();
  if (mishap || ended.failure) {
    ended.outcome = Outcome::failed;
  } else if (ended.task) {
    TaskState& task = tasks_[*ended.task];
    task.committer = id;
    std::erase_if(retries_, [&](const Retry& retry) { return retry.task == ended.task; });
    task.is_asked_for = false;
    for (const AttemptId other : std::vector(task.open)) {
      if (other != id) give_up(other, Mishap::outrun);
    }
  }
  master_->attempt_ended(id);
}

// An attempt that had already failed keeps its own cause.
void JobState::write_off(AttemptId id, Mishap mishap) {
  stop(id);
  Attempt& lost = attempt(id);
  const bool has_committed = lost.task && tasks_[*lost.task].committer == id;
  if (has_committed && mishap == Mishap::job_ended) return;
  if (lost.end < world_.now()) lost.given_up = world_.now();
  if (lost.outcome == Outcome::failed) return;
  if (has_committed) {
    tasks_[*lost.task].committer.reset();
    if (mishap != Mishap::unfetchable) mishap = Mishap::result_lost;
  }
  lost.failure.reset();
  lost.mishap = mishap;
  lost.outcome = mishap < Mishap::result_lost ? Outcome::failed : Outcome::killed;
}

void JobState::give_up(AttemptId id, Mishap mishap) {
  if (!open_.contains(id)) return;
  write_off(id, mishap);
  close(id);
}

void JobState::take_report(AttemptId id) {
  if (open_.contains(id)) close(id);
}

void JobState::close(AttemptId id) {
  open_.erase(id);
  shuffling_ -= is_shuffling(id) ? 1 : 0;
  if (const std::optional<TaskId> task = attempt(id).task) {
    std::erase(tasks_[*task].open, id);
    attempt(id).outcome == Outcome::succeeded ? task_succeeded(id) : task_set_back(id);
  }
  if (!has_ended_) master_->attempt_settled(id);
}

void JobState::task_succeeded(AttemptId id) {
  const Attempt& done = attempt(id);
  const double seconds = to_seconds(done.end - done.start);
  Tally& of_kind = tally(done.kind);
  ++of_kind.finished;
  ++of_kind.succeeded;
  of_kind.seconds += seconds;
  if (done.kind == TaskKind::map) {
    outputs_.push_back({*done.task, done.node, id});
    longest_map_seconds_ = std::max(longest_map_seconds_, seconds);
  }
  update_progress(*done.task);
  monitor_.advance(1);
}

void JobState::task_set_back(AttemptId id) {
  const Attempt& lost = attempt(id);
  TaskState& task = tasks_[*lost.task];
  if (task.committer) return;
  update_progress(*lost.task);
  task.failures += lost.outcome == Outcome::failed ? 1 : 0;
  task.code_failures += lost.failure ? 1 : 0;
  if (lost.failure && lost.task == world_.work.failed_task() && !next_code_failure(*lost.task)) {
    fatal_attempt_ = id;
  } else if (task.failures >=
             (lost.kind == TaskKind::map ? world_.settings.map_attempts : world_.settings.reduce_attempts)) {
    fail(id);
  } else if (task.open.empty()) {
    ask_for_attempt(*lost.task);
  }
}

void JobState::ask_for_attempt(TaskId task) {
  if (!std::exchange(tasks_[task].is_asked_for, true))
    retries_.push_back({world_.work.tasks[task].kind, task, world_.now()});
  master_->wake();
}

bool JobState::may_run_on(TaskId task, NodeId node) const {
  return std::ranges::none_of(tasks_[task].open, [&](AttemptId id) { return attempt(id).node == node; });
}

bool JobState::may_back_up(TaskId task) const {
  const TaskState& state = tasks_[task];
  return state.open.size() == 1 && !state.is_asked_for && !state.committer && !next_code_failure(task);
}

bool JobState::is_waiting(TaskKind kind) const {
  return master_->has_unplaced(kind) || std::ranges::any_of(retries_, [&](const Retry& retry) {
           return retry.kind == kind && tasks_[retry.task].open.empty();
         });
}

std::vector<AttemptId> JobState::open_attempts_on(NodeId node) const {
  std::vector<AttemptId> ids;
  std::ranges::copy_if(open_, std::back_inserter(ids),
                       [&](AttemptId id) { return attempt(id).node == node; });
  return ids;
}

void JobState::node_died(NodeId node) {
  for (const AttemptId id : open_attempts_on(node)) stop(id);
  is_wiped_[node] = true;
  map_servers_.forget(node);
}

void JobState::node_expired(NodeId node, SimTime since) {
  std::vector<MapOutput*> held;
  for (MapOutput& output : outputs_) {
    if (output.node == node && !output.is_lost && finished(TaskKind::reduce) < reduces_to_run())
      held.push_back(&output);
  }
  world_.note({.kind = IncidentKind::node_expired, .node = node, .amount = static_cast<double>(held.size())},
              since);
  is_usable_[node] = false;
  --usable_nodes_;
  for (MapOutput* output : held) lose_output(*output, Mishap::result_lost);
  for (const AttemptId id : open_attempts_on(node)) give_up(id, Mishap::node_lost);
  master_->node_usable(node, false);
}

void JobState::node_rejoined(NodeId node) {
  is_usable_[node] = true;
  is_wiped_[node] = false;
  ++usable_nodes_;
  master_->node_usable(node, true);
}

void JobState::lose_output(MapOutput& output, Mishap mishap) {
  if (has_ended_) return;
  output.is_lost = true;
  --tally(TaskKind::map).finished;
  write_off(output.attempt, mishap);
  task_set_back(output.attempt);
}

bool JobState::is_shuffling(AttemptId id) const {
  return attempt(id).kind == TaskKind::reduce && reports_[id].fraction < 1.0 / 3;
}

void JobState::report_failed_fetch(int output) {
  MapOutput& reported = outputs_[output];
  if (reported.is_lost || ++reported.failed_fetches < least_failed_fetches) return;
  if (2 * reported.failed_fetches >= shuffling_) lose_output(reported, Mishap::unfetchable);
}

void JobState::report_progress(AttemptId id, double fraction) {
  if (!master_->hears(attempt(id).node)) return;
  shuffling_ -= is_shuffling(id) ? 1 : 0;
  reports_[id] = {fraction, world_.now()};
  shuffling_ += is_shuffling(id) ? 1 : 0;
  update_progress(*attempt(id).task);
}

// A task has the progress of its best attempt.
void JobState::update_progress(TaskId task) {
  TaskState& state = tasks_[task];
  double fraction = state.committer ? 1 : 0;
  for (const AttemptId id : state.open) fraction = std::max(fraction, reports_[id].fraction);
  const std::int64_t reported = std::llround(fraction * million);
  const std::int64_t change = reported - std::exchange(state.progress, reported);
  if (change == 0) return;
  tally(world_.work.tasks[task].kind).progress += change;
  note_progress();
}

void JobState::note_progress() {
  std::vector<Progress>& progress = world_.timeline.progress;
  const auto moment = [this](SimTime time) {
    return world_.request.is_grouped ? next_tick(time, grouped_progress_interval) : time;
  };
  if (progress.size() > 1 && moment(progress.back().at) == moment(world_.now())) progress.pop_back();
  progress.push_back({world_.now(), ratio(tally(TaskKind::map).progress, world_.work.maps * million),
                      ratio(tally(TaskKind::reduce).progress, world_.work.reduces * million)});
}

double JobState::mean_seconds(TaskKind kind) const {
  const Tally& of_kind = tallies_[static_cast<int>(kind)];
  return ratio(of_kind.seconds, of_kind.succeeded);
}

bool JobState::is_past_slow_start() const {
  return static_cast<float>(tallies_[static_cast<int>(TaskKind::map)].succeeded) >=
         std::ceil(world_.settings.slow_start * static_cast<float>(world_.work.maps));
}

// Once every reducer is done, no one needs the maps that are being run again.
bool JobState::all_tasks_finished() const {
  const int settled = finished(TaskKind::reduce) + (fatal_attempt_ ? 1 : 0);
  return (world_.work.reduces > 0 && finished(TaskKind::reduce) == world_.work.reduces) ||
         finished(TaskKind::map) + settled == tasks_to_run_;
}

std::pair<BlockId, BlockId> JobState::output_blocks(TaskId task, NodeId writer) {
  std::optional<std::pair<BlockId, BlockId>>& blocks = tasks_[task].blocks;
  if (blocks) return *blocks;
  const BlockId first = count_of(world_.hdfs.layout().blocks);
  for (const PartFile& part : world_.request.job.files[task]) {
    world_.hdfs.create(Path(world_.request.output_folder) / part.name, part.content,
                       world_.settings.block_size, world_.settings.replication, writer);
  }
  return blocks.emplace(first, count_of(world_.hdfs.layout().blocks));
}

void JobState::fail(std::optional<AttemptId> fatal_attempt) {
  if (has_ended_) return;
  fatal_attempt_ = fatal_attempt;
  has_failed_ = true;
  end();
}

void JobState::end() {
  has_ended_ = true;
  has_failed_ |= fatal_attempt_.has_value();
  for (const AttemptId id : std::exchange(open_, {})) write_off(id, Mishap::job_ended);
  const auto add_unstarted = [this](TaskKind kind, std::optional<TaskId> task) {
    world_.timeline.attempts.push_back(
        {kind, task, 0, 0, 0, kind == TaskKind::map ? std::optional(Locality::off_rack) : std::nullopt, 0,
         world_.now(), world_.now(), world_.now(), 0, Outcome::never_started});
  };
  if (world_.timeline.attempts.empty())
    add_unstarted(world_.cluster.scheduler == Scheduler::yarn ? TaskKind::master : TaskKind::setup, {});
  for (TaskId task = 0; task < count_of(tasks_); ++task) {
    if (tasks_[task].launched == 0) add_unstarted(world_.work.tasks[task].kind, task);
  }
  if (world_.settings.write_success_marker && !has_failed_) {
    world_.hdfs.create(world_.request.output_folder + "/_SUCCESS", content_of_bytes(""),
                       world_.settings.block_size, world_.settings.replication);
  }
  world_.timeline.end = world_.now();
}

Schedule JobState::take_schedule() {
  return {std::move(world_.timeline), !has_failed_, fatal_attempt_, name_node_.moved_replicas()};
}

}  // namespace mrlab
