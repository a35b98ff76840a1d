#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/narration.h"
#include "base/text.h"
#include "base/utf8.h"
#include "viz/model/glossary.h"
#include "viz/model/task_state.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

struct ColumnTitle {
  std::string_view title;
  std::string_view short_title;
  std::string_view detail;
  std::string_view short_detail;
  std::string_view meaning;
};

ColumnTitle title_of(Column column, const RunInfo& info) {
  switch (column) {
    case Column::input:
      return {"Input split", "Split", "lines from HDFS", "from HDFS", glossary::split};
    case Column::map:
      return {"Map", "Map", info.reduces > 0 ? "emits pairs" : "emits pairs, straight to HDFS", "emits pairs",
              glossary::map};
    case Column::buffer:
      return {"Sort buffer", "Sort", "by reducer, then key", "reducer, key", glossary::sort_buffer};
    case Column::spill:
      return {info.uses_combiner ? "Combine, spill" : "Spill", "Spill", "to local disk", "to disk",
              glossary::spill};
    case Column::merge:
      return {"Merge", "Merge", "spills into one file", "into one file", glossary::merge};
    case Column::group:
      return {"Shuffle, group", "Shuffle", "fetched from every map", "from every map", glossary::shuffle};
    case Column::output:
      break;
  }
  return {"Reduce, output", "Reduce", "back to HDFS", "to HDFS", glossary::reduce};
}

class FlowPainter {
 public:
  FlowPainter(Frame& frame, const FlowLayout& layout)
      : frame_(frame),
        ui_(frame.ui),
        theme_(frame.theme),
        replay_(frame.replay()),
        path_(frame.session.path()),
        layout_(layout) {
    const float arrival = frame.session.player().arrival();
    travel_ = arrival * arrival * (3 - 2 * arrival);
  }

  void paint(Rect titles) {
    draw_titles(titles);
    for (const FlowLayout::PlacedCard& card : layout_.cards) draw_card(card);
    for (const bool lit : {false, true}) {
      for (const FlowLayout::Link& link : layout_.links) {
        if (link.is_lit == lit) draw_link(link);
      }
    }
    for (const FlowLayout::PlacedChip& chip : layout_.chips) draw_chip(chip);
    for (const auto& [rect, note] : layout_.notes)
      ui_.text(rect, note, Font::small, theme_.muted, Align::center);
    for (const FlowLayout::Mover& mover : layout_.movers) {
      const Rect rect = between({mover.from.x, mover.from.y, mover.to.w, mover.to.h}, mover.to, travel_);
      frame_.draw_pair(rect, mover.chip->key, mover.chip->value,
                       {mover.chip->partition, mover.chip->is_lit, false, 1 - landing()});
    }
  }

 private:
  // How far the moving chips have turned into the ones that they become.
  float landing() const { return std::clamp((travel_ - 0.8F) * 5, 0.0F, 1.0F); }
  Rect across(Column column, Rect row) const {
    const Rect& place = layout_.columns[static_cast<int>(column)];
    return {place.x, row.y, place.w, row.h};
  }

  void draw_titles(Rect area) {
    for (int index = 0; index < column_count; ++index) {
      if (layout_.columns[index].is_empty()) continue;
      const ColumnTitle column = title_of(static_cast<Column>(index), replay_.run().info);
      Rect box = across(static_cast<Column>(index), area);
      ui_.explain(box, column.title, column.meaning);
      box.w = std::min(box.w * 1.12F, area.right() - box.x);
      ui_.text_that_fits(box.take_top(20), {column.title, column.short_title}, Font::body_bold, theme_.ink);
      ui_.text_that_fits(box, {column.detail, column.short_detail}, Font::small, theme_.muted);
    }
  }

  void draw_card(const FlowLayout::PlacedCard& card) {
    const AttemptId id = replay_.attempt_at(card.task, frame_.session.playhead().step);
    const Attempt& attempt = replay_.timeline().attempts[id];
    const bool is_map = attempt.kind == TaskKind::map;
    const bool is_lit = !card.is_open && path_ != nullptr && path_->has_task(card.task);
    ui_.panel(card.rect);
    if (is_lit || frame_.session.selection() == id)
      ui_.outline(card.rect, is_lit ? theme_.ink : theme_.muted, 8, is_lit ? 1.6F : 1);
    const Rect header = Rect(card.rect).take_top(CardStack::header_height).inset(10, 0);
    frame_.select_on_click(header, "card", id);

    const std::string name = task_name(replay_.run(), card.task);
    const bool has_started = frame_.has_happened(replay_.step_of(StepKind::attempt_started, id));
    const char* unplaced = attempt.outcome == Outcome::never_started ? "never ran" : "waiting";
    const std::string placed = fmt::format("{} · {}", name, has_started ? node_name(attempt.node) : unplaced);
    const std::string trouble = has_started ? trouble_of(id) : "";
    std::string detail = has_started && is_map ? std::string(name_of(*attempt.locality)) : "";
    if (has_started && attempt.number > 0) detail = fmt::format("attempt {}", attempt.number + 1);
    if (!trouble.empty()) detail = trouble;
    const std::string full = detail.empty() ? placed : fmt::format("{} · {}", placed, detail);
    Color color = is_map ? theme_.muted : theme_.of_reducer(card.task - replay_.work().maps);
    if (!trouble.empty()) {
      color = theme_.playhead;
      ui_.outline(card.rect, color, 8, 2);
    }
    Rect rest = header;
    const Rect for_title = Rect(rest).take_left(rest.w - (card.is_open ? 0 : 70));
    const Rect title = rest.take_left(
        ui_.text_that_fits(for_title, {full, placed, name}, Font::small_bold, color), card.is_open ? 14 : 8);
    if (has_started && ui_.hovers(title)) ui_.explain(title, name, explain_placement(replay_, id));
    card.is_open ? draw_open(card, rest) : draw_folded(id, rest);
  }

  // What has gone wrong by now with the attempt, or with its node while that matters.
  std::string trouble_of(AttemptId id) const {
    const Attempt& attempt = replay_.timeline().attempts[id];
    if (frame_.has_happened(replay_.step_of_setback(id)))
      return attempt.has_finished() ? "output lost" : std::string(name_of(attempt.outcome));
    const bool is_done =
        attempt.has_finished() && frame_.has_happened(replay_.step_of(StepKind::attempt_ended, id));
    const NodeHealth health = replay_.health().of_node(attempt.node, frame_.session.playhead().time);
    if (is_done && (attempt.kind == TaskKind::reduce || replay_.work().reduces == 0 || !health.is_silent()))
      return "";
    if (health.is_silent()) return health.is_dead ? "node dead" : "cut off";
    return health.is_slow() ? "slow node" : "";
  }

  // `rest` is what the title leaves of the header.
  void draw_open(const FlowLayout::PlacedCard& card, Rect rest) {
    const bool is_map = card.task < replay_.work().maps;
    const std::string file =
        is_map ? split_name(replay_.run(), card.task) : part_file_name(replay_, card.task);
    std::string_view short_note = draws_every_record(replay_, card.task) ? "per task" : "a sample";
    if (replay_.work().is_estimated()) short_note = "estimated";
    if (card.note.empty() || !replay_.work().tasks[card.task].has_finished()) short_note = {};
    const float note =
        ui_.text_that_fits(rest, {card.note, short_note}, Font::small, theme_.muted, Align::right);
    rest.take_right(note, note > 0 ? 14 : 0);
    ui_.text_that_fits(rest, {file}, Font::code, theme_.muted,
                       is_map || note > 0 ? Align::left : Align::right);
    ui_.fill(card.input, theme_.inset, 6);
    if (is_map && !card.has_lines && replay_.work().tasks[card.task].has_finished())
      ui_.text(card.input.inset(8, 0),
               replay_.work().is_estimated() ? byte_size(replay_.work().splits[card.task].length)
                                             : "no line of its own",
               Font::small, theme_.muted);
    draw_unseen_marks(card);
  }

  void draw_unseen_marks(const FlowLayout::PlacedCard& card) {
    for (int index = 0; index < column_count; ++index) {
      const auto [above, below] = card.unseen[index];
      const float x = layout_.columns[index].center().x;
      const auto arrow = [&](float y, float tip) {
        ui_.triangle({x - 5, y}, {x + 5, y}, {x, y + tip}, theme_.faint);
      };
      if (above > 0) arrow(card.rect.y + CardStack::header_height - 1, -3.5F);
      if (below > 0) arrow(card.rect.bottom() - 6, 4);
    }
  }

  void draw_folded(AttemptId attempt, Rect rest) {
    const TaskId task = *replay_.timeline().attempts[attempt].task;
    const JobWork& work = replay_.work();
    const TaskTotals totals = totals_of(replay_, attempt, frame_.session.playhead().step);
    const auto say = [&](const std::string& text, const std::string& short_text) {
      ui_.text_that_fits(rest, {text, short_text}, Font::small, theme_.muted, Align::right);
    };
    if (totals.lines_written) {
      say(frame_.about() + counted(*totals.lines_written, "line"),
          frame_.about() + short_count(*totals.lines_written));
    } else if (totals.maps_fetched > 0) {
      say(fmt::format("has {} of {}", with_commas(totals.maps_fetched), counted(work.maps, "map")),
          fmt::format("{}/{}", totals.maps_fetched, work.maps));
    } else if (totals.pairs_emitted > 0 || totals.has_output) {
      const Rect bar = rest.take_right(std::min(rest.w, rest.w > 300 ? 200.0F : 76.0F), 8).inset(0, 4);
      say(frame_.about() + counted(totals.pairs_emitted, "pair"), "");
      std::vector<std::pair<int, std::int64_t>> parts;
      for (int partition = 0; totals.has_output && partition < work.reduces; ++partition) {
        if (work.segment(task, partition).records > 0)
          parts.emplace_back(partition, work.segment(task, partition).bytes);
      }
      partition_bar(ui_, bar, parts);
    }
  }

  void draw_link(const FlowLayout::Link& link) {
    const Color color = theme_.of_reducer(link.partition).faded(path_ != nullptr ? 0.28F : 0.45F);
    ui_.link(link.from, link.to, link.is_lit ? theme_.ink : color,
             link.is_lit ? 2.2F : std::max(link.ribbon_width, 1.3F));
  }

  void draw_chip(const FlowLayout::PlacedChip& placed) {
    const Chip& chip = *placed.chip;
    if (placed.column == Column::input) {
      draw_line(placed);
      return;
    }
    const Rect& rect = placed.rect;
    if (placed.begins_spill)
      ui_.dashed_line({rect.x - 6, rect.y - 1.5F}, {rect.right() + 6, rect.y - 1.5F}, theme_.muted);
    if (!placed.has_appeared || placed.is_arriving) ui_.outline(rect, theme_.border, 5);
    if (!placed.has_appeared) return;
    frame_.draw_pair(rect, chip.key, placed.value,
                     {chip.partition, chip.is_lit, placed.is_current, placed.is_arriving ? landing() : 1,
                      placed.short_value});
    if (chip.kind != Chip::Kind::pair) {
      ui_.explain(rect, chip.key,
                  chip.partition ? fmt::format("All the pairs here for reduce {}.", *chip.partition)
                                 : "An estimate for the whole map.");
    } else if (frame_.follow_on_click(rect, placed.column == Column::output ? "output" : "pair", chip.key)
                   .is_hovered) {
      ui_.explain(rect, fmt::format("{}  {}", printable(chip.key, 200), printable(placed.value, 200)),
                  "Click to follow this key.");
    }
  }

  void draw_line(const FlowLayout::PlacedChip& placed) {
    const Chip& line = *placed.chip;
    Rect box = placed.rect.inset(8, 0);
    if (line.continues_line) box.take_left(8);
    const auto x_of = [&](std::size_t index) {
      return std::min(box.x + ui_.width_of(std::string_view(line.key).substr(0, index), Font::mono),
                      box.right());
    };
    std::string_view text = line.key;
    while (text.ends_with(' ')) text.remove_suffix(1);
    if (placed.is_current) ui_.fill(placed.rect, theme_.highlight, 5);
    if (line.kind == Chip::Kind::skipped) {
      const float width = ui_.text(box, text, Font::mono, theme_.muted.faded(0.8F));
      ui_.line(box.left_middle(), {box.x + width, box.center().y}, theme_.muted);
      ui_.text_that_fits({box.x + width + 8, box.y, box.w - width - 8, box.h},
                         {line.value + " reads it", line.value}, Font::tiny, theme_.muted, Align::right);
      ui_.explain(
          placed.rect, "Skipped",
          fmt::format("These bytes are in this split, but their line starts earlier, so {} reads it whole.",
                      line.value));
      return;
    }
    if (line.split_ends_at || line.lies_past_split) {
      const float x = x_of(line.split_ends_at.value_or(0));
      const Rect beyond{x, box.y + 2, x_of(text.size()) - x, box.h - 4};
      ui_.fill(beyond, theme_.of(Phase::commit).faded(0.3F), 3);
      if (line.split_ends_at) ui_.fill({x - 1, box.y, 2, box.h}, theme_.playhead);
      ui_.explain(beyond, "Past the end of the split",
                  "These bytes lie in the next block. This map reads them to finish its last line.");
    }
    ui_.text(box, text, Font::mono, placed.has_appeared ? theme_.ink : theme_.muted);
    for (std::size_t start = text.find_first_not_of(" \t\f"); start < text.size();) {
      const std::size_t end = std::min(text.find_first_of(" \t\f", start), text.size());
      const std::string key = replace_invalid_utf8(text.substr(start, end - start));
      const Rect word{x_of(start) - 3, box.center().y - 10, x_of(end) - x_of(start) + 6, 20};
      const bool is_hovered = frame_.follow_on_click(word, "word", key).is_hovered;
      const bool is_lit = path_ != nullptr && path_->key() == key;
      if (is_lit || is_hovered) ui_.outline(word, is_lit ? theme_.ink : theme_.faint, 4, is_lit ? 1.6F : 1);
      start = text.find_first_not_of(" \t\f", end);
    }
  }

  Frame& frame_;
  Ui& ui_;
  const Theme& theme_;
  const Replay& replay_;
  const KeyPath* path_;
  const FlowLayout& layout_;
  float travel_;
};

void scroll_with_wheel(Ui& ui, const FlowLayout& layout, FlowScroll& scroll) {
  for (const FlowLayout::PlacedCard& card : layout.cards) {
    if (std::ranges::none_of(card.unseen,
                             [](const auto& unseen) { return unseen.first + unseen.second > 0; }))
      continue;
    const int rows = ui.scrolled_rows(card.rect);
    const bool can_move = std::ranges::any_of(
        card.unseen, [rows](const auto& unseen) { return (rows < 0 ? unseen.first : unseen.second) > 0; });
    if (can_move) scroll.rows[card.task] += rows;
  }
  scroll.maps += ui.scrolled_rows(layout.map_area);
  scroll.reducers += ui.scrolled_rows(layout.reduce_area);
}

}  // namespace

void draw_flow_view(Frame& frame, Rect area, FlowState& state) {
  const Player& player = frame.session.player();
  if (!state.model) state.model.emplace(frame.replay(), frame.session.path());
  if (std::exchange(state.step, player.playhead().step) != player.playhead().step) state.scroll = {};
  const Rect titles = area.take_top(38, 4);
  const FlowRequest request{area,
                            player.playhead().step,
                            player.arrival() < 1 ? player.arrived_from() : player.playhead().step,
                            frame.replay().timeline().attempts[frame.session.focus()].task,
                            frame.session.selection().has_value(),
                            frame.ui.width_of("m", Font::mono)};
  const FlowLayout layout = lay_out_flow(*state.model, request, state.scroll);
  FlowPainter(frame, layout).paint(titles);
  if (frame.replay().work().maps == 0) {
    frame.ui.text(layout.map_area, "The input has no file, so the job has no map.", Font::body,
                  frame.theme.muted, Align::center);
  }
  scroll_with_wheel(frame.ui, layout, state.scroll);
}

}  // namespace mrlab::viz
