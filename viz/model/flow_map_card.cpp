#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "mapreduce/codec.h"
#include "viz/model/flow_model.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t most_sample_lines = 12;
constexpr int most_sample_pairs = 120;
constexpr int most_input_rows = 4000;
constexpr int most_partitions_listed = 64;

// How much of `text` fits in `width` letters, breaking after a space where it can.
std::size_t row_length(std::string_view text, int width) {
  std::size_t length = 0;
  std::size_t after_space = 0;
  while (length < text.size()) {
    const Utf8Char next = first_char(text.substr(length));
    const bool is_wide = next.code >= 0x1100 && (next.code < 0x2000 || next.code >= 0x2E80);
    const std::size_t escaped = printable(text.substr(length, next.length)).size();
    width -= std::cmp_equal(escaped, next.length) ? 1 + static_cast<int>(is_wide) : static_cast<int>(escaped);
    if (next.code > 0xFFFF) width -= 7;
    if (width < 0 && length > 0 && text[length] != ' ') return after_space > 0 ? after_space : length;
    length += next.length;
    if (text[length - 1] == ' ') after_space = length;
    if (width < 0) break;
  }
  return length;
}

// Where a line's text starts in its file. A byte order mark is not part of it.
std::int64_t text_offset(const Call& line) {
  return line.offset == 0 && line.length - std::ssize(line.value) > 2 ? 3 : line.offset;
}

class MapCardBuilder {
 public:
  MapCardBuilder(const FlowModel& model, TaskId map, int line_width)
      : model_(model),
        replay_(model.replay()),
        work_(replay_.work()),
        index_(replay_.index()),
        map_(map),
        split_(work_.splits[map]),
        first_(work_.tasks[map].first_operation),
        end_(first_ + work_.tasks[map].operation_count),
        is_whole_(draws_every_record(replay_, map)),
        line_width_(line_width) {}

  Card build(std::optional<OperationId> summed_spill) {
    if (offsets_show_bounds()) add_skipped_text();
    for (OperationId id = first_; id < end_; ++id) {
      if (work_.operations[id].kind == OperationKind::map) add_lines(id);
    }
    if (summed_spill) {
      add_summary(*summed_spill);
    } else if (is_whole_) {
      for (OperationId id = first_; id < end_; ++id) {
        if (work_.operations[id].kind == OperationKind::spill) add_spill(id);
        if (work_.operations[id].kind == OperationKind::map) add_emitted(id, most_records_drawn);
      }
      if (model_.has_merge_column()) add_merged();
    } else {
      add_emitted(first_, most_sample_pairs);
      card_.note = "a sample: its first pairs";
    }
    return std::move(card_);
  }

 private:
  // Offsets in a compressed file count unpacked bytes.
  bool offsets_show_bounds() const {
    return split_.description.empty() &&
           codec_of(replay_.run().layout.files[split_.file].path) == Codec::none;
  }

  StepId end_step(OperationId operation) const {
    return replay_.step_of(StepKind::operation_ended, operation);
  }

  void add_rows(Chip line, std::string_view text, std::int64_t offset) {
    const std::int64_t split_end = split_.offset + split_.length;
    const bool is_cut = line.kind == Chip::Kind::line && offsets_show_bounds() && offset >= 0 &&
                        split_end < replay_.run().layout.files[split_.file].size;
    do {
      const std::size_t length = row_length(text, line_width_ - static_cast<int>(line.continues_line));
      line.key = text.substr(0, length);
      text.remove_prefix(length);
      const std::int64_t end_in_row = split_end - std::exchange(offset, offset + std::ssize(line.key));
      line.split_ends_at.reset();
      line.lies_past_split = is_cut && end_in_row < 0;
      if (is_cut && end_in_row >= 0 && end_in_row < std::ssize(line.key)) line.split_ends_at = end_in_row;
      card_[Column::input].push_back(line);
      line.continues_line = true;
    } while (!text.empty() && count_of(card_[Column::input]) < most_input_rows);
  }

  // The end of the line that the split starts in, which some earlier map read.
  void add_skipped_text() {
    const std::span<const TaskId> maps = index_.maps_of_file[split_.file];
    auto earlier = std::ranges::lower_bound(maps, split_.offset, {},
                                            [this](TaskId map) { return work_.splits[map].offset; });
    while (earlier != maps.begin()) {
      const Task& task = work_.tasks[*--earlier];
      for (OperationId id = task.first_operation + task.operation_count - 1; id >= task.first_operation;
           --id) {
        if (work_.operations[id].kind != OperationKind::map) continue;
        std::span<const CallId> calls = index_.calls_of_operation[id];
        if (!calls.empty() && work_.calls[calls.back()].is_whole_task) calls = calls.first(calls.size() - 1);
        if (calls.empty()) continue;
        const Call& line = work_.calls[calls.back()];
        const std::int64_t skipped = std::max<std::int64_t>(split_.offset - text_offset(line), 0);
        if (line.offset < 0 || skipped >= std::ssize(line.value)) return;
        Chip chip;
        chip.kind = Chip::Kind::skipped;
        chip.value = task_name(replay_.run(), *earlier);
        add_rows(chip, std::string_view(line.value).substr(skipped, split_.length), split_.offset);
        return;
      }
    }
  }

  void add_lines(OperationId stretch) {
    for (const CallId id : index_.calls_of_operation[stretch]) {
      if (work_.calls[id].is_whole_task) {
        card_.note = "pairs known per task, not per line";
        continue;
      }
      Chip chip;
      chip.kind = Chip::Kind::line;
      chip.appears = replay_.step_of(StepKind::call_made, id);
      chip.is_lit = model_.path() != nullptr && model_.path()->has_call(id);
      const bool is_wanted = is_whole_ || rows_of_line_.size() < most_sample_lines * (chip.is_lit ? 3 : 1);
      if (!is_wanted) continue;
      const int first_row = count_of(card_[Column::input]);
      const Call& line = work_.calls[id];
      add_rows(chip, line.key.empty() ? line.value : line.key + ", " + line.value,
               line.key.empty() ? text_offset(line) : -1);
      rows_of_line_[id] = {first_row, count_of(card_[Column::input]), 0};
    }
  }

  // The row of the pair's line that next has its key, if one does.
  std::vector<int> rows_that_made(const Pair& pair) {
    const auto line = rows_of_line_.find(pair.made_by);
    if (line == rows_of_line_.end()) return {};
    auto& [row, end, searched] = line->second;
    for (int candidate = row; candidate < std::min(end, row + 8); ++candidate) {
      const std::size_t at =
          card_[Column::input][candidate].key.find(pair.key, candidate == row ? searched : 0);
      if (at == std::string::npos) continue;
      row = candidate;
      searched = at + pair.key.size();
      break;
    }
    return {row};
  }

  void add_emitted(OperationId stretch, std::int64_t most) {
    for (const PairId id : index_.pairs_of_operation[stretch]) {
      if (std::ssize(card_[Column::map]) == most) return;
      Chip chip = pair_chip(model_, id);
      chip.sources = rows_that_made(work_.pairs[id]);
      add_pair(Column::map, id, std::move(chip));
    }
  }

  // A pair's row is that of the last column that shows it.
  void add_pair(Column column, PairId id, Chip chip) {
    std::optional<CallId> user = work_.pairs[id].used_by;
    while (user && replay_.operation_of(work_.calls[*user]).kind == OperationKind::memory_merge) {
      const std::span<const PairId> combined = index_.pairs_made_by[*user];
      user = combined.empty() ? std::nullopt : work_.pairs[combined[0]].used_by;
    }
    chip.reduced_by = user;
    row_of_pair_[id] = count_of(card_[column]);
    card_[column].push_back(std::move(chip));
  }

  // A pair that has been moved on unchanged, or that a combiner made.
  void add_onward(Column column, PairId id, OperationId by) {
    Chip chip = pair_chip(model_, id);
    if (row_of_pair_.contains(id)) {
      chip.sources = {row_of_pair_[id]};
      chip.appears = end_step(by);
    } else {
      for (const PairId input : index_.pairs_used_by[work_.pairs[id].made_by])
        chip.sources.push_back(row_of_pair_[input]);
    }
    add_pair(column, id, std::move(chip));
  }

  void add_spill(OperationId spill) {
    const std::span<const PairId> emitted = index_.pairs_of_operation[spill - 1];
    std::vector<PairId> sorted(emitted.begin(), emitted.end());
    std::ranges::sort(sorted, {}, [this](PairId id) { return work_.pairs[id].sorted_position; });
    const std::size_t first_row = card_[Column::buffer].size();
    for (const PairId id : sorted) {
      Chip chip = pair_chip(model_, id);
      chip.sources = {row_of_pair_[id]};
      chip.appears = card_[Column::map][card_[Column::buffer].size()].appears;
      chip.settles = replay_.step_of(StepKind::buffer_sorted, spill);
      chip.begins_spill = first_row > 0 && card_[Column::buffer].size() == first_row;
      add_pair(Column::buffer, id, std::move(chip));
    }

    card_[Column::spill].resize(std::max(card_[Column::spill].size(), first_row));
    const bool is_combined = work_.operations[spill].ran_combiner();
    const std::size_t first_written = card_[Column::spill].size();
    for (const PairId id : is_combined ? index_.pairs_of_operation[spill] : std::span<const PairId>(sorted)) {
      add_onward(Column::spill, id, spill);
      card_[Column::spill].back().begins_spill =
          first_row > 0 && card_[Column::spill].size() == first_written + 1;
      spilled_.emplace_back(id, spill);
    }
  }

  // What leaves the map, in the order that the reducers use it.
  void add_merged() {
    std::map<int, OperationId> merge_of_partition;
    std::vector<std::pair<PairId, OperationId>> leaving;
    for (OperationId id = first_; id < end_; ++id) {
      if (work_.operations[id].kind != OperationKind::final_merge) continue;
      merge_of_partition[work_.operations[id].partition.value_or(0)] = id;
      for (const PairId pair : index_.pairs_of_operation[id]) leaving.emplace_back(pair, id);
    }
    for (const auto& [pair, spill] : spilled_) {
      const auto merge = merge_of_partition.find(work_.pairs[pair].partition.value_or(0));
      const OperationId by = merge == merge_of_partition.end() ? spill : merge->second;
      if (by == spill || !work_.operations[by].ran_combiner()) leaving.emplace_back(pair, by);
    }
    std::ranges::sort(leaving, {}, [this](const auto& entry) {
      const Pair& pair = work_.pairs[entry.first];
      return std::tuple(pair.partition, pair.used_by, pair.used_position);
    });
    for (const auto& [pair, by] : leaving) add_onward(Column::merge, pair, by);
  }

  void add_summary(OperationId spill) {
    const Operation& operation = work_.operations[spill];
    card_.note = fmt::format("the commonest of {} in spill {}", counted(operation.records_in, "pair"),
                             operation.number);
    std::vector<Chip>& common = card_[Column::map];
    for (const int id : index_.top_keys_of_spill[spill]) {
      const KeyCount& top = work_.top_keys[id];
      Chip& chip = common.emplace_back(
          total_chip(top.key, "×" + short_count(top.count), top.partition, end_step(spill - 1)));
      chip.kind = Chip::Kind::pair;
      chip.is_lit = model_.path() != nullptr && model_.path()->key() == top.key;
    }
    if (is_on_path() && std::ranges::none_of(common, &Chip::is_lit)) add_followed_key(spill);

    std::vector<int> order(common.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int row) { return std::tie(common[row].partition, common[row].key); });
    for (const int row : order) {
      Chip& chip = card_[Column::buffer].emplace_back(common[row]);
      chip.sources = {row};
      chip.settles = replay_.step_of(StepKind::buffer_sorted, spill);
    }
    for (const int id : index_.parts_of_spill[spill]) {
      const SpillPart& part = work_.spill_parts[id];
      add_total(Column::spill, part.partition, part.bytes, end_step(spill));
    }
    for (int partition = 0; model_.has_merge_column() && partition < work_.reduces; ++partition) {
      add_total(Column::merge, partition, work_.segment(map_, partition).bytes, end_step(end_ - 1));
    }
  }

  bool is_on_path() const {
    return model_.path() != nullptr && model_.path()->has_task(map_) && !model_.path()->partitions().empty();
  }

  void add_followed_key(OperationId spill) {
    const KeyPath& path = *model_.path();
    const auto count = std::ranges::count_if(index_.pairs_of_operation[spill - 1],
                                             [&](PairId id) { return path.has_pair(id); });
    if (count == 0) return;
    const char* bound = path.coverage() == KeyPath::Coverage::whole ? "×" : "≥";
    Chip chip =
        total_chip(path.key(), bound + short_count(count), *path.partitions().begin(), end_step(spill - 1));
    chip.kind = Chip::Kind::pair;
    chip.is_lit = true;
    card_[Column::map].insert(card_[Column::map].begin(), std::move(chip));
  }

  static Chip total_chip(std::string key, std::string value, int partition, StepId appears) {
    Chip chip;
    chip.kind = Chip::Kind::total;
    chip.key = std::move(key);
    chip.value = std::move(value);
    chip.partition = partition;
    chip.appears = appears;
    return chip;
  }

  void add_total(Column column, int partition, std::int64_t bytes, StepId appears) {
    if (count_of(card_[column]) == most_partitions_listed) return;
    Chip chip = total_chip(byte_size(bytes), "", partition, appears);
    const std::vector<Chip>& sources = card_[before(column)];
    for (int row = 0; row < count_of(sources); ++row) {
      if (sources[row].partition == partition) chip.sources.push_back(row);
    }
    chip.is_lit = is_on_path() && model_.path()->partitions().contains(partition);
    card_[column].push_back(std::move(chip));
  }

  struct LineRows {
    int row;  // where its last pair was found, with how much of that row has been searched
    int end;
    std::size_t searched;
  };

  const FlowModel& model_;
  const Replay& replay_;
  const JobWork& work_;
  const RunIndex& index_;
  TaskId map_;
  const Split& split_;
  OperationId first_;
  OperationId end_;
  bool is_whole_;
  int line_width_;
  Card card_;
  std::map<CallId, LineRows> rows_of_line_;
  std::map<PairId, int> row_of_pair_;
  std::vector<std::pair<PairId, OperationId>> spilled_;
};

}  // namespace

Card map_card(const FlowModel& model, TaskId map, int line_width, std::optional<OperationId> summed_spill) {
  return MapCardBuilder(model, map, line_width).build(summed_spill);
}

}  // namespace mrlab::viz
