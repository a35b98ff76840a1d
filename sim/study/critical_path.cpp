#include "study/critical_path.h"

#include <fmt/core.h>

#include "base/numbers.h"

namespace mrlab {
namespace {

// Of this kind, the attempt whose end came last, no later than `limit`.
std::optional<AttemptId> last_attempt(const Recording& job, TaskKind kind, SimTime limit) {
  std::optional<AttemptId> last;
  const std::vector<Attempt>& attempts = job.timeline.attempts;
  for (AttemptId id = 0; id < count_of(attempts); ++id) {
    const bool counts = attempts[id].has_finished() || id == job.info.fatal_attempt;
    if (attempts[id].kind == kind && counts && attempts[id].end <= limit &&
        (!last || attempts[id].end >= attempts[*last].end))
      last = id;
  }
  return last;
}

void add_job(const Recording& job, int index, SimTime job_start, std::vector<PathStep>& path) {
  if (job.info.origin == Origin::console_log) return;
  SimTime reached{};
  const auto add = [&](std::optional<AttemptId> attempt, Phase phase, SimTime end) {
    if (end <= reached) return;
    if (!path.empty() && path.back().job == index && path.back().attempt == attempt &&
        path.back().phase == phase) {
      path.back().end = job_start + end;
    } else {
      path.push_back({index, attempt, phase, job_start + reached, job_start + end});
    }
    reached = end;
  };
  const std::optional<AttemptId> reduce = last_attempt(job, TaskKind::reduce, job.timeline.end);
  for (const std::optional<AttemptId>& attempt :
       {last_attempt(job, TaskKind::map, reduce ? job.timeline.attempts[*reduce].end : job.timeline.end),
        reduce}) {
    for (const Span& span : job.timeline.spans) {
      if (span.attempt != attempt || span.in_background) continue;
      add(std::nullopt, Phase::manage, span.start);
      add(attempt, span.phase, span.end);
    }
  }
  add(std::nullopt, Phase::manage, job.timeline.end);
}

}  // namespace

std::vector<PathStep> critical_path(const RunView& run) {
  std::vector<PathStep> path;
  SimTime start{};
  for (int index = 0; index < count_of(run.jobs); start += run.jobs[index++]->info.duration)
    add_job(*run.jobs[index], index, start, path);
  return path;
}

std::string_view activity_of(const PathStep& step) { return step.attempt ? name_of(step.phase) : "waiting"; }

std::string name_of(const RunView& run, const PathStep& step) {
  const Recording& job = *run.jobs[step.job];
  const std::string in_job = run.jobs.size() > 1 ? fmt::format("job {}, ", step.job + 1) : "";
  if (!step.attempt) return in_job + "waiting for the scheduler or for earlier tasks";
  return fmt::format("{}{}: {}", in_job, attempt_name(job, job.timeline.attempts[*step.attempt]),
                     name_of(step.phase));
}

}  // namespace mrlab
