#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/wording.h"
#include "base/text.h"
#include "viz/views/study_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float row_height = 21;
constexpr std::size_t most_differences = 30;

void draw_chooser(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const Study& study = frame.session.study();
  const std::vector<RunShelf::Entry>& runs = frame.session.shelf().recent();
  const int first_recorded = study.previous() ? 1 : 0;
  const auto items = [&] {
    std::vector<MenuItem> all;
    if (study.previous()) all.push_back({"The previous run", "before the last change"});
    for (const RunShelf::Entry& run : runs) all.push_back({run.title(), run.description});
    if (all.empty()) all.push_back({"There is no other run yet", "", true});
    return all;
  };
  const std::string label = study.compared() != nullptr ? "A: " + study.compared()->sides[0].run.label()
                                                        : "Choose a run to compare with";
  if (const std::optional<int> picked =
          menu(ui, "other run", area.take_left(area.w / 2, 14), label, items, true)) {
    frame.ask([reference = *picked < first_recorded ? "" : runs[*picked - first_recorded].reference()](
                  Session& session) {
      reference.empty() ? session.study().compare_with_previous() : session.study().compare_with(reference);
    });
  }
  ui.text(area, "B: " + frame.session.run().label(), Font::body, frame.theme.ink);
}

struct Line {
  std::string text;
  bool is_heading = false;
};

std::vector<Line> differences_of(const Comparison& comparison) {
  std::vector<Line> lines = {{verdict_on(comparison.answers), true}};
  for (const KeyDifference& key : comparison.answers.smallest_keys) lines.push_back({text_of(key)});
  const auto add = [&](std::string_view subject, const std::vector<std::string>& texts) {
    if (!texts.empty()) lines.push_back({std::string(subject), true});
    for (std::size_t index = 0; index < std::min(texts.size(), most_differences); ++index)
      lines.push_back({texts[index]});
    if (texts.size() > most_differences)
      lines.push_back({fmt::format("and {} more", texts.size() - most_differences)});
  };
  std::vector<std::string> settings(comparison.settings.size());
  std::ranges::transform(comparison.settings, settings.begin(), [](const auto& row) {
    return fmt::format("{}: {} → {}", row.name, row.values[0], row.values[1]);
  });
  add("Settings", settings);
  add("Code", comparison.code);
  add("Input", comparison.input);
  if (settings.empty() && comparison.code.empty() && comparison.input.empty())
    lines.push_back({"The settings, the code and the input are the same."});
  return lines;
}

void draw_differences(Frame& frame, Rect area, const Comparison& comparison, float& scroll) {
  Ui& ui = frame.ui;
  area = titled_panel(ui, area, "What differs");
  const std::vector<Line> lines = differences_of(comparison);
  const auto font_of = [](const Line& line) { return line.is_heading ? Font::small_bold : Font::small; };
  float height = 0;
  for (const Line& line : lines) height += ui.paragraph_height(line.text, font_of(line), area.w) + 4;
  Scrolled list(ui, area, height, scroll);
  for (const Line& line : lines)
    list.room.take_top(ui.paragraph(list.room, line.text, font_of(line), frame.theme.ink), 4);
}

void draw_figures(Frame& frame, Rect& row, const std::array<std::string, 3>& texts, float width,
                  bool is_heading = false) {
  const Color ink = is_heading ? frame.theme.muted : frame.theme.ink;
  frame.ui.text(row.take_right(58), texts[2], is_heading ? Font::small : Font::small_bold, ink, Align::right);
  frame.ui.text(row.take_right(width), texts[1], Font::small, ink, Align::right);
  frame.ui.text(row.take_right(width, 6), texts[0], Font::small, ink, Align::right);
}

void draw_counters(Frame& frame, Rect area, const Comparison& comparison, int& scroll) {
  Rect heading = Rect(area).inset(12, 8).take_top(22);
  area = titled_panel(frame.ui, area, "Counters");
  if (comparison.counters.empty()) {
    frame.ui.text(area.take_top(row_height), "All are the same.", Font::small, frame.theme.ink);
    return;
  }
  float width = 0;
  for (const auto& counter : comparison.counters)
    width =
        std::max(width, frame.ui.width_of(with_commas(std::ranges::max(counter.values)), Font::small) + 14);
  draw_figures(frame, heading, {"A", "B", ""}, width, true);
  const auto [first, end] =
      visible_rows(frame.ui, area, count_of(comparison.counters), row_height, 0, scroll);
  for (const auto& [name, values] : std::span(comparison.counters).subspan(first, end - first)) {
    Rect row = area.take_top(row_height);
    draw_figures(frame, row,
                 {with_commas(values[0]), with_commas(values[1]),
                  change_text(static_cast<double>(values[0]), static_cast<double>(values[1]))},
                 width);
    const auto* known = std::ranges::find(counter_table, name, &CounterInfo::name);
    if (known != counter_table.end()) frame.ui.explain(row, known->label, known->meaning);
    frame.ui.text(row,
                  known != counter_table.end()
                      ? label_within(frame.ui, row.w, static_cast<Counter>(known - counter_table.begin()))
                      : name,
                  Font::small, frame.theme.ink);
  }
}

void draw_phases(Frame& frame, Rect area, const Comparison& comparison) {
  constexpr float width = 62;
  Rect heading = Rect(area).inset(12, 8).take_top(22);
  area = titled_panel(frame.ui, area, "Seconds", "", "The time that all tasks together spent in each phase.");
  draw_figures(frame, heading, {"A", "B", ""}, width, true);
  double most = 0;
  for (const auto& phase : comparison.phases) most = std::max({most, phase.values[0], phase.values[1]});
  const float pitch = std::min(26.0F, area.h / static_cast<float>(std::max(count_of(comparison.phases), 1)));
  const auto seconds = [](double value) {
    return value < 1000 ? fmt::format("{:.1f}", value) : with_commas(std::llround(value));
  };
  for (const auto& [name, values] : comparison.phases) {
    Rect row = area.take_top(pitch);
    draw_figures(frame, row, {seconds(values[0]), seconds(values[1]), change_text(values[0], values[1])},
                 width);
    frame.ui.text(row.take_left(56), name, Font::small, frame.theme.ink);
    const Color color = frame.theme.of(from_name<Phase>(name).value_or(Phase::map));
    for (int side = 0; side < 2; ++side)
      frame.ui.fill(row.centered(row.w, 14).cell(side, 1, 2, 2).slice(0, ratio(values[side], most)),
                    color.faded(side == 0 ? 0.5F : 1), 2);
  }
}

}  // namespace

void draw_compare_view(Frame& frame, Rect area, CompareState& state) {
  Ui& ui = frame.ui;
  Rect bar = area.take_top(30, gap);
  draw_study_tabs(frame, bar);
  draw_chooser(frame, bar);
  const ComparedRuns* runs = frame.session.study().compared();
  if (runs == nullptr) {
    ui.panel(area);
    ui.text(area.centered(area.w, 40),
            "Choose another run above, or change this one and compare it with what it was.", Font::large,
            frame.theme.muted, Align::center);
    return;
  }
  const std::string story = fmt::format("{}", fmt::join(runs->comparison.sentences, " "));
  const Rect banner = area.take_top(ui.paragraph_height(story, Font::body, area.w - 36) + 22, gap);
  ui.fill(banner, frame.theme.banner, 8);
  ui.paragraph(banner.inset(18, 10), story, Font::body, frame.theme.banner_ink);
  Rect panels = area.take_top(std::max(area.h * 0.37F, 170.0F), gap);
  draw_phases(frame, panels.take_right(panels.w * 0.29F, gap), runs->comparison);
  draw_counters(frame, panels.take_right(panels.w * 0.52F, gap), runs->comparison, state.counter_scroll);
  draw_differences(frame, panels, runs->comparison, state.differences_scroll);
  draw_compared_timelines(frame, area, *runs);
}

}  // namespace mrlab::viz
