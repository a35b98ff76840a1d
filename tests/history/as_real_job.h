#pragma once

#include "history/real_job.h"
#include "recording/replay.h"

namespace mrlab::test {

// What the history of a simulated job would hold.
inline history::RealJob as_real_job(const Recording& simulated, const Settings& configuration) {
  constexpr std::int64_t submit_ms = 1'700'000'000'000;
  const auto ms = [](SimTime time) {
    return submit_ms + std::chrono::round<std::chrono::milliseconds>(time).count();
  };
  const Replay replay(simulated);
  history::RealJob job;
  job.id = "job_1700000000000_0001";
  job.status = simulated.info.status;
  job.submit_ms = submit_ms;
  job.end_ms = ms(simulated.info.duration);
  job.configuration = configuration;
  for (const auto& [counter, value] : simulated.counters) job.counters.known[counter] = value;
  for (AttemptId id = 0; const Attempt& attempt : simulated.timeline.attempts) {
    history::RealAttempt& real = job.attempts.emplace_back(history::RealAttempt{
        attempt.kind, attempt.task ? simulated.work.tasks[*attempt.task].number : 0, attempt.number,
        node_name(attempt.node), rack_name(simulated.info.topology().rack_of(attempt.node)), attempt.locality,
        ms(attempt.start)});
    real.end_ms = ms(attempt.end);
    real.outcome = attempt.outcome;
    for (const SpanId span_id : replay.index().spans_of_attempt[id]) {
      const Span& span = simulated.timeline.spans[span_id];
      if (span.phase == Phase::map || span.phase == Phase::shuffle) real.input_end_ms = ms(span.end);
      if (span.phase == Phase::reduce) real.merge_end_ms = ms(span.start);
      if (span.phase == Phase::manage) job.launch_ms = ms(span.start);
    }
    const Counts counts = replay.counts_of_attempt(id++, replay.at_step(replay.last_step()));
    for (const auto& [counter, total] : simulated.counters) {
      if (attempt.task && attempt.outcome == Outcome::succeeded &&
          info_of(counter).group != CounterGroup::job && counter != Counter::cpu_milliseconds)
        real.counters.known[counter] = counts[counter];
    }
  }
  return job;
}

}  // namespace mrlab::test
