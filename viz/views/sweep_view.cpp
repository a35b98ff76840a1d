#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/wording.h"
#include "viz/views/study_views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr float row_height = 25;

struct Setting {
  std::string_view label;
  std::string_view key;
  std::string_view usual_values;
};
constexpr std::array<Setting, 7> settings = {{{"Nothing else", "", ""},
                                              {"Reducers", "reducers", "1, 2, 4, 8"},
                                              {"Block size", "blocksize", "16, 64, 256, 1m"},
                                              {"Nodes", "nodes", "1, 2, 4, 8"},
                                              {"Sort buffer", "buffer", "128b, 512b, 1, 100"},
                                              {"Combiner", "combiner", "on, off"},
                                              {"Seed", "seed", "1, 2, 3, 4, 5"}}};

void draw_choices(Frame& frame, Rect area, SweepState& state) {
  Ui& ui = frame.ui;
  bool starts = button(ui, "run sweep", area.take_right(button_width(ui, "Run them"), 12), "Run them",
                       Emphasis::strong);
  std::vector<std::string> axes;
  for (int axis = 0; axis < 2; ++axis) {
    Rect part = area.cell(axis, 2, 1, 14);
    const int first = axis == 0 ? 1 : 0;
    const auto items = [&] {
      std::vector<MenuItem> all;
      for (const Setting& setting : std::span(settings).subspan(first))
        all.push_back({std::string(setting.label)});
      return all;
    };
    const std::string id = fmt::format("setting {}", axis + 1);
    if (const std::optional<int> picked =
            menu(ui, id, part.take_left(136, 4), settings[state.choices[axis]].label, items, true)) {
      state.choices[axis] = first + *picked;
      state.values[axis] = settings[state.choices[axis]].usual_values;
    }
    if (state.choices[axis] == 0) continue;
    starts |=
        ui.field(id + " values", part, state.values[axis], {.hint = "values, with commas"}).is_submitted;
    ui.outline(part, frame.theme.faint, 6);
    axes.push_back(fmt::format("{}={}", settings[state.choices[axis]].key, state.values[axis]));
  }
  if (starts) frame.ask([axes](Session& session) { session.study().start_sweep(axes); });
}

void open_on_click(Frame& frame, const Ui::Hit& hit, int point) {
  if (hit.is_clicked) frame.ask([point](Session& session) { session.study().open_point(point); });
}

void draw_table(Frame& frame, Rect area, const Sweep& sweep, int& scroll) {
  Ui& ui = frame.ui;
  if (Rect header = area.inset(12, 7).take_top(24);
      button(ui, "save csv", header.take_right(button_width(ui, "Save as CSV")), "Save as CSV"))
    frame.ask([](Session& session) { session.study().save_csv(); });
  ui.text(area.inset(12, 7).take_top(24),
          sweep.base.stands_for > 0 ? "Estimates; click one to open it" : "Click a row to open that run",
          Font::body_bold, frame.theme.ink);
  area = area.inset(12, 8);
  area.take_top(30);
  const int axes = count_of(sweep.axes);
  const int columns = axes + count_of(Sweep::measures());
  const Rect heading = area.take_top(36).inset(4, 0);
  for (int column = 0; column < columns; ++column) {
    const std::string_view name =
        column < axes ? sweep.axes[column].key : Sweep::measures()[column - axes].name;
    const std::size_t space = std::min(name.find(' '), name.size());
    Rect cell = heading.cell(column, columns, 1, 0);
    if (space < name.size())
      ui.text(cell.take_bottom(18), name.substr(space + 1), Font::small, frame.theme.muted, Align::right);
    ui.text(cell.take_bottom(18), name.substr(0, space), Font::small, frame.theme.muted, Align::right);
  }
  const auto [first, end] = visible_rows(ui, area, count_of(sweep.points), row_height, 0, scroll);
  for (int index = first; index < end; ++index) {
    const SweepPoint& point = sweep.points[index];
    Rect row = area.take_top(row_height);
    const Ui::Hit hit = ui.control(fmt::format("point:{}", index + 1), row);
    if (hit.is_hovered || index % 2 == 0)
      ui.fill(row, hit.is_hovered ? frame.theme.highlight : frame.theme.inset, 4);
    open_on_click(frame, hit, index);
    row = row.inset(4, 0);
    for (int axis = 0; axis < axes; ++axis)
      ui.text(row.cell(axis, columns, 1, 0), point.values[axis], Font::small_bold, frame.theme.ink,
              Align::right);
    if (point.status() != "succeeded") {
      ui.text(row.cell(axes, columns, 1, 0), point.status(), Font::small_bold, frame.theme.danger,
              Align::right);
      if (!point.refusal.empty()) ui.explain(row, "This could not run", point.refusal);
      continue;
    }
    for (int column = axes; const Sweep::Measure& measure : Sweep::measures())
      ui.text(row.cell(column++, columns, 1, 0), measure.text(measure.of(point.run)), Font::small,
              frame.theme.ink, Align::right);
  }
}

// A round step that cuts the range into at most five.
double step_for(double most) {
  const double decade = std::pow(10, std::floor(std::log10(most / 5)));
  for (const double multiple : {1, 2, 5}) {
    if (decade * multiple * 5 >= most) return decade * multiple;
  }
  return decade * 10;
}

// The first setting's values are evenly spaced, and each of the second's has a line.
void draw_plot(Frame& frame, Rect area, const Sweep& sweep, const Sweep::Measure& measure) {
  Ui& ui = frame.ui;
  double most = 5;
  for (const SweepPoint& point : sweep.points) most = std::max(most, measure.of(point.run));
  const double step = step_for(most);
  const auto steps = static_cast<int>(std::ceil(most / step));
  ui.text(area.take_bottom(20), sweep.axes[0].key, Font::small_bold, frame.theme.muted, Align::center);
  const Rect labels = area.take_left(ui.width_of(measure.text(step * steps), Font::small) + 2, 8);
  const Rect below = area.take_bottom(24);
  area.take_top(12);
  const auto y_of = [&](double value) {
    return area.bottom() - area.h * static_cast<float>(value / (step * steps));
  };
  for (int tick = 0; tick <= steps; ++tick) {
    ui.fill({area.x, y_of(step * tick), area.w, 1}, frame.theme.border);
    ui.text({labels.x, y_of(step * tick) - 9, labels.w, 18}, measure.text(step * tick), Font::small,
            frame.theme.muted, Align::right);
  }
  const int places = count_of(sweep.axes[0].values);
  const int lines = count_of(sweep.points) / places;
  const int labelled_every = 1 + places / std::max(how_many_fit(area.w, 56), 1);
  std::vector<std::optional<Point>> last(lines);
  for (int index = 0; index < count_of(sweep.points); ++index) {
    const SweepPoint& point = sweep.points[index];
    const Rect place = below.cell(index / lines, places, 1, 0);
    if (index % (lines * labelled_every) == 0)
      ui.text(place.centered(std::max(place.w, 54.0F), place.h), point.values[0], Font::small,
              frame.theme.ink, Align::center);
    if (point.status() != "succeeded") continue;
    const Point at{place.center().x, y_of(measure.of(point.run))};
    const Color color = frame.theme.of_reducer(index % lines);
    if (const std::optional<Point> from = std::exchange(last[index % lines], at))
      ui.line(*from, at, color, 2.5F);
    const Rect dot{at.x - 7, at.y - 7, 14, 14};
    const Ui::Hit hit = ui.clickable(dot, [&] { return fmt::format("dot:{}", index + 1); });
    ui.circle(at, hit.is_hovered ? 7 : 5, color);
    ui.explain(dot, fmt::format("{} {}", measure.text(measure.of(point.run)), measure.name),
               point.run.info.name);
    open_on_click(frame, hit, index);
  }
}

void draw_legend(Frame& frame, Rect area, const SweepAxis& axis) {
  area.take_left(frame.ui.text(area, axis.key, Font::small_bold, frame.theme.muted), 10);
  for (int line = 0; line < count_of(axis.values) && area.w > 60; ++line) {
    frame.ui.circle(area.take_left(10, 5).center(), 5, frame.theme.of_reducer(line));
    area.take_left(frame.ui.text(area, axis.values[line], Font::small, frame.theme.ink), 12);
  }
}

}  // namespace

void draw_sweep_view(Frame& frame, Rect area, SweepState& state) {
  Ui& ui = frame.ui;
  Rect bar = area.take_top(30, gap);
  draw_study_tabs(frame, bar);
  draw_choices(frame, bar, state);
  const std::optional<Sweep>& sweep = frame.session.study().sweep();
  if (!sweep) {
    ui.panel(area);
    ui.text(area.centered(area.w, 40), "Choose one or two settings above, and the values to try.",
            Font::large, frame.theme.muted, Align::center);
    return;
  }
  const Rect table = area.take_left(area.w * 0.52F, gap);
  ui.panel(table);
  draw_table(frame, table, *sweep, state.scroll);
  ui.panel(area);
  area = area.inset(14, 8);
  Rect header = area.take_top(28, gap);
  const auto items = [] {
    std::vector<MenuItem> all;
    for (const Sweep::Measure& measure : Sweep::measures())
      all.push_back({capitalized(std::string(measure.name))});
    return all;
  };
  const Rect chooser = header.take_left(170, 16);
  if (sweep->axes.size() == 2) draw_legend(frame, header, sweep->axes[1]);
  draw_plot(frame, area, *sweep, Sweep::measures()[state.measure]);
  state.measure =
      menu(ui, "measure", chooser, items()[state.measure].label, items, true).value_or(state.measure);
}

}  // namespace mrlab::viz
