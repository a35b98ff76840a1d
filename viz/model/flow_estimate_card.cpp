#include <algorithm>
#include <utility>

#include "base/text.h"
#include "viz/model/flow_model.h"

namespace mrlab::viz {
namespace {

constexpr int most_partitions_listed = 64;

// It comes from the first chip of the column before, if that has one.
void add_total(Card& card, Column column, std::string text, std::optional<int> partition, StepId appears) {
  Chip& chip = card[column].emplace_back();
  chip.kind = Chip::Kind::total;
  chip.key = std::move(text);
  chip.partition = partition;
  chip.appears = appears;
  if (!card[before(column)].empty()) chip.sources = {0};
}

}  // namespace

Card estimate_card(const FlowModel& model, TaskId task) {
  const Replay& replay = model.replay();
  const JobWork& work = replay.work();
  const OperationId first = work.tasks[task].first_operation;
  const OperationId last = first + work.tasks[task].operation_count - 1;
  const StepId end = replay.step_of(StepKind::operation_ended, last);
  Card card;
  card.note = "estimated from the sample";
  if (task >= work.maps) {
    const int partition = task - work.maps;
    add_total(card, Column::group, "≈" + short_count(work.operations[last].calls) + " keys", partition,
              replay.step_of_fetch(work.maps - 1, partition));
    add_total(card, Column::output, "≈" + byte_size(work.operations[last].bytes_out), partition, end);
    return card;
  }

  std::int64_t pairs = 0;
  std::int64_t spills = 0;
  std::int64_t spilled_bytes = 0;
  for (const Operation& operation : work.operations_of(task)) {
    if (operation.kind == OperationKind::map) pairs += operation.records_out;
    if (operation.kind != OperationKind::spill) continue;
    ++spills;
    spilled_bytes += operation.bytes_out;
  }
  const StepId begun = replay.step_of(StepKind::operation_ended, first);
  add_total(card, Column::map, "≈" + short_count(pairs), {}, begun);
  if (work.reduces > 0) add_total(card, Column::buffer, counted(spills, "spill"), {}, begun);
  if (model.has_merge_column()) add_total(card, Column::spill, "≈" + byte_size(spilled_bytes), {}, begun);
  for (int partition = 0; partition < std::min(work.reduces, most_partitions_listed); ++partition)
    add_total(card, model.last_map_column(), "≈" + byte_size(work.segment(task, partition).bytes), partition,
              end);
  return card;
}

}  // namespace mrlab::viz
