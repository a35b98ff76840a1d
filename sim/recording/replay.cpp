#include "recording/replay.h"

#include <algorithm>

#include "recording/counting.h"

namespace mrlab {
namespace {

constexpr int steps_between_checkpoints = 128;

}  // namespace

Replay::Replay(Recording recording)
    : run_(std::move(recording)), index_(run_), health_(run_), steps_(steps_of(run_, index_)) {
  index_steps();
  for (AttemptId id = 0; id < count_of(timeline().attempts) && !run_.info.is_real(); ++id)
    settle_accounts(id);
  Counts counts;
  for (StepId id = 0; id <= last_step(); ++id) {
    if (id == last_step() && run_.info.is_real()) settle_real_totals(counts);
    count_step(id, counts);
    if (id % steps_between_checkpoints == 0) checkpoints_.push_back(counts);
  }
}

void Replay::index_steps() {
  const auto table_of = [this](StepKind kind) -> auto& { return step_of_[static_cast<int>(kind)]; };
  for (StepId id = 0; id <= last_step(); ++id) {
    const Step& step = steps_[id];
    for (int grain = 0; grain <= static_cast<int>(step.grain); ++grain) steps_of_grain_[grain].push_back(id);
    std::vector<StepId>& table = table_of(step.kind);
    if (step.subject >= count_of(table)) table.resize(step.subject + 1, never);
    table[step.subject] = id;
  }
  table_of(StepKind::pair_emitted).resize(work().pairs.size(), never);
  for (PairId id = 0; id < count_of(work().pairs); ++id) {
    const Pair& pair = work().pairs[id];
    if (work().operations[pair.operation].kind == OperationKind::map) continue;
    table_of(StepKind::pair_emitted)[id] = step_of(StepKind::call_made, pair.made_by);
  }
  steps_of_attempt_ = Buckets(count_of(timeline().attempts), steps_,
                              [this](const Step& step) { return mrlab::attempt_of(run_, step); });
}

void Replay::settle_accounts(AttemptId id) {
  const Attempt& attempt = timeline().attempts[id];
  const bool is_backup = attempt.purpose == Purpose::backup;
  const StepId setback = step_of_setback(id);
  if (is_backup ? !attempt.has_finished() : setback == never) return;
  Counts own;
  for (const StepId step : steps_of_attempt(id)) count_work(step, own);
  if (is_backup) corrections_[step_of(StepKind::attempt_ended, id)].add(own, 1);
  if (setback != never) corrections_[setback].add(own, -1);
}

// A real job's end brings what its attempts do not account for.
void Replay::settle_real_totals(const Counts& counted) {
  for (const auto& [counter, total] : run_.counters)
    corrections_[last_step()][counter] = total - counted[counter];
}

// A history has an attempt's counters only as they were at its end.
void Replay::count_real_step(StepId id, Counts& counts) const {
  const Step& step = steps_[id];
  if (corrections_.contains(id)) counts.add(corrections_.at(id), 1);
  if (step.kind == StepKind::attempt_started) count_launch(timeline().attempts[step.subject], counts);
  if (step.kind != StepKind::attempt_ended && step.kind != StepKind::attempt_given_up) return;
  const Attempt& attempt = timeline().attempts[step.subject];
  if (id == step_of_setback(step.subject)) count_setback(attempt, counts);
  if (attempt.outcome == Outcome::succeeded) counts.add(reported_counts(run_, step.subject), 1);
}

StepId Replay::step_of_setback(AttemptId attempt) const {
  const Attempt& asked = timeline().attempts[attempt];
  if (asked.outcome == Outcome::succeeded) return never;
  return step_of(asked.given_up ? StepKind::attempt_given_up : StepKind::attempt_ended, attempt);
}

AttemptId Replay::attempt_at(TaskId task, StepId step) const {
  AttemptId latest = index_.attempts_of_task[task].front();
  for (const AttemptId id : index_.attempts_of_task[task]) {
    if (step_of(StepKind::attempt_started, id) > step) break;
    if (step_of_setback(id) > step) return id;
    latest = id;
  }
  return latest;
}

StepId Replay::step_of_fetch(TaskId map, int partition) const {
  if (run_.info.is_real()) return never;
  if (run_.info.is_grouped) {
    const SimTime made = attempt_of(map).end;
    std::int64_t fetched = 0;
    for (const StepId id : steps_of_attempt(index_.attempt_of_task[work().reduce_task(partition)])) {
      if (steps_[id].kind != StepKind::output_fetched) continue;
      const Transfer& batch = timeline().transfers[steps_[id].subject];
      fetched += batch.grouped_maps;
      if (fetched >= work().maps || (fetched > map && batch.start >= made)) return id;
    }
    return never;
  }
  const std::optional<TransferId> fetch = index_.fetch_of_segment[work().segment_index(map, partition)];
  return fetch ? step_of(StepKind::output_fetched, *fetch) : never;
}

Playhead Replay::at_step(StepId step) const {
  step = std::clamp(step, 0, last_step());
  return {step, steps_[step].at};
}

Playhead Replay::at_time(SimTime time) const {
  time = std::clamp(time, SimTime(), timeline().end);
  return {static_cast<StepId>(std::ranges::upper_bound(steps_, time, {}, &Step::at) - steps_.begin()) - 1,
          time};
}

void Replay::count_call(CallId id, Counts& counts) const {
  const Call& call = work().calls[id];
  const std::int64_t emitted = std::ssize(index_.pairs_made_by[id]);
  const int calls = call.is_whole_task ? 0 : 1;
  if (operation_of(call).kind == OperationKind::map) {
    counts[Counter::map_input_records] += calls;
  } else if (operation_of(call).kind == OperationKind::reduce) {
    counts[Counter::reduce_input_groups] += calls;
    counts[Counter::reduce_input_records] += call.counted_values;
    counts[Counter::reduce_output_records] += emitted;
  } else {
    counts[Counter::combine_input_records] += call.counted_values;
    counts[Counter::combine_output_records] += emitted;
  }
}

void Replay::count_pair(const Pair& pair, Counts& counts) const {
  ++counts[Counter::map_output_records];
  if (work().reduces > 0) counts[Counter::map_output_bytes] += pair.bytes;
}

// What an operation adds beyond the steps of calls and pairs that its attempt has.
Counts Replay::unstepped_counts(OperationId id) const {
  Counts stepped;
  const auto is_own = [this, attempt = span_of(id).attempt](StepKind kind, int subject) {
    return steps_[step_of(kind, subject)].attempt == attempt;
  };
  for (const CallId call : index_.calls_of_operation[id]) {
    if (is_own(StepKind::call_made, call)) count_call(call, stepped);
  }
  if (work().operations[id].kind == OperationKind::map) {
    for (const PairId pair : index_.pairs_of_operation[id]) {
      if (is_own(StepKind::pair_emitted, pair)) count_pair(work().pairs[pair], stepped);
    }
  }
  Counts counts;
  count_operation(run_, work().operations[id], counts);
  count_processor_time(run_, span_of(id), counts);
  counts.add(stepped, -1);
  return counts;
}

void Replay::count_work(StepId step, Counts& counts) const {
  const int subject = steps_[step].subject;
  switch (steps_[step].kind) {
    case StepKind::attempt_started:
      count_split(run_, timeline().attempts[subject], counts);
      break;
    case StepKind::call_made:
      count_call(subject, counts);
      break;
    case StepKind::pair_emitted:
      count_pair(work().pairs[subject], counts);
      break;
    case StepKind::operation_ended:
      counts.add(unstepped_counts(subject), 1);
      break;
    case StepKind::operation_repeated:
      count_operation(run_, work().operations[*timeline().spans[subject].operation], counts);
      count_processor_time(run_, timeline().spans[subject], counts);
      break;
    case StepKind::output_fetched:
      count_fetch(run_, timeline().transfers[subject], counts);
      break;
    case StepKind::incident:
      count_incident(timeline().incidents[subject], counts);
      break;
    case StepKind::attempt_ended:
      if (!timeline().attempts[subject].has_finished()) break;
      count_results(run_, timeline().attempts[subject], counts);
      for (const SpanId span : index_.spans_of_attempt[subject]) {
        if (!timeline().spans[span].operation) count_processor_time(run_, timeline().spans[span], counts);
      }
      break;
    default:
      break;
  }
}

void Replay::count_step(StepId step, Counts& counts) const {
  if (run_.info.is_real()) {
    count_real_step(step, counts);
    return;
  }
  const StepKind kind = steps_[step].kind;
  const std::optional<AttemptId> id = mrlab::attempt_of(run_, steps_[step]);
  if (!id) return;
  const Attempt& attempt = timeline().attempts[*id];
  if (attempt.purpose != Purpose::backup) count_work(step, counts);
  if (kind == StepKind::attempt_started) count_launch(attempt, counts);
  if (kind != StepKind::attempt_ended && kind != StepKind::attempt_given_up) return;
  const bool is_setback = step == step_of_setback(*id);
  if (attempt.has_finished() ? kind == StepKind::attempt_ended : is_setback)
    count_time(run_, attempt, counts);
  if (is_setback) count_setback(attempt, counts);
  if (const auto correction = corrections_.find(step); correction != corrections_.end())
    counts.add(correction->second, 1);
}

void Replay::count_unfinished(const Span& span, Playhead playhead, Counts& counts) const {
  if (work().has_every_record || !span.operation || playhead.time <= span.start ||
      step_of(StepKind::operation_ended, *span.operation) <= playhead.step || span.is_cut_short ||
      &span != &span_of(*span.operation) || timeline().attempts[span.attempt].purpose == Purpose::backup) {
    return;
  }
  const double done = ratio((playhead.time - span.start).count(), (span.end - span.start).count());
  const Counts whole = unstepped_counts(*span.operation);
  for (std::size_t i = 0; i < whole.values.size(); ++i) {
    counts.values[i] += static_cast<std::int64_t>(static_cast<double>(whole.values[i]) * done);
  }
}

Counts Replay::counts(Playhead playhead) const {
  const int checkpoint = playhead.step / steps_between_checkpoints;
  Counts counts = checkpoints_[checkpoint];
  for (StepId step = checkpoint * steps_between_checkpoints + 1; step <= playhead.step; ++step)
    count_step(step, counts);
  if (!work().has_every_record) {
    for (const SpanId span : running_spans(playhead.time))
      count_unfinished(timeline().spans[span], playhead, counts);
  }
  return counts;
}

Counts Replay::counts_of_attempt(AttemptId attempt, Playhead playhead) const {
  Counts counts;
  for (const StepId step : steps_of_attempt(attempt)) {
    if (step > playhead.step) break;
    count_step(step, counts);
  }
  for (const SpanId id : index_.spans_of_attempt[attempt]) {
    if (!timeline().spans[id].in_background) count_unfinished(timeline().spans[id], playhead, counts);
  }
  return counts;
}

Progress Replay::progress(SimTime time) const {
  const auto after = std::ranges::upper_bound(timeline().progress, time, {}, &Progress::at);
  return after == timeline().progress.begin() ? Progress() : *(after - 1);
}

int Replay::load_percent(DeviceId device, SimTime time) const {
  const std::span<const int> loads = index_.loads_of_device[device];
  const auto after =
      std::ranges::lower_bound(loads, time, {}, [this](int load) { return timeline().loads[load].at; });
  return after == loads.begin() ? 0 : timeline().loads[*(after - 1)].percent;
}

std::optional<SpanId> Replay::span_in_lane(int lane, SimTime time) const {
  const std::span<const SpanId> spans = index_.spans_of_lane[lane];
  const auto found =
      std::ranges::lower_bound(spans, time, {}, [this](SpanId span) { return timeline().spans[span].end; });
  if (found == spans.end() || timeline().spans[*found].start > time) return std::nullopt;
  return *found;
}

std::vector<SpanId> Replay::running_spans(SimTime time) const {
  std::vector<SpanId> running;
  for (int lane = 0; lane < index_.spans_of_lane.size(); ++lane) {
    if (const std::optional<SpanId> span = span_in_lane(lane, time)) running.push_back(*span);
  }
  return running;
}

}  // namespace mrlab
