#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "analysis/wording.h"
#include "base/text.h"
#include "recording/counting.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

using enum Counter;

// In the order that a pair meets them.
constexpr std::array map_counters = {map_input_records,      map_output_records, combine_input_records,
                                     combine_output_records, spilled_records,    map_output_bytes,
                                     materialized_bytes,     bytes_read};
constexpr std::array reduce_counters = {reduce_shuffle_bytes,  reduce_input_groups, reduce_input_records,
                                        reduce_output_records, spilled_records,     shuffled_maps,
                                        bytes_written};
constexpr std::array first_counters = {map_input_records,      map_output_records,    combine_input_records,
                                       combine_output_records, reduce_shuffle_bytes,  reduce_input_groups,
                                       reduce_input_records,   reduce_output_records, spilled_records,
                                       map_output_bytes,       materialized_bytes,    bytes_read,
                                       bytes_written};

std::string_view short_label(Counter counter) {
  static const std::map<Counter, std::string_view> labels = {
      {materialized_bytes, "Materialized bytes"}, {reduce_shuffle_bytes, "Shuffle bytes"},
      {reduce_input_groups, "Reduce groups"},     {file_bytes_read, "Disk bytes read"},
      {file_bytes_written, "Disk bytes written"}, {hdfs_bytes_read, "HDFS bytes read"},
      {hdfs_bytes_written, "HDFS bytes written"}};
  const std::string_view label = info_of(counter).label;
  return labels.contains(counter) ? labels.at(counter) : label.substr(0, label.rfind(' '));
}

void draw_following(Frame& frame, Rect& area, const KeyPath& path) {
  Ui& ui = frame.ui;
  Rect header = area.take_top(26, 2);
  if (icon_button(ui, "unfollow", header.take_right(24, 6).centered(24, 24), Icon::close))
    frame.ask([](Session& session) { session.follow(std::nullopt); });
  ui.text(header, "Following " + in_quotes(path.key(), 60), Font::body_bold, frame.theme.ink);
  for (const std::string& sentence : path.summary())
    area.take_top(ui.paragraph(area, sentence, Font::small, frame.theme.muted), 2);
  if (path.coverage() == KeyPath::Coverage::sample) {
    area.take_top(4);
    if (button(ui, "follow again", area.take_top(26), "Run again, keeping this key")) {
      frame.ask([key = path.key()](Session& session) {
        session.edit([&](Scenario& scenario) { scenario.followed_keys.push_back(key); });
      });
    }
  }
  area.take_top(6);
}

std::vector<Counter> counters_to_show(const Recording& run, std::optional<TaskKind> kind) {
  std::span<const Counter> first = first_counters;
  if (kind == TaskKind::map) first = map_counters;
  if (kind == TaskKind::reduce) first = reduce_counters;
  std::vector<Counter> shown;
  for (const Counter counter : first) {
    if (std::ranges::count(run.counters, counter, &CounterValue::counter) > 0) shown.push_back(counter);
  }
  for (const auto& [counter, value] : run.counters) {
    const bool is_dull = value == 0 || info_of(counter).label.starts_with("Total ");
    if (!kind && !is_dull && std::ranges::count(shown, counter) == 0) shown.push_back(counter);
  }
  return shown;
}

// A task reports its own counters when it ends. `only` limits them to one task.
void draw_user_counters(Frame& frame, Rect& area, std::optional<TaskId> only) {
  const Replay& replay = frame.replay();
  const std::vector<UserCounter> counters = user_counters(replay.work(), [&](TaskId task) {
    return only.value_or(task) == task &&
           frame.has_happened(replay.step_of(StepKind::attempt_ended, replay.index().attempt_of_task[task]));
  });
  for (const UserCounter& counter :
       std::span(counters).first(std::min(count_of(counters), how_many_fit(area.h / 2, 23)))) {
    Rect row = area.take_top(23);
    frame.ui.explain(row, fmt::format("{}: {}", counter.group, counter.name),
                     "One of the job’s own counters. Each task adds its share when it ends.");
    row.take_right(
        frame.ui.text(row, with_commas(counter.value), Font::small_bold, frame.theme.accent, Align::right),
        6);
    frame.ui.text(row, counter.name, Font::small, frame.theme.accent);
  }
}

void draw_counters(Frame& frame, Rect area, int& scroll) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const Playhead playhead = frame.session.playhead();
  const AttemptId focus = frame.session.focus();
  const Attempt& attempt = replay.timeline().attempts[focus];
  const bool is_of_task = frame.session.view() == View::task && attempt.task;
  const Counts counts = is_of_task ? replay.counts_of_attempt(focus, playhead) : replay.counts(playhead);
  Counts added;
  if (!is_of_task || replay.steps()[playhead.step].attempt == focus) replay.count_step(playhead.step, added);

  const Rect title = area.take_top(26);
  ui.text(title,
          is_of_task ? fmt::format("Counters of {}", attempt_name(replay.run(), attempt))
                     : "Counters, at this step",
          Font::body_bold, frame.theme.ink);
  if (!replay.work().has_every_record) {
    ui.explain(title, "A large run",
               "Within a phase these are estimated from its progress. At its end they are exact.");
  }
  draw_user_counters(frame, area, is_of_task ? attempt.task : std::nullopt);
  const std::vector<Counter> shown =
      counters_to_show(replay.run(), is_of_task ? std::optional(attempt.kind) : std::nullopt);
  const float row_height = area.h >= 8 * 25 ? 25 : 21;
  const auto changed = std::ranges::find_if(shown.begin(), shown.begin() + std::min(count_of(shown), 9),
                                            [&](Counter counter) { return added[counter] != 0; });
  const int anchor =
      changed - shown.begin() < std::min(count_of(shown), 9) ? static_cast<int>(changed - shown.begin()) : 0;
  const auto [first, end] = visible_rows(ui, area, count_of(shown), row_height, anchor, scroll);
  for (const Counter counter : std::span(shown).subspan(first, end - first)) {
    Rect row = area.take_top(row_height);
    const CounterInfo& info = info_of(counter);
    if (added[counter] != 0) ui.fill(row.inset(-6, 1), frame.theme.highlight, 5);
    ui.explain(row, info.label, info.meaning);
    row.take_right(
        ui.text(row, with_commas(counts[counter]), Font::small_bold, frame.theme.ink, Align::right), 6);
    ui.text(row, ui.width_of(info.label, Font::small) > row.w ? short_label(counter) : info.label,
            Font::small, frame.theme.ink);
  }
}

}  // namespace

void draw_side_panel(Frame& frame, Rect area, SideState& state) {
  Ui& ui = frame.ui;
  ui.panel(area);
  area = area.inset(14, 10);
  const KeyPath* path = frame.session.path();
  // While a key is followed, the field shows only when it is asked for.
  if (path == nullptr || state.is_searching || ui.is_focus_pending()) {
    const Ui::FieldEvents events = ui.field(search_field, area.take_top(28, 6), state.search,
                                            {.hint = "Follow a word: click or type", .font = Font::small});
    state.is_searching = events.is_active;
    if (events.is_submitted && !state.search.empty()) {
      frame.ask([key = std::exchange(state.search, {})](Session& session) { session.follow(key); });
    }
  }
  if (path != nullptr) {
    draw_following(frame, area, *path);
    ui.fill(area.take_top(1, 6), frame.theme.border);
  }
  draw_counters(frame, area, state.scroll);
}

}  // namespace mrlab::viz
