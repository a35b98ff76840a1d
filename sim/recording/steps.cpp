#include "recording/steps.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>
#include <tuple>

namespace mrlab {
namespace {

// A spill is shown as sorted this far into its span. Combining takes the rest.
constexpr double sorting_share = 0.35;

void add_operation_steps(const Recording& run, const RunIndex& index, const Span& span,
                         std::vector<Step>& steps) {
  const OperationId id = *span.operation;
  const Operation& operation = run.work.operations[id];
  const auto add = [&](double fraction, StepKind kind, Grain grain, int subject) {
    const auto offset = std::chrono::floor<SimTime>((span.end - span.start) * std::clamp(fraction, 0.0, 1.0));
    steps.push_back({span.start + offset, kind, grain, subject, span.attempt});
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
  steps.push_back({span.end, StepKind::operation_ended, Grain::event, id, span.attempt});
}

// A phase of the job ends with the last step of its sort: all mapped, all sorted, all spilled, and so on.
void mark_phase_ends(const Recording& run, const RunIndex& index, std::vector<Step>& steps) {
  std::set<std::tuple<StepKind, Phase, TaskKind>> seen;
  for (Step& step : std::views::reverse(steps)) {
    const bool is_operation = step.kind == StepKind::operation_ended;
    if (!is_operation && step.kind != StepKind::buffer_sorted && step.kind != StepKind::output_fetched)
      continue;
    const Phase phase =
        is_operation ? run.timeline.spans[index.span_of_operation[step.subject]].phase : Phase{};
    if (seen.emplace(step.kind, phase, run.timeline.attempts[step.attempt].kind).second)
      step.grain = Grain::phase;
  }
}

}  // namespace

std::vector<Step> steps_of(const Recording& run, const RunIndex& index) {
  std::vector<Step> steps = {{{}, StepKind::job_submitted, Grain::phase, 0, 0}};
  for (AttemptId id = 0; id < count_of(run.timeline.attempts); ++id) {
    const Attempt& attempt = run.timeline.attempts[id];
    if (attempt.outcome == Outcome::never_started) continue;
    steps.push_back({attempt.start, StepKind::attempt_started, Grain::event, id, id});
    for (const SpanId span : index.spans_of_attempt[id]) {
      if (run.timeline.spans[span].operation)
        add_operation_steps(run, index, run.timeline.spans[span], steps);
      for (const TransferId transfer : index.transfers_of_span[span]) {
        if (run.timeline.transfers[transfer].kind != TransferKind::fetch) continue;
        steps.push_back(
            {run.timeline.transfers[transfer].end, StepKind::output_fetched, Grain::event, transfer, id});
      }
    }
    if (attempt.kind != TaskKind::master)
      steps.push_back({attempt.end, StepKind::attempt_ended, Grain::event, id, id});
  }
  steps.push_back({run.timeline.end, StepKind::job_ended, Grain::phase, 0, 0});
  std::ranges::stable_sort(steps, {}, &Step::at);
  mark_phase_ends(run, index, steps);
  return steps;
}

}  // namespace mrlab
