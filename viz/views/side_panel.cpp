#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "analysis/real_story.h"
#include "analysis/trouble.h"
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

// An estimate gets three digits.
std::string counter_text(const Frame& frame, Counter counter, std::int64_t value) {
  if (!frame.replay().work().is_estimated() || value == 0) return with_commas(value);
  if (name_of(counter).find("BYTES") != std::string_view::npos) return "≈" + byte_size(value);
  if (value < 1'000'000) return "≈" + with_commas(value);
  auto amount = static_cast<double>(value) / 1e6;
  std::string_view units = "MGTP";
  for (; amount >= 999.5 && units.size() > 1; units.remove_prefix(1)) amount /= 1000;
  return fmt::format("≈{:.3g}{}", amount, units.front());
}

void draw_origins(Frame& frame, Rect& area) {
  Ui& ui = frame.ui;
  const RunInfo& info = frame.replay().run().info;
  if (info.is_estimated()) {
    const Rect badge = area.take_top(24, 4);
    ui.fill(badge, frame.theme.highlight, 5);
    ui.text_that_fits(
        badge,
        {fmt::format("Estimated: {} for {}", byte_size(info.sample_bytes), byte_size(info.full_bytes)),
         "Estimated from a sample"},
        Font::small_bold, frame.theme.ink, Align::center);
    ui.explain(badge, "An estimate", estimate_note(info));
    if (button(ui, "play sample", area.take_top(26, 4), "Play the sample itself")) {
      frame.ask([](Session& session) { session.edit([](Scenario& scenario) { scenario.stands_for = 0; }); });
    }
  }
  if (info.is_real()) {
    const Rect badge = area.take_top(24, 4);
    ui.fill(badge, frame.theme.highlight, 5);
    ui.text(badge, "A real job", Font::small_bold, frame.theme.ink, Align::center);
    ui.explain(badge, info.job_id, origin_note(info));
  }
  if (info.parent.empty()) return;
  const Rect link = area.take_top(26, 4);
  const std::string parent = Path(info.parent).is_absolute() ? "a recording" : "run " + info.parent;
  if (button(ui, "parent", link, "What-if of " + parent))
    frame.ask([](Session& session) { session.open_parent(); });
  ui.explain(link, "A what-if",
             fmt::format("The same as {} up to {:.1f} s. Click to see that run at this moment.", parent,
                         to_seconds(info.branched)));
}

void draw_ways_to_study(Frame& frame, Rect& area) {
  Ui& ui = frame.ui;
  const std::vector<Finding>& findings = frame.session.findings();
  if (!findings.empty()) {
    const auto errors = std::ranges::count(findings, Severity::error, &Finding::severity);
    const Rect badge = area.take_top(26, 4);
    const Color color = errors > 0 ? frame.theme.danger : frame.theme.highlight;
    ui.fill(badge, color, 6);
    ui.text(badge, errors > 0 ? counted(errors, "mistake") + ": see why" : "Advice on this run",
            Font::small_bold, errors > 0 ? color.ink() : frame.theme.ink, Align::center);
    ui.explain(badge, findings.front().id, findings.front().message);
    if (ui.control("findings", badge).is_clicked) frame.ask(Command::show_check);
  }
  if (frame.session.study().previous() &&
      button(ui, "compare previous", area.take_top(26, 4), "Compare with previous run"))
    frame.ask([](Session& session) { session.study().compare_with_previous(); });
}

void draw_following(Frame& frame, Rect& area, const KeyPath& path) {
  Ui& ui = frame.ui;
  Rect header = area.take_top(26, 2);
  if (icon_button(ui, "unfollow", header.take_right(24, 6).centered(24, 24), Icon::close))
    frame.ask([](Session& session) { session.follow(std::nullopt); });
  ui.text(header, "Following " + in_quotes(path.key(), 60), Font::body_bold, frame.theme.ink);
  for (const std::string& sentence : path.summary())
    area.take_top(ui.paragraph(area, sentence, Font::small, frame.theme.muted), 2);
  if (path.coverage() == KeyPath::Coverage::sample && !frame.replay().work().is_estimated()) {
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
  for (const Counter counter : {failed_maps, failed_reduces, killed_maps, killed_reduces, failed_shuffles}) {
    const auto found = std::ranges::find(run.counters, counter, &CounterValue::counter);
    if (!kind && found != run.counters.end() && found->value > 0) shown.insert(shown.begin(), counter);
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
    const StepId step = frame.session.playhead().step;
    const AttemptId id = replay.attempt_at(task, step);
    return only.value_or(task) == task && replay.timeline().attempts[id].has_finished() &&
           replay.step_of(StepKind::attempt_ended, id) <= step && step < replay.step_of_setback(id);
  });
  for (const UserCounter& counter :
       std::span(counters).first(std::min(count_of(counters), how_many_fit(area.h / 2, 23)))) {
    Rect row = area.take_top(23);
    frame.ui.explain(row, fmt::format("{}: {}", counter.group, counter.name),
                     replay.work().is_estimated()
                         ? "One of the job’s own counters, as the sample left it."
                         : "One of the job’s own counters. Each task adds its share when it ends.");
    row.take_right(
        frame.ui.text(row, with_commas(counter.value), Font::small_bold, frame.theme.accent, Align::right),
        6);
    frame.ui.text(row, counter.name, Font::small, frame.theme.accent);
  }
}

// Whether a real job's history has counts for this moment.
bool are_counts_known(const Frame& frame, std::optional<AttemptId> only) {
  const Replay& replay = frame.replay();
  if (!replay.run().info.is_real()) return true;
  if (!only) return replay.run().info.origin != Origin::console_log || frame.has_happened(replay.last_step());
  return replay.timeline().attempts[*only].outcome == Outcome::succeeded &&
         frame.has_happened(replay.step_of(StepKind::attempt_ended, *only));
}

void draw_counters(Frame& frame, Rect area, int& scroll) {
  Ui& ui = frame.ui;
  const Replay& replay = frame.replay();
  const Playhead playhead = frame.session.playhead();
  const AttemptId focus = frame.session.focus();
  const Attempt& attempt = replay.timeline().attempts[focus];
  const bool is_of_task =
      frame.session.view() == View::task && attempt.task && replay.run().info.origin != Origin::console_log;
  const Counts counts = is_of_task ? replay.counts_of_attempt(focus, playhead) : replay.counts(playhead);
  Counts added;
  if (!is_of_task || replay.steps()[playhead.step].attempt == focus) replay.count_step(playhead.step, added);

  const Rect title = area.take_top(26);
  ui.text(title,
          is_of_task ? fmt::format("Counters of {}", attempt_name(replay.run(), attempt))
                     : "Counters, at this step",
          Font::body_bold, frame.theme.ink);
  if (replay.run().info.is_real()) {
    ui.explain(title, "A real job",
               "A task’s counts are known only from its end on. A console log has only the totals.");
  } else if (!replay.work().has_every_record && !replay.work().is_estimated()) {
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
  const bool is_known = are_counts_known(frame, is_of_task ? std::optional(focus) : std::nullopt);
  const auto [first, end] = visible_rows(ui, area, count_of(shown), row_height, anchor, scroll);
  for (const Counter counter : std::span(shown).subspan(first, end - first)) {
    Rect row = area.take_top(row_height);
    const CounterInfo& info = info_of(counter);
    if (added[counter] != 0) ui.fill(row.inset(-6, 1), frame.theme.highlight, 5);
    ui.explain(row, info.label,
               replay.run().info.is_real() ? explained(CounterValue{counter}).meaning : info.meaning);
    row.take_right(ui.text(row, is_known ? counter_text(frame, counter, counts[counter]) : "?",
                           Font::small_bold, frame.theme.ink, Align::right),
                   6);
    ui.text(row, label_within(ui, row.w, counter), Font::small, frame.theme.ink);
  }
}

}  // namespace

std::string_view label_within(Ui& ui, float width, Counter counter) {
  static const std::map<Counter, std::string_view> labels = {
      {materialized_bytes, "Materialized bytes"}, {reduce_shuffle_bytes, "Shuffle bytes"},
      {reduce_input_groups, "Reduce groups"},     {file_bytes_read, "Disk bytes read"},
      {file_bytes_written, "Disk bytes written"}, {hdfs_bytes_read, "HDFS bytes read"},
      {hdfs_bytes_written, "HDFS bytes written"}};
  const std::string_view label = info_of(counter).label;
  if (ui.width_of(label, Font::small) <= width) return label;
  return labels.contains(counter) ? labels.at(counter) : label.substr(0, label.rfind(' '));
}

void draw_side_panel(Frame& frame, Rect area, SideState& state) {
  Ui& ui = frame.ui;
  ui.panel(area);
  area = area.inset(14, 10);
  draw_origins(frame, area);
  draw_ways_to_study(frame, area);
  const KeyPath* path = frame.session.path();
  // While a key is followed, the field shows only when it is asked for.
  const bool has_keys = !frame.replay().work().is_estimated() && !frame.replay().run().info.is_real();
  if ((has_keys && path == nullptr) || state.is_searching || ui.is_focus_pending()) {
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
