// The start screen's recorded runs.
#include <fmt/core.h>

#include <utility>

#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

void draw_export(Frame& frame, Rect area, RunId id, ExportOptions& options) {
  Ui& ui = frame.ui;
  if (button(ui, "export run", area.take_right(button_width(ui, "Export")).inset(0, 12), "Export"))
    frame.ask([id, options](Session& session) { session.shelf().export_run(id, options); });
  for (const auto& [label, is_on] :
       {std::pair("with the code", &options.with_code), {"with the input", &options.with_input}}) {
    Rect row = area.take_top(26);
    if (toggle(ui, label, row.take_left(38, 8), *is_on)) *is_on = !*is_on;
    ui.text(row, label, Font::small, frame.theme.ink);
  }
}

// In the list's place, for the run that is being worked on.
void draw_details(Frame& frame, Rect area, RunListState& state) {
  Ui& ui = frame.ui;
  RunShelf::Entry& run = *state.chosen;
  const RunId id = run.id;
  bool closes = icon_button(ui, "close run", area.inset(12, 7).take_top(24).take_right(24), Icon::close);
  area = area.inset(12, 8);
  ui.text(area.take_top(22, 6), fmt::format("Run {}", id), Font::body_bold, frame.theme.ink);
  ui.field("run name", area.take_top(28, 6), run.name, {.hint = "A name"});
  Rect buttons = area.take_bottom(28, 10);
  draw_export(frame, area.take_bottom(52, 10), id, state.options);
  ui.field("run note", area, run.note, {.hint = "A note", .is_multiline = true});
  if (button(ui, "save run", buttons.take_left(button_width(ui, "Save"), 6), "Save", Emphasis::strong)) {
    frame.ask([run](Session& session) { session.shelf().relabel(run.id, run.name, run.note); });
    closes = true;
  }
  const std::string_view deletion = state.is_doomed ? "Really delete" : "Delete";
  if (button(ui, "delete run", buttons.take_right(button_width(ui, deletion), 6), deletion) &&
      std::exchange(state.is_doomed, true)) {
    frame.ask([id](Session& session) { session.remove_run(id); });
    closes = true;
  }
  if (frame.session.has_run() &&
      button(ui, "compare run", buttons.take_left(button_width(ui, "Compare")), "Compare"))
    frame.ask([reference = run.reference()](Session& session) { session.study().compare_with(reference); });
  if (closes) state.chosen.reset();
}

}  // namespace

void draw_run_list(Frame& frame, Rect area, RunListState& state) {
  Ui& ui = frame.ui;
  if (state.chosen) {
    ui.panel(area);
    draw_details(frame, area, state);
    return;
  }
  const std::vector<RunShelf::Entry>& runs = frame.session.shelf().found();
  Rect list = titled_panel(ui, area, "Runs");
  if (frame.session.shelf().recent().empty()) {
    ui.paragraph(list, "Runs that you keep, and those made with “mrlab run”, appear here.", Font::small,
                 frame.theme.muted);
    return;
  }
  if (ui.field(search_field, list.take_top(28, 4), state.search,
               {.hint = "Search names, notes and findings", .font = Font::small})
          .is_changed)
    frame.ask([words = state.search](Session& session) { session.shelf().search(words); });
  if (runs.empty()) ui.text(list.take_top(28), "No run has these words.", Font::small, frame.theme.muted);
  const auto [first, end] = visible_rows(ui, list, count_of(runs), list_row_height, 0, state.scroll);
  for (const RunShelf::Entry& run : std::span(runs).subspan(first, end - first)) {
    Rect row = list.take_top(list_row_height);
    const Rect more = row.take_right(26, 4).centered(26, 26);
    if (!run.note.empty()) ui.explain(row, run.title(), run.note);
    if (list_row(ui, "run:" + run.reference(), row, run.title(),
                 run.note.empty() ? run.description : run.note))
      frame.ask([reference = run.reference()](Session& session) { session.open_run(reference); });
    if (icon_button(ui, "about run:" + run.reference(), more, Icon::more))
      state = {state.search, state.scroll, run};
  }
}

}  // namespace mrlab::viz
