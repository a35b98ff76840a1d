#include <algorithm>
#include <functional>

#include "analysis/wording.h"
#include "viz/model/glossary.h"
#include "viz/model/knobs.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr std::size_t most_runs_in_menu = 6;

// A menu whose items each have something to do.
struct Choices {
  std::vector<MenuItem> items;
  std::vector<std::function<void(Frame&)>> actions;

  void heading(std::string label) { add({std::move(label), "", true}, {}); }
  void add(MenuItem item, std::function<void(Frame&)> action) {
    items.push_back(std::move(item));
    actions.push_back(std::move(action));
  }
  void add_change(MenuItem item, std::function<void(Session&)> change) {
    add(std::move(item), [change = std::move(change)](Frame& frame) { frame.ask(change); });
  }
  void add_command(std::string label, std::string key, Command command) {
    add({std::move(label), std::move(key)}, [command](Frame& frame) { frame.ask(command); });
  }
};

void choice_menu(Frame& frame, const std::string& id, Rect rect, std::string_view label,
                 Choices (*make)(const Session&), bool has_frame) {
  const std::optional<int> picked =
      menu(frame.ui, id, rect, label, [&] { return make(frame.session).items; }, has_frame);
  if (picked) make(frame.session).actions[*picked](frame);
}

Choices things_to_open(const Session& session) {
  Choices choices;
  const Place place{shows_a_run(session.view()) ? session.view() : View::flow, 0, {}, {}};
  choices.heading("Scenarios");
  for (const Library::Entry& entry : session.library().scenarios) {
    choices.add_change({entry.title},
                       [=](Session& changed) { changed.open_scenario(entry.reference, place); });
  }
  const std::span<const RunShelf::Entry> runs = session.shelf().recent();
  if (!runs.empty()) choices.heading("Recent runs");
  for (const RunShelf::Entry& entry : runs.first(std::min(runs.size(), most_runs_in_menu))) {
    choices.add_change({entry.title(), entry.description},
                       [=](Session& changed) { changed.open_run(entry.reference(), place); });
  }
  return choices;
}

Choices more_choices(const Session& session) {
  Choices choices;
  choices.add_command(session.preferences().is_dark ? "Light theme" : "Dark theme", "t",
                      Command::toggle_theme);
  choices.add_command("Larger", "Ctrl++", Command::zoom_in);
  choices.add_command("Smaller", "Ctrl+-", Command::zoom_out);
  choices.add_command("Save this view as a PNG", "Ctrl+S", Command::save_picture);
  choices.add_command("Keys", "?", Command::help);
  choices.heading("Bookmarks");
  if (shows_a_run(session.view()))
    choices.add_command("Bookmark this moment", "Ctrl+B", Command::add_bookmark);
  for (int index = 0; const Bookmark& bookmark : session.preferences().bookmarks) {
    choices.add_change({bookmark.title, describe(bookmark.place)},
                       [index](Session& changed) { changed.open_bookmark(index); });
    ++index;
  }
  return choices;
}

void draw_tabs(Frame& frame, Rect& area) {
  Ui& ui = frame.ui;
  for (const View view :
       {View::flow, View::cluster, View::task, View::edit, View::check, View::files, View::lessons}) {
    if (shows_a_run(view) && !frame.session.has_run()) continue;
    const std::string name(view == View::check ? "study" : name_of(view));
    const Rect tab = area.take_left(ui.width_of(capitalized(name), Font::body_bold) + 20);
    const Ui::Hit hit = ui.control("tab:" + name, tab.inset(2, 7));
    const bool is_shown = std::min(frame.session.view(), View::check) == view;
    ui.text(tab, capitalized(name), is_shown ? Font::body_bold : Font::body,
            is_shown || hit.is_hovered ? frame.theme.ink : frame.theme.muted, Align::center);
    if (is_shown) ui.fill(Rect(tab).take_bottom(3).inset(10, 0), frame.theme.ink, 1.5F);
    if (hit.is_clicked) frame.ask([view](Session& session) { session.show(view); });
  }
}

void draw_quick_edits(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const RunInfo& info = frame.replay().run().info;
  const std::string reducers = std::to_string(info.reduces);
  if (area.w < 296 || info.is_imported()) return;
  const Rect plus = area.take_right(26).centered(26, 26);
  const Rect number = area.take_right(ui.width_of(reducers, Font::body_bold) + 16);
  const Rect minus = area.take_right(26, 8).centered(26, 26);
  const Rect reducers_label = area.take_right(ui.width_of("Reducers", Font::body), 18);
  const Rect switch_rect = area.take_right(38, 8);
  if (info.has_combiner) {
    const Rect label = area.take_right(ui.width_of("Combiner", Font::body));
    ui.text(label, "Combiner", Font::body, frame.theme.muted);
    ui.explain(label, "Combiner", glossary::combiner);
    if (toggle(ui, "combiner", switch_rect, info.uses_combiner)) frame.ask(Command::toggle_combiner);
  }
  ui.text(reducers_label, "Reducers", Font::body, frame.theme.muted);
  ui.explain(reducers_label, "Reducers", reducers_knob().meaning);
  if (icon_button(ui, "fewer reducers", minus, Icon::minus)) frame.ask(Command::fewer_reducers);
  ui.text(number, reducers, Font::body_bold, frame.theme.ink, Align::center);
  if (icon_button(ui, "more reducers", plus, Icon::plus)) frame.ask(Command::more_reducers);
}

}  // namespace

void draw_top_bar(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  ui.fill(area, frame.theme.panel);
  ui.fill(Rect(area).take_bottom(1), frame.theme.border);
  area = area.inset(14, 0);

  const Rect logo = area.take_left(ui.width_of("mrlab", Font::title) + 8, 14);
  ui.text(logo, "mrlab", Font::title, frame.theme.ink, Align::center);
  if (ui.control("home", logo.inset(0, 8)).is_clicked) frame.ask(Command::show_start);
  const bool has_run = frame.session.has_run();
  choice_menu(frame, "open", area.take_left(std::clamp(area.w - 925, 130.0F, 290.0F), 14).inset(0, 8),
              has_run ? frame.replay().run().info.title : "Open", things_to_open, true);
  draw_tabs(frame, area);

  const Rect present = area.take_right(button_width(ui, "Present"), 8).inset(0, 9);
  const Rect more = area.take_right(64, 12).inset(0, 9);
  if (shows_a_run(frame.session.view())) draw_quick_edits(frame, area);
  choice_menu(frame, "more", more, "More", more_choices, false);
  if (button(ui, "present", present, "Present", Emphasis::strong)) frame.ask(Command::present);
}

}  // namespace mrlab::viz
