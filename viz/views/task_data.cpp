// The Task view's left side: a map's buffer and spills, a reducer's fetches, and the merge tree of either.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/narration.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "viz/model/glossary.h"
#include "viz/model/task_state.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float row_height = 22;

void draw_gauge(Frame& frame, Rect area, TaskId map) {
  Ui& ui = frame.ui;
  const RunInfo& info = frame.replay().run().info;
  const std::int64_t fill = buffer_fill(frame.replay(), map, frame.session.playhead());
  const Rect bar = area.take_top(16, 2);
  meter(ui, bar, fill > 0 ? std::max(ratio(fill, info.sort_buffer_size), 0.008) : 0,
        frame.theme.of(Phase::spill));
  const Rect mark = bar.slice(ratio(info.spill_threshold, info.sort_buffer_size), 1);
  ui.fill({mark.x - 1, bar.y - 3, 2, bar.h + 6}, frame.theme.ink);
  area.take_left(ui.text(area, "holds " + byte_size(fill), Font::small_bold, frame.theme.ink), 8);
  ui.text(area, "spills at " + byte_size(info.spill_threshold), Font::small, frame.theme.muted, Align::right);
}

void draw_spills(Frame& frame, Rect area, TaskId map, int& scroll) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const JobWork& work = replay.work();
  if (work.reduces == 0) {
    ui.paragraph(titled_panel(ui, area, "No sort buffer"),
                 "With no reducer, each pair goes straight into the map’s own part file.", Font::small,
                 frame.theme.muted);
    return;
  }
  area = titled_panel(ui, area, "Sort buffer and spills", byte_size(replay.run().info.sort_buffer_size),
                      glossary::sort_buffer);
  draw_gauge(frame, area.take_top(38, 4), map);
  const int written = totals_of(replay, frame.session.focus(), frame.session.playhead().step).spills;
  if (written == 0)
    draw_pair_grid(frame, area, replay.index().pairs_of_operation[work.tasks[map].first_operation],
                   std::nullopt);
  const auto [first, end] = visible_rows(ui, area, written, row_height, written - 1, scroll);
  for (int number = first; number < end; ++number) {
    const OperationId id =
        std::min(work.tasks[map].first_operation + 2 * number + 1, count_of(work.operations) - 1);
    const Operation& spill = work.operations[id];
    Rect row = area.take_top(row_height);
    const bool is_lit = frame.session.path() != nullptr && frame.session.path()->has_operation(id);
    if (ui.hovers(row))
      ui.explain(row, operation_name(spill), narrate(replay, replay.step_of(StepKind::operation_ended, id)));
    ui.text(row.take_left(62), operation_name(spill), is_lit ? Font::small_bold : Font::small,
            frame.theme.ink);
    const std::string pairs =
        spill.ran_combiner()
            ? fmt::format("{} → {} pairs", short_count(spill.records_in), short_count(spill.records_out))
            : short_count(spill.records_out) + (spill.records_out == 1 ? " pair" : " pairs");
    ui.text(row.take_right(std::max(84.0F, ui.width_of(pairs, Font::small)), 8), pairs, Font::small,
            frame.theme.muted, Align::right);
    std::vector<std::pair<int, std::int64_t>> parts;
    for (const int part : replay.index().parts_of_spill[id])
      parts.emplace_back(work.spill_parts[part].partition, work.spill_parts[part].bytes);
    for (int partition = 0; partition < count_of(work.reducer_shares); ++partition)
      parts.emplace_back(partition, work.reducer_shares[partition].of(spill.bytes_out));
    partition_bar(ui, row.inset(0, 3), parts);
    if (is_lit) ui.outline(row.inset(-1, 2), frame.theme.ink, 3, 2);
  }
}

void draw_fetches(Frame& frame, Rect area, TaskId reducer, int& scroll) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const Timeline& timeline = replay.timeline();
  const int partition = reducer - replay.work().maps;
  const TaskTotals totals = totals_of(replay, frame.session.focus(), frame.session.playhead().step);
  area = titled_panel(ui, area, "Fetches",
                      fmt::format("{} of {}, {}", with_commas(totals.maps_fetched),
                                  counted(replay.work().maps, "map"), byte_size(totals.bytes_fetched)),
                      glossary::shuffle);
  const SimTime time = frame.session.playhead().time;
  std::span<const TransferId> fetches;
  for (const SpanId span : replay.index().spans_of_attempt[frame.session.focus()]) {
    if (timeline.spans[span].phase == Phase::shuffle) fetches = replay.index().transfers_of_span[span];
  }
  const auto begun =
      static_cast<int>(std::ranges::upper_bound(fetches, time, {},
                                                [&](TransferId id) { return timeline.transfers[id].start; }) -
                       fetches.begin());
  if (begun == 0)
    ui.text(area.take_top(row_height), "Nothing has been fetched.", Font::small, frame.theme.muted);
  const auto [first, end] = visible_rows(ui, area, begun, row_height, begun - 1, scroll);
  for (const TransferId id : fetches.subspan(first, end - first)) {
    const Transfer& fetch = timeline.transfers[id];
    Rect row = area.take_top(row_height);
    const StepId step = replay.step_of(StepKind::output_fetched, id);
    const bool is_lit = !fetch.is_cut_short && frame.session.path() != nullptr &&
                        frame.session.path()->has_step(replay, step);
    if (ui.hovers(row))
      ui.explain(row, "Fetch", fetch.is_cut_short ? "This one is cut short." : narrate(replay, step));
    const std::string maps =
        fetch.maps.size() == 1 ? task_name(replay.run(), fetch.maps[0]) : counted(fetch.map_count(), "map");
    ui.text_that_fits(
        row.take_left(row.w * 0.46F),
        {fetch.maps.empty() ? maps : fmt::format("{} from {}", maps, node_name(fetch.source)), maps},
        is_lit ? Font::small_bold : Font::small, frame.theme.ink);
    ui.text(row.take_right(70, 6), byte_size(fetch.bytes), Font::small, frame.theme.muted, Align::right);
    meter(ui, row.centered(row.w, 8), ratio((time - fetch.start).count(), (fetch.end - fetch.start).count()),
          fetch.is_cut_short ? frame.theme.danger : frame.theme.of_reducer(partition));
    if (is_lit) ui.outline(row.centered(row.w + 2, 10), frame.theme.ink, 5, 2);
  }
}

// The partition of the followed key or of the latest merge, unless the user has chosen one.
int partition_to_show(const Frame& frame, TaskId task, const TaskState& state) {
  const JobWork& work = frame.replay().work();
  if (task >= work.maps) return task - work.maps;
  if (state.chosen_partition) return *state.chosen_partition;
  const Step& step = frame.replay().steps()[frame.session.playhead().step];
  if (step.kind == StepKind::operation_ended && work.operations[step.subject].partition)
    return *work.operations[step.subject].partition;
  const KeyPath* path = frame.session.path();
  if (path != nullptr && !path->partitions().empty()) return *path->partitions().begin();
  for (int partition = 0; partition < work.reduces; ++partition) {
    if (work.segment(task, partition).records > 0) return partition;
  }
  return 0;
}

void draw_tree_node(Frame& frame, Rect rect, const MergeTree::Node& node, Color color) {
  Ui& ui = frame.ui;
  const bool has_appeared = frame.has_happened(node.appears);
  if (has_appeared) {
    ui.fill(rect, frame.theme.tint(color), 5);
    ui.outline(rect, node.is_lit ? frame.theme.ink : color, 5, node.is_lit ? 2 : 1);
  } else {
    ui.outline(rect, frame.theme.border, 5);
  }
  const std::string size = counted(node.records, "pair");
  if (ui.hovers(rect)) ui.explain(rect, node.label, fmt::format("{}, {}", size, byte_size(node.bytes)));
  if (rect.h < 13) return;
  Rect inside = rect.inset(2, rect.h >= 34 ? 3 : 0);
  if (rect.h >= 34 && has_appeared) {
    ui.text_that_fits(inside.take_bottom(inside.h / 2), {size, short_count(node.records)}, Font::tiny,
                      frame.theme.muted, Align::center);
  }
  ui.text_that_fits(inside, {node.label, node.label.substr(node.label.rfind(' ') + 1)}, Font::tiny,
                    has_appeared ? frame.theme.ink : frame.theme.muted, Align::center);
}

void draw_tree(Frame& frame, Rect area, const MergeTree& tree, Color color) {
  const float pitch = area.h / (static_cast<float>(tree.levels) - 0.3F);
  const float height = std::min(pitch * 0.7F, 40.0F);
  const auto rect_of = [&](const MergeTree::Node& node) {
    Rect place =
        area.slice(ratio(node.first_leaf, tree.leaves), ratio(node.first_leaf + node.leaves, tree.leaves));
    place.y += (area.h - height) * static_cast<float>(ratio(node.level, tree.levels - 1));
    place.h = height;
    return place.centered(std::min(place.w > 12 ? place.w - 4 : place.w, 170.0F), height);
  };
  // Of the files too narrow for a box, only about one to a pixel is drawn.
  const int every = tree.leaves / 600 + 1;
  for (const MergeTree::Node& node : tree.nodes) {
    const Rect rect = rect_of(node);
    if (rect.w < 3) {
      if (frame.has_happened(node.appears) && node.first_leaf % every < node.leaves)
        frame.ui.fill({rect.x, rect.y, 1.5F, rect.h}, color);
      continue;
    }
    if (node.parent) {
      const Rect parent = rect_of(tree.nodes[*node.parent]);
      const float margin = std::min(8.0F, parent.w / 3);
      const Point from = {rect.center().x, rect.bottom()};
      const Point to = {std::clamp(from.x, parent.x + margin, parent.right() - margin), parent.y};
      const float bend = to.y - (pitch - height) / 2;
      const Color reached = node.is_lit ? frame.theme.ink : color;
      frame.ui.curve(from, {from.x, bend}, {to.x, bend}, to,
                     frame.has_happened(tree.nodes[*node.parent].appears) ? reached : frame.theme.border,
                     1.5F);
    }
    draw_tree_node(frame, rect, node, color);
  }
  if (area.w < times(tree.leaves, 3)) {
    const std::string label = counted(tree.leaves, "sorted file");
    const Rect tag =
        area.take_top(height).centered(frame.ui.width_of(label, Font::tiny) + 16, std::min(height, 18.0F));
    frame.ui.fill(tag, frame.theme.panel, 9);
    frame.ui.text(tag, label, Font::tiny, frame.theme.ink, Align::center);
  }
}

}  // namespace

void draw_task_data(Frame& frame, Rect area, TaskId task, TaskState& state) {
  task < frame.replay().work().maps ? draw_spills(frame, area, task, state.list_scroll)
                                    : draw_fetches(frame, area, task, state.list_scroll);
}

void draw_merge_tree(Frame& frame, Rect area, TaskId task, TaskState& state) {
  Ui& ui = frame.ui;
  const JobWork& work = frame.replay().work();
  const int partition = partition_to_show(frame, task, state);
  if (std::exchange(state.tree_of, {task, partition}) != std::pair(task, partition)) {
    state.tree = merge_tree(frame.replay(), frame.session.path(), task, partition);
  }
  Rect inside = titled_panel(ui, area, "Merge tree", {}, glossary::merge);
  if (task < work.maps && work.reduces > 1 && !work.is_estimated()) {
    const std::string label = fmt::format("for reduce {}", partition);
    const auto items = [&] {
      std::vector<MenuItem> reducers(work.reduces);
      for (int index = 0; index < work.reduces; ++index)
        reducers[index] = {fmt::format("reduce {}", index), "", false, index == partition};
      return reducers;
    };
    const Rect place = area.inset(6, 8).take_top(22).take_right(ui.width_of(label, Font::small) + 28);
    if (const std::optional<int> picked = menu(ui, "partition", place, label, items))
      state.chosen_partition = picked;
  }
  if (state.tree.nodes.empty()) {
    ui.paragraph(inside, "There are no pairs here to merge.", Font::small, frame.theme.muted);
    return;
  }
  if (state.tree.nodes.size() == 1 && task < work.maps) {
    const std::string_view note = "One spill needs no merge: it becomes the map’s output as it is.";
    inside.take_top(ui.paragraph(inside, note, Font::small, frame.theme.muted), 8);
  }
  draw_tree(frame, inside.inset(0, 2), state.tree, frame.theme.of_reducer(partition));
}

}  // namespace mrlab::viz
