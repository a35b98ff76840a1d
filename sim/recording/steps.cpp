#include "recording/steps.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

namespace mrlab {
namespace {

// A spill is shown as sorted this far into its span. Combining takes the rest.
constexpr double sorting_share = 0.35;

// What rounding may take from the share that a span had done.
constexpr double slack = 1e-6;

// For each operation whose first try a fault cut short, that span. It keeps the records that it had got to.
using Interruptions = std::map<OperationId, const Span*>;

Interruptions interruptions_of(const Recording& run, const RunIndex& index) {
  Interruptions first;
  for (const Span& span : run.timeline.spans) {
    if (!span.operation || !span.is_cut_short || !span.fault_time) continue;
    const std::optional<SpanId> whole = index.span_of_operation[*span.operation];
    if (!whole || run.timeline.spans[*whole].start >= *span.fault_time) first.emplace(*span.operation, &span);
  }
  return first;
}

SimTime time_within(const Span& span, double fraction) {
  const auto between = [](SimTime from, SimTime to, double share) {
    return from + std::chrono::floor<SimTime>((to - from) * std::clamp(share, 0.0, 1.0));
  };
  if (!span.fault_time) return between(span.start, span.end, fraction);
  if (fraction <= span.done_at_fault + slack) {
    const SimTime latest = std::max(span.start, *span.fault_time - SimTime(1));
    return std::min(between(span.start, *span.fault_time, ratio(fraction, span.done_at_fault)), latest);
  }
  return between(*span.fault_time, span.end, ratio(fraction - span.done_at_fault, 1 - span.done_at_fault));
}

// `interrupted` may be null, or the span itself.
void add_operation_steps(const Recording& run, const RunIndex& index, const Span& span,
                         const Span* interrupted, std::vector<Step>& steps) {
  const OperationId id = *span.operation;
  const Operation& operation = run.work.operations[id];
  const auto add = [&](double fraction, StepKind kind, Grain grain, int subject) {
    const bool is_early = interrupted != nullptr && fraction <= interrupted->done_at_fault + slack;
    if (is_early == span.is_cut_short)
      steps.push_back({time_within(span, fraction), kind, grain, subject, span.attempt});
  };
  const bool is_map = operation.kind == OperationKind::map;
  const double first = operation.kind == OperationKind::spill ? sorting_share : 0;
  const auto fraction_at = [&](std::int64_t position) {
    return first +
           (1 - first) * ratio(position + 1,
                               1 + (is_map ? operation.records_in + operation.records_out : operation.calls));
  };

  if (operation.kind == OperationKind::spill) add(first, StepKind::buffer_sorted, Grain::event, id);
  std::span<const PairId> pairs = is_map ? index.pairs_of_operation[id] : std::span<const PairId>();
  const auto add_pairs_before = [&](std::int64_t position) {
    for (; !pairs.empty() && run.work.pairs[pairs[0]].position < position; pairs = pairs.subspan(1)) {
      add(fraction_at(run.work.pairs[pairs[0]].position), StepKind::pair_emitted, Grain::record, pairs[0]);
    }
  };
  for (const CallId call : index.calls_of_operation[id]) {
    add_pairs_before(run.work.calls[call].position);
    add(fraction_at(run.work.calls[call].position), StepKind::call_made, Grain::record, call);
  }
  add_pairs_before(std::numeric_limits<std::int64_t>::max());
  if (!span.is_cut_short)
    steps.push_back({span.end, StepKind::operation_ended, Grain::event, id, span.attempt});
}

void add_attempt_steps(const Recording& run, const RunIndex& index, AttemptId id,
                       const Interruptions& interruptions, std::vector<Step>& steps) {
  const Attempt& attempt = run.timeline.attempts[id];
  const auto add = [&](SimTime at, StepKind kind, int subject) {
    steps.push_back({at, kind, Grain::event, subject, id});
  };
  add(attempt.start, StepKind::attempt_started, id);
  for (const SpanId span_id : index.spans_of_attempt[id]) {
    const Span& span = run.timeline.spans[span_id];
    if (span.operation) {
      const auto found = interruptions.find(*span.operation);
      const Span* interrupted = found == interruptions.end() ? nullptr : found->second;
      if (index.span_of_operation[*span.operation] == span_id || interrupted == &span) {
        add_operation_steps(run, index, span, interrupted, steps);
      } else if (!span.is_cut_short) {
        add(span.end, StepKind::operation_repeated, span_id);
      }
    }
    if (run.info.is_real() && span_id != index.spans_of_attempt[id].back())
      add(span.end, StepKind::phase_ended, span_id);
    for (const TransferId transfer : index.transfers_of_span[span_id]) {
      if (run.timeline.transfers[transfer].is_whole_fetch())
        add(run.timeline.transfers[transfer].end, StepKind::output_fetched, transfer);
    }
  }
  const bool ends_with_job =
      attempt.outcome == Outcome::succeeded || (attempt.mishap == Mishap::job_ended && !attempt.given_up);
  if (attempt.outcome == Outcome::unknown) return;
  if (attempt.kind != TaskKind::master || !ends_with_job) add(attempt.end, StepKind::attempt_ended, id);
  if (attempt.given_up) add(*attempt.given_up, StepKind::attempt_given_up, id);
}

// A phase of the job ends with the last step of its sort: all mapped, all sorted, all spilled, and so on.
void mark_phase_ends(const Recording& run, const RunIndex& index, std::vector<Step>& steps) {
  std::set<std::tuple<StepKind, Phase, TaskKind>> seen;
  for (Step& step : std::views::reverse(steps)) {
    const bool is_operation = step.kind == StepKind::operation_ended;
    const bool is_span = step.kind == StepKind::phase_ended;
    if (!is_operation && !is_span && step.kind != StepKind::buffer_sorted &&
        step.kind != StepKind::output_fetched)
      continue;
    Phase phase{};
    if (is_operation || is_span)
      phase = run.timeline.spans[is_span ? step.subject : *index.span_of_operation[step.subject]].phase;
    if (seen.emplace(step.kind, phase, run.timeline.attempts[step.attempt].kind).second)
      step.grain = Grain::phase;
  }
}

}  // namespace

std::optional<AttemptId> attempt_of(const Recording& run, const Step& step) {
  if (step.kind == StepKind::incident) return run.timeline.incidents[step.subject].attempt;
  const bool is_the_jobs = step.kind == StepKind::job_submitted || step.kind >= StepKind::progress_logged;
  return is_the_jobs ? std::nullopt : std::optional(step.attempt);
}

std::vector<Step> steps_of(const Recording& run, const RunIndex& index) {
  std::vector<Step> steps = {{{}, StepKind::job_submitted, Grain::phase, 0, 0}};
  for (int id = 0; const Incident& incident : run.timeline.incidents) {
    const bool is_turning_point = !incident.attempt && !incident.block;
    steps.push_back({incident.at, StepKind::incident, is_turning_point ? Grain::phase : Grain::event, id++,
                     incident.attempt.value_or(0)});
  }
  const Interruptions interruptions = interruptions_of(run, index);
  for (AttemptId id = 0; id < count_of(run.timeline.attempts); ++id) {
    if (!run.timeline.attempts[id].is_placeholder()) add_attempt_steps(run, index, id, interruptions, steps);
  }
  for (int id = 0; run.info.origin == Origin::console_log && id < count_of(run.timeline.progress); ++id)
    steps.push_back({run.timeline.progress[id].at, StepKind::progress_logged, Grain::event, id, 0});
  steps.push_back({run.timeline.end, StepKind::job_ended, Grain::phase, 0, 0});
  std::ranges::stable_sort(steps, {}, &Step::at);
  mark_phase_ends(run, index, steps);
  return steps;
}

}  // namespace mrlab
