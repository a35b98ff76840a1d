// The Task view's code panel: the job's own function, with one call's input and output.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "viz/model/task_state.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float source_row = 17;
constexpr float chip_row = 26;

void draw_source(Frame& frame, Rect area, std::span<const std::string> lines, bool is_emitting, int& scroll) {
  Ui& ui = frame.ui;
  ui.fill(area, frame.theme.inset, 6);
  area = area.inset(8, 5);
  const auto emits = [](std::string_view line) {
    return std::ranges::any_of(std::array{"emit(", ".write(", ".collect("},
                               [&](const char* call) { return line.find(call) != std::string_view::npos; });
  };
  const auto emit_line = static_cast<int>(std::ranges::find_if(lines, emits) - lines.begin());
  const auto [first, end] =
      visible_rows(ui, area, count_of(lines), source_row, is_emitting ? emit_line : 0, scroll);
  for (int index = first; index < end; ++index) {
    const Rect row = area.take_top(source_row);
    if (is_emitting && emits(lines[index])) ui.fill(row.inset(-4, 0), frame.theme.highlight, 3);
    ui.text(row, lines[index], Font::code, frame.theme.ink);
  }
}

void draw_input(Frame& frame, Rect row, const Call& call, bool is_map, std::optional<int> partition) {
  Ui& ui = frame.ui;
  const bool is_lit = frame.session.path() != nullptr && frame.session.path()->key() == call.key;
  if (call.is_whole_task) {
    ui.text(row, "no one record: these pairs come from the task as a whole", Font::small, frame.theme.muted);
    return;
  }
  if (is_map) {
    row.take_left(
        ui.text(
            row,
            (call.key.empty() && call.offset >= 0 ? std::to_string(call.offset) : in_quotes(call.key)) + ",",
            Font::mono, frame.theme.muted),
        8);
    ui.text(row, in_quotes(call.value, 200), Font::mono, frame.theme.ink);
    return;
  }
  const std::string values = fmt::format("[{}]", call.value);
  const Rect chip = row.take_left(ui.width_of(call.key + values, Font::mono) + 56, 10).inset(0, 1.5F);
  frame.draw_pair(chip, call.key, values, {partition, is_lit});
  frame.follow_on_click(chip, "call", call.key);
  if (call.value.ends_with("…"))
    ui.text_that_fits(row, {counted(call.values, "value")}, Font::small, frame.theme.muted);
}

}  // namespace

void draw_pair_grid(Frame& frame, Rect area, std::span<const PairId> pairs, std::optional<int> partition) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  pairs = pairs.first(
      std::ranges::partition_point(
          pairs, [&](PairId id) { return frame.has_happened(replay.step_of(StepKind::pair_emitted, id)); }) -
      pairs.begin());
  if (pairs.empty()) ui.text(Rect(area).take_top(chip_row), "no pairs", Font::small, frame.theme.muted);
  float width = 0;
  for (const PairId id : pairs.last(std::min<std::size_t>(pairs.size(), 30))) {
    width = std::max(
        width, ui.width_of(replay.work().pairs[id].key + replay.work().pairs[id].value, Font::mono) + 42);
  }
  const int columns = std::max(1, how_many_fit(area.w + 5, width + 5));
  const auto shown = std::min(count_of(pairs), columns * how_many_fit(area.h, chip_row));
  for (int index = 0; const PairId id : pairs.last(shown)) {
    const Pair& pair = replay.work().pairs[id];
    const Rect chip{area.x + times(index % columns, width + 5),
                    area.y + times(index / columns, chip_row) + 1.5F, std::min(width, area.w), chip_row - 3};
    frame.draw_pair(chip, pair.key, pair.value,
                    {pair.partition ? pair.partition : partition,
                     frame.session.path() != nullptr && frame.session.path()->has_pair(id),
                     replay.step_of(StepKind::pair_emitted, id) == frame.session.playhead().step});
    frame.follow_on_click(chip, "emitted", pair.key);
    ++index;
  }
}

void draw_current_call(Frame& frame, Rect area, TaskId task, TaskState& state) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const JobWork& work = replay.work();
  const StepId step = frame.session.playhead().step;
  const std::optional<CallId> id = current_call(replay, frame.session.focus(), step);
  const Operation& usual =
      task < work.maps ? work.operations_of(task).front() : work.operations_of(task).back();
  const Operation& operation = id ? replay.operation_of(work.calls[*id]) : usual;
  const bool is_map = operation.kind == OperationKind::map;
  const bool is_made = id && frame.has_happened(replay.step_of(StepKind::call_made, *id));
  const std::string_view function = is_map ? "map" : "reduce";
  std::string detail = is_made ? "its latest call" : "its first call, still to come";
  if (!work.has_every_record) detail = "a call from the sample";
  std::string missing = work.has_every_record ? "never called" : "no call was kept";
  if (work.is_estimated()) missing = "it ran on the sample only";
  const Attempt& attempt = replay.timeline().attempts[frame.session.focus()];
  if (!work.is_estimated() && (attempt.number > 0 || !attempt.has_finished()))
    missing = "no call is shown for this attempt";
  area = titled_panel(ui, area,
                      fmt::format("{}(){}", function, operation.ran_combiner() ? ", as the combiner" : ""),
                      id ? detail : missing);

  const RunInfo& info = replay.run().info;
  const std::string& reducing = operation.ran_combiner() ? info.combine_source : info.reduce_source;
  const std::vector<std::string> lines = code_rows(ui, is_map ? info.map_source : reducing, area.w - 18);
  const bool is_emitting = id && std::ranges::any_of(replay.index().pairs_made_by[*id], [&](PairId pair) {
                             return replay.step_of(StepKind::pair_emitted, pair) == step;
                           });
  const float source_height = std::min(times(count_of(lines), source_row) + 10, area.h - 2 * chip_row - 6);
  draw_source(frame, area.take_top(source_height, 6), lines, is_emitting, state.source_scroll);
  if (!id) return;

  const std::span<const PairId> inputs = replay.index().pairs_used_by[*id];
  std::optional<int> partition = inputs.empty() ? std::nullopt : work.pairs[inputs[0]].partition;
  if (task >= work.maps) partition = task - work.maps;
  Rect labels = area.take_left(34);
  ui.text(labels.take_top(chip_row), "in", Font::small_bold, frame.theme.muted);
  ui.text(labels.take_top(chip_row), "out", Font::small_bold, frame.theme.muted);
  draw_input(frame, area.take_top(chip_row), work.calls[*id], is_map, partition);
  draw_pair_grid(frame, area, replay.index().pairs_made_by[*id], partition);
}

}  // namespace mrlab::viz
