#include "scheduler/speculator.h"

#include <algorithm>

#include "base/numbers.h"

namespace mrlab {
namespace {

constexpr double scan_seconds = 1;
constexpr double least_share_finished = 0.05;
constexpr double least_progress = 0.0001;
// After this long without a report, an attempt is taken to have reported no further progress.
constexpr SimTime longest_silence = from_seconds(9);

// How much sooner a new attempt would end than this one; or, by the rule of the paper of 2004, which looks at
// no progress, how far it is overdue.
double gain_of(const World& world, const JobState& job, AttemptId id, bool is_by_age) {
  const Attempt& attempt = world.timeline.attempts[id];
  if (is_by_age) return to_seconds(world.now() - attempt.start) - job.mean_seconds(attempt.kind);
  const JobState::Report& report = job.last_report(id);
  const SimTime silence = world.now() - report.at;
  const bool is_silent = silence > longest_silence + from_seconds(world.cluster.progress_report_seconds);
  const double elapsed = to_seconds((is_silent ? world.now() : report.at) - attempt.start);
  const double end = to_seconds(attempt.start) + elapsed / std::max(report.fraction, least_progress);
  return end - (to_seconds(world.now()) + job.mean_seconds(attempt.kind));
}

bool back_up_one(World& world, JobState& job, TaskKind kind) {
  const int tasks = kind == TaskKind::map ? world.work.maps : world.work.reduces;
  if (job.finished(kind) < std::max(1.0, least_share_finished * tasks) || job.is_waiting(kind)) return false;
  const bool is_by_age = world.settings.backup_rule == "overdue";
  int running = 0;
  auto backups = static_cast<int>(std::ranges::count(job.retries(), kind, &JobState::Retry::kind));
  std::optional<TaskId> best;
  double best_gain = 0;
  for (const AttemptId id : job.open_attempts()) {
    const Attempt& attempt = world.timeline.attempts[id];
    if (attempt.kind != kind) continue;
    ++(attempt.purpose == Purpose::backup ? backups : running);
    if (const double gain = gain_of(world, job, id, is_by_age);
        gain > best_gain && job.may_back_up(*attempt.task)) {
      best = attempt.task;
      best_gain = gain;
    }
  }
  if (!best || backups >= std::max({10, tasks / 100, running / 10})) return false;
  job.ask_for_attempt(*best);
  return true;
}

}  // namespace

void speculate(World& world, JobState& job) {
  const JobSettings& settings = world.settings;
  if (!settings.speculate_maps && !settings.speculate_reduces) return;
  bool has_backed_up = false;
  if (job.master().is_awake()) {
    has_backed_up |= settings.speculate_maps && back_up_one(world, job, TaskKind::map);
    has_backed_up |= settings.speculate_reduces && back_up_one(world, job, TaskKind::reduce);
  }
  world.after(has_backed_up ? settings.wait_after_backup_ms / 1000.0 : scan_seconds,
              [&world, &job] { speculate(world, job); });
}

}  // namespace mrlab
