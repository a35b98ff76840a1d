#include "viz/model/flow_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t most_cached_cards = 200;
constexpr std::size_t most_summed_groups = 16;
constexpr std::int64_t most_values_listed = 12;

// A group shows each value once it has been fetched or, if the reducer combined it, made.
std::vector<std::pair<StepId, std::string>> arriving_values(const Replay& replay, CallId id,
                                                            StepId all_fetched) {
  const JobWork& work = replay.work();
  const Call& call = work.calls[id];
  const std::span<const PairId> pairs = replay.index().pairs_used_by[id];
  if (std::ssize(pairs) != call.values || call.values > most_records_drawn)
    return {{all_fetched, call.value}};
  std::vector<std::pair<StepId, std::string>> values;
  for (const PairId pair_id : pairs) {
    const Pair& pair = work.pairs[pair_id];
    const TaskId maker = work.operations[pair.operation].task;
    values.emplace_back(maker < work.maps ? replay.step_of_fetch(maker, pair.partition.value_or(0))
                                          : replay.step_of(StepKind::pair_emitted, pair_id),
                        std::ssize(values) < most_values_listed ? pair.value : "…");
  }
  return values;
}

// They begin no higher than the row of their group, if they come from one.
void add_outputs(const FlowModel& model, CallId call, int partition, std::optional<int> group_row,
                 Card& card) {
  std::vector<Chip>& outputs = card[Column::output];
  for (const PairId pair : model.replay().index().pairs_made_by[call]) {
    if (std::ssize(outputs) > 2 * most_records_drawn) break;
    outputs.resize(std::max(count_of(outputs), group_row.value_or(0)));
    outputs.emplace_back(pair_chip(model, pair)).partition = partition;
    if (group_row) outputs.back().sources = {*group_row};
  }
}

}  // namespace

int Card::rows() const {
  return count_of(
      *std::ranges::max_element(columns, {}, [](const std::vector<Chip>& chips) { return chips.size(); }));
}

bool draws_every_record(const Replay& replay, TaskId task) {
  std::int64_t records = 0;
  for (const Operation& operation : replay.work().operations_of(task)) {
    if (operation.kind == OperationKind::map)
      records += std::max(operation.records_in, operation.records_out);
    if (operation.kind == OperationKind::reduce) records += std::max(operation.calls, operation.records_out);
    if (records > most_records_drawn) return false;
  }
  return replay.work().has_every_record;
}

Chip pair_chip(const FlowModel& model, PairId id) {
  const Pair& pair = model.replay().work().pairs[id];
  Chip chip;
  chip.kind = Chip::Kind::pair;
  chip.key = pair.key;
  chip.value = pair.value;
  chip.partition = pair.partition;
  chip.appears = model.replay().step_of(StepKind::pair_emitted, id);
  chip.is_lit = model.path() != nullptr && model.path()->has_pair(id);
  return chip;
}

Card reduce_card(const FlowModel& model, TaskId reducer) {
  const Replay& replay = model.replay();
  const JobWork& work = replay.work();
  const int partition = reducer - work.maps;
  const OperationId operation = work.tasks[reducer].first_operation + work.tasks[reducer].operation_count - 1;
  const auto is_lit = [&](CallId call) { return model.path() != nullptr && model.path()->has_call(call); };
  StepId all_fetched = replay.step_of(StepKind::attempt_started, replay.index().attempt_of_task[reducer]);
  for (TaskId map = 0; map < work.maps; ++map)
    all_fetched = std::max(all_fetched, replay.step_of_fetch(map, partition));

  Card card;
  const std::span<const CallId> kept = replay.index().calls_of_operation[operation];
  std::vector<CallId> calls(kept.begin(), kept.end());
  if (!draws_every_record(replay, reducer)) {
    // A group's size says little after a combiner, so the keys that spills found commonest come first.
    std::map<std::string_view, std::int64_t> weight;
    for (const KeyCount& top : work.top_keys) {
      if (top.partition == partition) weight[top.key] += top.count;
    }
    std::ranges::stable_sort(calls, std::greater{}, [&](CallId call) {
      const auto found = weight.find(work.calls[call].key);
      return std::tuple(is_lit(call), found == weight.end() ? 0 : found->second, work.calls[call].values);
    });
    calls.resize(std::min(calls.size(), most_summed_groups));
    if (std::ssize(calls) < work.operations[operation].calls) {
      card.note = fmt::format("{} of {}", calls.size(), counted(work.operations[operation].calls, "key"));
    }
  }

  for (const CallId call : calls) {
    if (work.calls[call].is_whole_task) continue;
    Chip group;
    group.kind = Chip::Kind::pair;
    group.key = work.calls[call].key;
    group.partition = partition;
    group.values = arriving_values(replay, call, all_fetched);
    group.value_count = work.calls[call].values;
    group.appears = group.values.empty() ? all_fetched : std::ranges::min(group.values).first;
    group.settles = replay.step_of(StepKind::call_made, call);
    group.is_lit = is_lit(call);
    group.reduced_by = call;
    add_outputs(model, call, partition, count_of(card[Column::group]), card);
    card[Column::group].push_back(std::move(group));
  }
  for (const CallId call : kept) {
    if (!work.calls[call].is_whole_task) continue;
    if (card.note.empty()) card.note = "output known per task, not per key";
    add_outputs(model, call, partition, {}, card);
  }
  return card;
}

FlowModel::FlowModel(const Replay& replay, const KeyPath* path) : replay_(replay), path_(path) {
  has_merge_column_ = std::ranges::any_of(replay.work().operations, [](const Operation& operation) {
    return operation.kind == OperationKind::final_merge;
  });
  for (const Segment& segment : replay.work().segments)
    largest_segment_ = std::max(largest_segment_, segment.bytes);
  for (const ReducerShare& share : replay.work().reducer_shares)
    largest_segment_ = std::max(largest_segment_, share.of(replay.work().map_totals.front().bytes));
}

Column FlowModel::last_map_column() const {
  if (replay_.work().reduces == 0) return Column::map;
  return has_merge_column_ ? Column::merge : Column::spill;
}

void FlowModel::set_line_width(int letters) {
  if (std::exchange(line_width_, letters) != letters || cards_.size() > most_cached_cards) cards_.clear();
}

const Card& FlowModel::card(TaskId task, StepId step) {
  const JobWork& work = replay_.work();
  std::optional<OperationId> summed_spill;
  if (task < work.maps && !draws_every_record(replay_, task)) {
    const OperationId first = work.tasks[task].first_operation;
    for (OperationId id = first + 1; id < first + work.tasks[task].operation_count; id += 2) {
      if (replay_.index().top_keys_of_spill[id].empty() ||
          replay_.step_of(StepKind::operation_ended, id - 1) > step)
        break;
      summed_spill = id;
    }
  }
  const auto [entry, is_new] = cards_.try_emplace({task, summed_spill});
  if (is_new && work.is_estimated()) entry->second = estimate_card(*this, task);
  if (is_new && !work.is_estimated() && work.tasks[task].has_finished())
    entry->second =
        task < work.maps ? map_card(*this, task, line_width_, summed_spill) : reduce_card(*this, task);
  if (task == failed_task(replay_.run())) entry->second.note = "every attempt fails";
  return entry->second;
}

}  // namespace mrlab::viz
