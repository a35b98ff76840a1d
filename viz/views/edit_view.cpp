#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/narration.h"
#include "base/text.h"
#include "base/utf8.h"
#include "viz/model/glossary.h"
#include "viz/model/knobs.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float gap = 8;
constexpr std::int64_t largest_editable_file = 64 << 10;
constexpr std::int64_t preview_bytes = 4 << 10;

void load_file(Frame& frame, const Scenario& draft, EditState& state) {
  state.file = std::clamp(state.file, 0, std::max(count_of(draft.inputs) - 1, 0));
  if (draft.inputs.empty() || std::exchange(state.loaded_file, state.file) == state.file) return;
  const Input& input = draft.inputs[state.file];
  const bool is_small = input.content->size() <= largest_editable_file;
  state.text.resize(is_small ? input.content->size() : preview_bytes);
  state.is_editable = false;
  try {
    input.content->read_at(0, state.text);
    state.is_editable = is_small && is_utf8(state.text) && state.text.find('\0') == std::string::npos;
  } catch (const Error& error) {
    state.text.clear();
    frame.ask([cause = std::string(error.what())](Session& session) { session.tell(cause, true); });
  }
}

void add_file(Scenario& scenario) {
  std::string name;
  for (std::size_t number = scenario.inputs.size() + 1;
       name.empty() || std::ranges::count(scenario.inputs, name, &Input::name) > 0; ++number) {
    name = fmt::format("file{:02}.txt", number);
  }
  scenario.inputs.push_back(Input::text(name, ""));
}

void draw_file_tabs(Frame& frame, Rect area, const Scenario& draft, EditState& state) {
  Ui& ui = frame.ui;
  const Rect remove = area.take_right(button_width(ui, "Remove"), 6);
  const Rect add = area.take_right(button_width(ui, "Add a file"), 10);
  float width = 0;
  for (int index = 0; index < count_of(draft.inputs) && width <= area.w; ++index)
    width += button_width(ui, draft.inputs[index].name) + 4;
  if (width <= area.w) {
    for (int index = 0; index < count_of(draft.inputs); ++index) {
      const std::string& name = draft.inputs[index].name;
      if (button(ui, fmt::format("file:{}", index), area.take_left(button_width(ui, name), 4), name,
                 index == state.file ? Emphasis::strong : Emphasis::plain)) {
        state.file = index;
      }
    }
  } else {
    const auto items = [&] {
      std::vector<MenuItem> files;
      files.reserve(draft.inputs.size());
      for (const Input& input : draft.inputs)
        files.push_back({input.name, byte_size(input.content->size()), false, count_of(files) == state.file});
      return files;
    };
    state.file = menu(ui, "files", area, draft.inputs[state.file].name, items, true).value_or(state.file);
  }
  if (button(ui, "add file", add, "Add a file")) {
    state.file = count_of(draft.inputs);
    frame.ask([](Session& session) { session.edit(add_file); });
  }
  if (draft.inputs.size() > 1 && button(ui, "remove file", remove, "Remove")) {
    state.loaded_file = -1;
    frame.ask([file = state.file](Session& session) {
      session.edit([file](Scenario& scenario) { scenario.inputs.erase(scenario.inputs.begin() + file); });
    });
  }
}

void draw_input(Frame& frame, Rect area, const Scenario& draft, EditState& state) {
  Ui& ui = frame.ui;
  area = titled_panel(ui, area, "Input", "type, paste, or drop files on the window");
  load_file(frame, draft, state);
  const int file = state.file;
  draw_file_tabs(frame, area.take_top(28, gap), draft, state);
  area.take_bottom(4);
  if (draft.inputs.empty()) return;
  if (state.is_editable) {
    // A field keeps its own copy while it is active, so each file has its own.
    const std::string id = file == 0 ? "input" : fmt::format("input {}", file);
    if (!ui.field(id, area, state.text,
                  {.hint = "Type a sentence here.", .font = Font::mono, .is_multiline = true})
             .is_changed)
      return;
    frame.ask([file, text = state.text](Session& session) {
      session.edit([&](Scenario& scenario) { scenario.inputs[file].content = content_of_bytes(text); });
    });
    return;
  }
  const std::int64_t size = draft.inputs[file].content->size();
  ui.text(area.take_top(20, 4),
          fmt::format("This file is {} to edit here. It begins:", size > largest_editable_file
                                                                      ? byte_size(size) + ", too large"
                                                                      : "not UTF-8 text, so not one"),
          Font::small, frame.theme.muted);
  ui.fill(area, frame.theme.inset, 6);
  area = area.inset(10, 8);
  for (std::string_view rest = state.text; !rest.empty() && area.h >= 20;) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    ui.text(area.take_top(20), line, Font::mono, frame.theme.muted);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
}

void draw_knob(Frame& frame, Rect row, const Knob& knob, const Scenario& draft, EditState& state) {
  Ui& ui = frame.ui;
  const std::string id(knob.label);
  const auto turn = [&](int direction) {
    frame.ask([&knob, direction](Session& session) {
      session.edit([&](Scenario& scenario) { knob.turn(scenario, direction); });
    });
  };
  const Rect plus = row.take_right(28, 3);
  const Rect value = row.take_right(92, 3);
  if (icon_button(ui, id + " down", row.take_right(28, 4), Icon::minus)) turn(-1);
  ui.text(row, knob.label, Font::body, frame.theme.ink);
  ui.explain(row, knob.label, knob.meaning);

  const auto typing = state.typed.find(knob.label);
  std::string text = typing != state.typed.end() ? typing->second : knob.text(draft);
  const Ui::FieldEvents events = ui.field(id, value, text, {.selects_all = true});
  if (events.is_active) {
    state.typed[knob.label] = text;
  } else {
    state.typed.erase(knob.label);
  }
  if (events.is_left)
    frame.ask([&knob, text](Session& session) {
      session.edit([&](Scenario& scenario) { knob.type(scenario, text); });
    });
  if (icon_button(ui, id + " up", plus, Icon::plus)) turn(1);
}

void draw_settings(Frame& frame, Rect area, const Scenario& draft, EditState& state) {
  Ui& ui = frame.ui;
  area = titled_panel(ui, area, "Settings", "the run repeats at once");
  Rect buttons = area.take_bottom(28, 6);
  const Rect title = area.take_bottom(28, 6);
  const float pitch = std::min(area.h / static_cast<float>(knobs().size() + 1), 42.0F);
  const auto next_row = [&] { return area.take_top(pitch).centered(area.w, std::min(pitch - 3, 28.0F)); };

  Rect row = next_row();
  ui.text(row, "Combiner", Font::body, frame.theme.ink);
  if (toggle(ui, "use combiner", row.take_right(38), draft.use_combiner)) frame.ask(Command::toggle_combiner);
  ui.explain(row, "Combiner", glossary::combiner);
  for (const Knob& knob : knobs()) draw_knob(frame, next_row(), knob, draft, state);

  ui.field("title", title, state.title, {.hint = "A title for the scenario"});
  if (button(ui, "save scenario", buttons.take_left(buttons.w * 0.55F, 6), "Save as scenario",
             Emphasis::strong)) {
    frame.ask([name = state.title.empty() ? draft.title : state.title](Session& session) {
      session.save_as_scenario(name);
    });
  }
  if (frame.session.recorded_as()) {
    ui.text(buttons, "run is recorded", Font::small, frame.theme.muted, Align::center);
  } else if (button(ui, "keep run", buttons, "Keep this run")) {
    frame.ask([](Session& session) { session.keep(); });
  }
}

void draw_output(Frame& frame, Rect area, int& scroll) {
  constexpr float row_height = 27;
  Ui& ui = frame.ui;
  const JobWork& work = frame.replay().work();
  if (frame.replay().run().info.is_real()) {
    ui.paragraph(titled_panel(ui, area, "Output"), "A real job’s records are not known.", Font::small,
                 frame.theme.muted);
    return;
  }
  std::int64_t lines = 0;
  std::vector<std::pair<PairId, TaskId>> outputs;
  for (TaskId task = work.reduces > 0 ? work.maps : 0; task < count_of(work.tasks); ++task) {
    if (frame.replay().attempt_of(task).outcome != Outcome::succeeded) continue;
    const OperationId last = work.tasks[task].first_operation + work.tasks[task].operation_count - 1;
    lines += work.operations[last].records_out;
    for (const PairId pair : frame.replay().index().pairs_of_operation[last])
      outputs.emplace_back(pair, task);
  }
  const bool has_failed = frame.replay().run().info.status == Status::failed;
  if (work.is_estimated() && !has_failed) {
    ui.paragraph(titled_panel(ui, area, "Output"),
                 fmt::format("About {}. Play the sample to see its own.", counted(lines, "line")),
                 Font::small, frame.theme.muted);
    return;
  }
  area = titled_panel(
      ui, area, "Output",
      fmt::format("{}{}", lines > std::ssize(outputs) ? "a sample of " : "", counted(lines, "line")));
  if (outputs.empty())
    ui.text(area.take_top(20), has_failed ? "The job failed." : "The output is empty.", Font::small,
            frame.theme.muted);
  const auto [first, end] = visible_rows(ui, area, count_of(outputs), row_height, 0, scroll);
  for (const auto& [id, task] : std::span(outputs).subspan(first, end - first)) {
    const Pair& pair = work.pairs[id];
    const Rect chip = area.take_top(row_height).inset(0, 1.5F);
    frame.draw_pair(chip, pair.key, pair.value,
                    {task >= work.maps ? std::optional(task - work.maps) : std::nullopt,
                     frame.session.path() != nullptr && frame.session.path()->has_pair(id)});
    if (frame.follow_on_click(chip, "output", pair.key).is_hovered)
      ui.explain(chip, part_file_name(frame.replay(), task), "Click to follow this key.");
  }
}

}  // namespace

void draw_edit_view(Frame& frame, Rect area, EditState& state) {
  const Scenario* draft = frame.session.draft();
  draw_output(frame, area.take_right(std::max(150.0F, area.w * 0.19F), gap), state.output_scroll);
  if (draft == nullptr) {
    frame.ui.paragraph(
        titled_panel(frame.ui, area, "Input"),
        "This recording came without its input or its code, so it can be played but not changed.", Font::body,
        frame.theme.muted);
    return;
  }
  if (state.draft_revision != frame.session.draft_revision()) {
    state = {};
    state.draft_revision = frame.session.draft_revision();
  }
  const Rect settings = area.take_right(290, gap);
  draw_input(frame, area, *draft, state);
  draw_settings(frame, settings, *draft, state);
}

}  // namespace mrlab::viz
