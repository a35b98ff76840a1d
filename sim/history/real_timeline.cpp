#include "history/real_timeline.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/numbers.h"

namespace mrlab::history {
namespace {

constexpr std::size_t longest_error = 8 << 10;

Failure failure_of(TaskId task, const RealAttempt& attempt) {
  const std::string error(absl::StripAsciiWhitespace(attempt.error.substr(0, longest_error)));
  const std::size_t end = error.find('\n');
  return {task, error.empty() ? "the history gives no cause" : error.substr(0, end),
          end == std::string::npos ? "" : absl::StrReplaceAll(error.substr(end + 1), {{"\t", "  "}})};
}

class TimelineMaker {
 public:
  TimelineMaker(const RealJob& job, const JobSettings& settings, Recording& recording)
      : job_(job),
        settings_(settings),
        recording_(recording),
        timeline_(recording.timeline),
        rows_(recording.real.hosts.size()),
        attempts_of_task_(recording.work.tasks.size()) {
    for (const RealHost& host : recording.real.hosts) nodes_.emplace(host.name, count_of(nodes_));
  }

  void make() {
    std::vector<const RealAttempt*> attempts;
    attempts.reserve(job_.attempts.size());
    for (const RealAttempt& attempt : job_.attempts) attempts.push_back(&attempt);
    std::ranges::sort(attempts, {}, [](const RealAttempt* one) {
      return std::tie(one->start_ms, one->kind, one->task, one->number);
    });
    for (const RealAttempt* attempt : attempts) add_attempt(*attempt);
    add_unstarted();
    std::ranges::stable_sort(timeline_.spans, {}, &Span::start);
    add_progress();
  }

 private:
  // The nodes' clocks may disagree.
  SimTime time_of(std::int64_t ms, SimTime earliest = {}) const {
    const std::int64_t within = std::clamp(ms, job_.submit_ms, job_.end_ms);
    return std::max<SimTime>(std::chrono::milliseconds(within - job_.submit_ms), earliest);
  }

  int take_row(const Attempt& attempt) {
    std::vector<SimTime>& busy_until = rows_[attempt.node];
    auto row = std::ranges::find_if(busy_until, [&](SimTime end) { return end <= attempt.start; });
    if (row == busy_until.end()) row = busy_until.emplace(row);
    *row = attempt.end;
    return static_cast<int>(row - busy_until.begin());
  }

  int memory_for(TaskKind kind) const {
    if (kind == TaskKind::master) return settings_.container_mb(settings_.master_memory_mb);
    return settings_.container_mb(kind == TaskKind::map ? settings_.map_memory_mb
                                                        : settings_.reduce_memory_mb);
  }

  void add_attempt(const RealAttempt& real) {
    const AttemptId id = count_of(timeline_.attempts);
    Attempt attempt{real.kind, {}, nodes_.at(real.host), 0, memory_for(real.kind), real.locality};
    attempt.requested = attempt.start = time_of(real.start_ms);
    attempt.end = real.end_ms > 0 ? time_of(real.end_ms, attempt.start) : timeline_.end;
    attempt.number = real.number;
    attempt.outcome = real.outcome;
    real.kind == TaskKind::master ? settle_master(real, attempt) : settle_task(real, id, attempt);
    attempt.row = take_row(attempt);
    timeline_.attempts.push_back(attempt);
    add_spans(real, id);
    for (const auto& [counter, value] : real.counters.known)
      recording_.real.attempt_counters.push_back({id, counter, value});
  }

  // The history does not say how an earlier master ended, only when the next began.
  void settle_master(const RealAttempt& real, Attempt& attempt) const {
    attempt.outcome = job_.status == Status::unfinished ? Outcome::unknown : Outcome::succeeded;
    for (const RealAttempt& other : job_.attempts) {
      if (other.kind != TaskKind::master || other.start_ms <= real.start_ms) continue;
      attempt.end = std::min(attempt.end, time_of(other.start_ms));
      attempt.outcome = Outcome::unknown;
    }
  }

  void settle_task(const RealAttempt& real, AttemptId id, Attempt& attempt) {
    JobWork& work = recording_.work;
    attempt.task = real.kind == TaskKind::map ? real.task : work.reduce_task(real.task);
    for (const AttemptId earlier_id : attempts_of_task_[*attempt.task]) {
      Attempt& earlier = timeline_.attempts[earlier_id];
      const bool overlaps = earlier.end > attempt.start && earlier.outcome != Outcome::unknown;
      attempt.purpose = overlaps ? Purpose::backup : Purpose::retry;
      if (earlier.outcome == Outcome::succeeded && real.outcome == Outcome::succeeded)
        earlier.outcome = Outcome::unknown;
    }
    attempts_of_task_[*attempt.task].push_back(id);
    if (real.outcome != Outcome::failed && real.outcome != Outcome::killed) return;
    attempt.failure = count_of(work.failures);
    work.failures.push_back(failure_of(*attempt.task, real));
    if (real.given_up_ms > 0) attempt.given_up = time_of(real.given_up_ms, attempt.end);
    // A failed job is blamed on the task that failed most often, and first.
    std::optional<AttemptId>& fatal = recording_.info.fatal_attempt;
    const bool is_worse =
        !fatal || attempt.number > timeline_.attempts[*fatal].number ||
        (attempt.number == timeline_.attempts[*fatal].number && attempt.end < timeline_.attempts[*fatal].end);
    const int allowed = real.kind == TaskKind::map ? settings_.map_attempts : settings_.reduce_attempts;
    if (job_.status == Status::failed && real.outcome == Outcome::failed && real.number + 1 >= allowed &&
        is_worse)
      fatal = id;
  }

  // A phase whose end is not known stands for the rest of the attempt.
  void add_spans(const RealAttempt& real, AttemptId id) {
    using Phases = std::vector<std::pair<Phase, std::int64_t>>;
    Phases phases = {{Phase::start, job_.launch_ms}, {Phase::manage, 0}};
    if (real.kind == TaskKind::map)
      phases = {{Phase::map, job_.reduces > 0 ? real.input_end_ms : 0}, {Phase::spill, 0}};
    if (real.kind == TaskKind::reduce && real.input_end_ms > 0) {
      phases = {{Phase::shuffle, real.input_end_ms},
                {Phase::merge, std::max(real.merge_end_ms, real.input_end_ms)},
                {Phase::reduce, 0}};
    } else if (real.kind == TaskKind::reduce) {
      phases = {{Phase::reduce, 0}};
    }
    const Attempt& attempt = timeline_.attempts[id];
    SimTime reached = attempt.start;
    for (const auto& [phase, end_ms] : phases) {
      const SimTime end = end_ms > 0 ? std::min(time_of(end_ms, reached), attempt.end) : attempt.end;
      timeline_.spans.push_back({id, phase, {}, false, std::exchange(reached, end), end});
      if (end_ms == 0) break;
    }
  }

  void add_unstarted() {
    const bool is_complete = job_.origin != Origin::console_log && job_.status == Status::failed;
    const auto add = [&](TaskKind kind, std::optional<TaskId> task) {
      timeline_.attempts.push_back({kind,
                                    task,
                                    0,
                                    0,
                                    0,
                                    {},
                                    0,
                                    timeline_.end,
                                    timeline_.end,
                                    timeline_.end,
                                    0,
                                    is_complete ? Outcome::never_started : Outcome::unknown});
    };
    for (TaskId task = 0; task < count_of(attempts_of_task_); ++task) {
      if (attempts_of_task_[task].empty()) add(recording_.work.tasks[task].kind, task);
    }
    if (timeline_.attempts.empty()) add(TaskKind::master, {});
  }

  // A history has no reports of progress, so this is the share of the tasks that have finished.
  void add_progress() {
    timeline_.progress = job_.progress;
    std::multimap<SimTime, TaskKind> ends;
    for (const Attempt& attempt : timeline_.attempts) {
      if (attempt.task && attempt.outcome == Outcome::succeeded) ends.emplace(attempt.end, attempt.kind);
    }
    int maps = 0;
    int reduces = 0;
    for (const auto& [end, kind] : ends) {
      ++(kind == TaskKind::map ? maps : reduces);
      timeline_.progress.push_back({end, ratio(maps, job_.maps), ratio(reduces, job_.reduces)});
    }
  }

  const RealJob& job_;
  const JobSettings& settings_;
  Recording& recording_;
  Timeline& timeline_;
  std::map<std::string, NodeId> nodes_;
  std::vector<std::vector<SimTime>> rows_;  // by node
  std::vector<std::vector<AttemptId>> attempts_of_task_;
};

}  // namespace

void add_timeline(const RealJob& job, const JobSettings& settings, Recording& recording) {
  TimelineMaker(job, settings, recording).make();
}

}  // namespace mrlab::history
