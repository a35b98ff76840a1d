#include "viz/model/flow_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"

namespace mrlab::viz {
namespace {

constexpr float card_padding = 10;
constexpr float chip_gap = 3;
constexpr float widest_ribbon = 12;
constexpr float narrowest_folded_card = 195;

// The rows of one column that are on screen.
struct Window {
  int first = 0;
  int end = 0;
  Rect first_rect;
  float pitch = 0;

  bool has(int row) const { return row >= first && row < end; }
  Rect rect(int row) const {
    return {first_rect.x, first_rect.y + times(row - first, pitch), first_rect.w, first_rect.h};
  }
};

struct OpenCard {
  const Card* card = nullptr;  // null when folded
  Rect rect;
  std::array<Window, column_count> windows;
  const Window& operator[](Column column) const { return windows[static_cast<int>(column)]; }
};

class FlowPlanner {
 public:
  FlowPlanner(FlowModel& model, const FlowRequest& request, FlowScroll& scroll)
      : model_(model), replay_(model.replay()), work_(replay_.work()), request_(request), scroll_(scroll) {}

  FlowLayout plan() {
    place_columns();
    model_.set_line_width(how_many_fit(column(Column::input).w - 16, request_.letter_width));
    place_side(layout_.map_area, 0, work_.maps, scroll_.maps, "map");
    place_side(layout_.reduce_area, work_.maps, work_.reduces, scroll_.reducers, "reducer");
    for (const auto& [map, from] : shown_) {
      for (auto to = shown_.lower_bound(work_.maps); map < work_.maps && to != shown_.end(); ++to) {
        link_shuffle(map, from, to->first - work_.maps, to->second);
      }
    }
    return std::move(layout_);
  }

 private:
  Rect& column(Column which) { return layout_.columns[static_cast<int>(which)]; }
  bool has_happened(StepId step) const { return step <= request_.step; }
  bool is_fresh(StepId step) const { return step > request_.arrived_from && has_happened(step); }

  void place_columns() {
    const int chip_columns = static_cast<int>(model_.last_map_column());
    const bool reduces = work_.reduces > 0;
    // In units of a chip's width.
    constexpr float input = 1.6F;
    constexpr float group = 1.3F;
    const float gap = model_.has_merge_column() ? 0.22F : 0.28F;
    const float shuffle = model_.has_merge_column() ? 0.42F : 0.6F;
    const float units = input + times(chip_columns, 1 + gap) + (reduces ? shuffle + group + gap + 1 : 0);
    const float unit = (request_.area.w - card_padding * (reduces ? 4 : 2)) / units;

    Rect rest = request_.area;
    layout_.map_area =
        rest.take_left(2 * card_padding + unit * (input + times(chip_columns, 1 + gap)), unit * shuffle);
    Rect maps = layout_.map_area.inset(card_padding, 0);
    for (int index = 0; index <= chip_columns; ++index)
      layout_.columns[index] = maps.take_left(unit * (index == 0 ? input : 1), unit * gap);
    if (!reduces) return;
    layout_.reduce_area = rest;
    rest = rest.inset(card_padding, 0);
    column(Column::group) = rest.take_left(unit * group, unit * gap);
    column(Column::output) = rest;
  }

  // The user's choice comes first, then a task on the followed path, then the one at the playhead.
  std::optional<int> focus_among(TaskId first, int count) const {
    const KeyPath* path = model_.path();
    const bool is_here = request_.focus >= first && request_.focus < first + count;
    if (is_here && (request_.is_focus_chosen || (path != nullptr && path->has_task(*request_.focus))))
      return *request_.focus - first;
    for (int index = 0; path != nullptr && index < count; ++index) {
      if (path->has_task(first + index)) return index;
    }
    return is_here ? std::optional(*request_.focus - first) : std::nullopt;
  }

  void place_side(Rect area, TaskId first, int count, int& scroll, std::string_view noun) {
    const auto rows_of = [&](int index) { return model_.card(first + index, request_.step).rows(); };
    const CardStack stack = stack_cards(area, count, rows_of, focus_among(first, count),
                                        std::max(1, how_many_fit(area.w, narrowest_folded_card)), scroll);
    for (const CardStack::Slot& slot : stack.slots) place_card(first + slot.index, slot, stack.row_height);
    if (stack.hidden > 0) {
      layout_.notes.emplace_back(
          stack.hidden_note,
          fmt::format("scroll for {}", counted(stack.hidden, fmt::format("more {}", noun))));
    }
  }

  void place_card(TaskId task, const CardStack::Slot& slot, float row_height) {
    FlowLayout::PlacedCard& placed =
        layout_.cards.emplace_back(FlowLayout::PlacedCard{task, slot.rect, slot.rows > 0, {}, {}, false, {}});
    OpenCard& open = shown_[task];
    open.rect = slot.rect;
    if (!placed.is_open) return;
    open.card = &model_.card(task, request_.step);
    placed.note = open.card->note;
    int& scroll = scroll_.rows[task];
    scroll = std::clamp(scroll, -open.card->rows(), open.card->rows());

    const float top = slot.rect.y + CardStack::header_height;
    for (int index = 0; index < column_count; ++index) {
      const std::vector<Chip>& chips = open.card->columns[index];
      const int first =
          std::clamp(first_row(chips, slot.rows) + scroll, 0, std::max(count_of(chips) - slot.rows, 0));
      const Rect& across = layout_.columns[index];
      open.windows[index] = {first,
                             std::min(first + slot.rows, count_of(chips)),
                             {across.x, top, across.w, row_height - chip_gap},
                             row_height};
      placed.unseen[index] = {first, count_of(chips) - open.windows[index].end};
      for (int row = first; row < open.windows[index].end; ++row)
        place_chip(open, static_cast<Column>(index), row);
    }
    const Window& lines = open[Column::input];
    if (task < work_.maps) {
      placed.has_lines = lines.end > 0;
      placed.input = {lines.first_rect.x, top, lines.first_rect.w,
                      times(std::max(lines.end - lines.first, 1), row_height) - chip_gap};
    }
  }

  StepId last_change(const Chip& chip) const {
    if (chip.kind == Chip::Kind::blank || !has_happened(chip.appears)) return -1;
    return has_happened(chip.settles) ? std::max(chip.appears, chip.settles) : chip.appears;
  }

  // Keeps in sight what this step changed; else the followed key; else what changed last.
  int first_row(const std::vector<Chip>& chips, int rows) const {
    if (count_of(chips) <= rows) return 0;
    const auto latest =
        std::ranges::max_element(chips, {}, [this](const Chip& chip) { return last_change(chip); });
    const auto lit = std::ranges::find_if(
        chips, [this](const Chip& chip) { return chip.is_lit && last_change(chip) >= 0; });
    if (lit != chips.end() && last_change(*latest) != request_.step)
      return static_cast<int>(lit - chips.begin()) - (rows - 1) / 2;
    if (request_.step == replay_.last_step()) return 0;
    const int row = static_cast<int>(latest - chips.begin());
    const bool changed_with_next =
        row + 1 < count_of(chips) && last_change(chips[row + 1]) == last_change(*latest);
    return changed_with_next ? row : row - rows + 1;
  }

  void list_values(const Chip& group, FlowLayout::PlacedChip& placed) const {
    std::string text;
    std::int64_t count = group.value_count;
    for (const auto& [step, value] : group.values) {
      if (!has_happened(step)) --count;
      if (has_happened(step) && !text.ends_with("…")) text += (text.empty() ? "" : ", ") + value;
    }
    placed.value = "[" + text + "]";
    placed.short_value = count == 1 ? placed.value : fmt::format("[…]×{}", short_count(count));
  }

  void place_chip(const OpenCard& open, Column which, int row) {
    const Chip& own = (*open.card)[which][row];
    if (own.kind == Chip::Kind::blank) return;
    const bool is_unsorted = which == Column::buffer && !has_happened(own.settles);
    const Chip& chip = is_unsorted ? (*open.card)[Column::map][row] : own;
    const Rect rect = open[which].rect(row);
    FlowLayout::PlacedChip placed{which,
                                  &chip,
                                  rect,
                                  chip.value,
                                  {},
                                  has_happened(own.appears),
                                  last_change(own) == request_.step && request_.step > 0,
                                  false,
                                  own.begins_spill};

    if (which == Column::group && chip.kind == Chip::Kind::pair) list_values(chip, placed);

    if (placed.has_appeared) {
      for (const int source : is_unsorted ? std::span<const int>(&row, 1) : std::span(own.sources))
        link_chip(open, own, source, placed);
    }
    layout_.chips.push_back(std::move(placed));
  }

  void link_chip(const OpenCard& open, const Chip& own, int source, FlowLayout::PlacedChip& placed) {
    const Column which = placed.column;
    const Window& from = open[before(which)];
    if (!from.has(source)) return;
    const Chip& origin = (*open.card)[before(which)][source];
    layout_.links.push_back({from.rect(source).right_middle(), placed.rect.left_middle(),
                             placed.chip->partition, placed.chip->is_lit && origin.is_lit, 0});
    if (is_fresh(own.appears)) {
      // The pairs that a combiner folds travel as they were; a line's pair and a reducer's result are new.
      const bool travels = which != Column::map && which != Column::output;
      layout_.movers.push_back({travels ? &origin : placed.chip, from.rect(source), placed.rect});
      placed.is_arriving = true;
    } else if (which == Column::buffer && is_fresh(own.settles) && open[which].has(source)) {
      layout_.movers.push_back({placed.chip, open[which].rect(source), placed.rect});
      placed.is_arriving = true;
    }
  }

  // One curve for each pair where both ends are drawn in full, and else a ribbon as wide as the bytes.
  void link_shuffle(TaskId map, const OpenCard& from, int partition, const OpenCard& to) {
    const StepId fetched = replay_.step_of_fetch(map, partition);
    const Segment segment = work_.segment(map, partition);
    if (!has_happened(fetched) || segment.records == 0) return;
    if (from.card != nullptr && to.card != nullptr && from.card->note.empty() && to.card->note.empty()) {
      link_pairs(from, partition, to, is_fresh(fetched));
      return;
    }
    const Column last = model_.last_map_column();
    const bool is_lit = model_.path() != nullptr && model_.path()->has_segment(map, partition);
    const std::optional<Rect> total = find_chip(from, last, [=](const Chip& chip) {
      return chip.kind == Chip::Kind::total && chip.partition == partition;
    });
    const Point start = total ? total->right_middle() : Point{layout_.map_area.right(), from.rect.center().y};
    const float widest = from.card != nullptr && to.card != nullptr ? widest_ribbon : widest_ribbon / 4;
    layout_.links.push_back(
        {start, to.rect.left_middle(), partition, false,
         std::max(1.0F, widest * static_cast<float>(ratio(segment.bytes, model_.largest_segment())))});
    if (is_lit)
      layout_.links.push_back({start,
                               find_chip(to, Column::group, &Chip::is_lit).value_or(to.rect).left_middle(),
                               partition, true, 0});
  }

  static std::optional<Rect> find_chip(const OpenCard& open, Column which,
                                       const std::function<bool(const Chip&)>& matches) {
    for (int row = open[which].first; row < open[which].end; ++row) {
      if (matches((*open.card)[which][row])) return open[which].rect(row);
    }
    return std::nullopt;
  }

  void link_pairs(const OpenCard& from, int partition, const OpenCard& to, bool is_moving) {
    const Column last = model_.last_map_column();
    const std::vector<Chip>& groups = (*to.card)[Column::group];
    const Window& targets = to[Column::group];
    for (int row = from[last].first; row < from[last].end; ++row) {
      const Chip& chip = (*from.card)[last][row];
      if (chip.partition != partition) continue;
      const auto target = static_cast<int>(
          std::ranges::lower_bound(groups, chip.reduced_by, {}, &Chip::reduced_by) - groups.begin());
      const Rect source = from[last].rect(row);
      // A group that is scrolled out of sight is pointed to at the card's edge.
      const Point edge = {to.rect.x, target < targets.first ? targets.first_rect.y - chip_gap
                                                            : to.rect.bottom() - CardStack::padding};
      layout_.links.push_back({source.right_middle(),
                               targets.has(target) ? targets.rect(target).left_middle() : edge, partition,
                               chip.is_lit, 0});
      if (is_moving && targets.has(target)) layout_.movers.push_back({&chip, source, targets.rect(target)});
    }
  }

  FlowModel& model_;
  const Replay& replay_;
  const JobWork& work_;
  const FlowRequest& request_;
  FlowScroll& scroll_;
  FlowLayout layout_;
  std::map<TaskId, OpenCard> shown_;
};

}  // namespace

FlowLayout lay_out_flow(FlowModel& model, const FlowRequest& request, FlowScroll& scroll) {
  return FlowPlanner(model, request, scroll).plan();
}

}  // namespace mrlab::viz
