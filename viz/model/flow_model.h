#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/key_path.h"

// What the Flow view shows of each task: columns of chips, and where each chip came from.
namespace mrlab::viz {

enum class Column : std::uint8_t { input, map, buffer, spill, merge, group, output };
inline constexpr int column_count = 7;

// The column that feeds this one.
constexpr Column before(Column column) {
  return static_cast<Column>(std::max(static_cast<int>(column), 1) - 1);
}

struct Chip {
  enum class Kind : std::uint8_t {
    blank,    // keeps a later chip in line with its spill
    line,     // one row of an input line, in `key`
    skipped,  // the same, of a line that an earlier map reads
    pair,
    total,  // stands for many pairs, and has no key to follow
  };

  Kind kind = Kind::blank;
  std::string key;
  std::string value;
  std::optional<int> partition;
  StepId appears = 0;
  // In the buffer: until this step, the row shows the map column's chip, unsorted. In a group: its reduce()
  // call.
  StepId settles = 0;
  std::vector<int> sources;  // rows of the column before
  bool is_lit = false;
  bool begins_spill = false;
  bool continues_line = false;
  bool lies_past_split = false;  // wholly, where `split_ends_at` says that it does in part
  std::int64_t value_count = 0;
  std::optional<std::size_t> split_ends_at;            // in a line's `key`
  std::optional<CallId> reduced_by;                    // for a pair that leaves its map, and for a group
  std::vector<std::pair<StepId, std::string>> values;  // a group's, each with when it arrives
};

struct Card {
  std::array<std::vector<Chip>, column_count> columns;
  std::string note;  // says so when the chips are not all the records

  std::vector<Chip>& operator[](Column column) { return columns[static_cast<int>(column)]; }
  const std::vector<Chip>& operator[](Column column) const { return columns[static_cast<int>(column)]; }
  int rows() const;
};

// Builds cards as they are asked for. The replay and the path must outlive it.
class FlowModel {
 public:
  FlowModel(const Replay& replay, const KeyPath* path);

  const Replay& replay() const { return replay_; }
  const KeyPath* path() const { return path_; }
  bool has_merge_column() const { return has_merge_column_; }
  // The column from which pairs leave a map.
  Column last_map_column() const;
  std::int64_t largest_segment() const { return largest_segment_; }

  // Input lines are wrapped to this many letters.
  void set_line_width(int letters);
  // A map with too many records is summed up by the last spill that it has filled at `step`.
  const Card& card(TaskId task, StepId step);

 private:
  const Replay& replay_;
  const KeyPath* path_;
  bool has_merge_column_ = false;
  std::int64_t largest_segment_ = 0;
  int line_width_ = 0;
  std::map<std::pair<TaskId, std::optional<OperationId>>, Card> cards_;
};

// The parts of FlowModel, one for each kind of card.
Card map_card(const FlowModel& model, TaskId map, int line_width, std::optional<OperationId> summed_spill);
Card reduce_card(const FlowModel& model, TaskId reducer);
// An estimated task has only totals.
Card estimate_card(const FlowModel& model, TaskId task);

// A task with more records than this is summed up.
inline constexpr std::int64_t most_records_drawn = 1500;
bool draws_every_record(const Replay& replay, TaskId task);

// The chip of one pair, without its sources.
Chip pair_chip(const FlowModel& model, PairId id);

}  // namespace mrlab::viz
