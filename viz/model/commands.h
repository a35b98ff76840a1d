#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "viz/model/session.h"

namespace mrlab::viz {

// What a key or a button can ask for.
enum class Command : std::uint8_t {
  next,
  previous,
  play,
  first,
  last,
  change_grain,
  faster,
  slower,
  change_pacing,
  next_spill,
  previous_spill,
  next_merge,
  previous_merge,
  next_fetch,
  previous_fetch,
  next_failure,
  previous_failure,
  next_job,
  previous_job,
  next_on_path,
  previous_on_path,
  show_start,
  show_flow,
  show_cluster,
  show_task,
  show_edit,
  show_files,
  show_lessons,
  show_check,
  show_compare,
  show_sweep,
  next_task,
  previous_task,
  search,
  toggle_combiner,
  more_reducers,
  fewer_reducers,
  what_if,
  timeline_in,
  timeline_out,
  timeline_whole,
  present,
  add_bookmark,
  next_bookmark,
  previous_bookmark,
  toggle_theme,
  zoom_in,
  zoom_out,
  zoom_reset,
  save_picture,
  help,
  focus_next,
  focus_previous,
  activate,
  escape,
  quit,
};

// One row of the help: keys that belong together. A key is a typed character, or a name such as "Ctrl+S".
struct Shortcut {
  std::string_view section;
  std::string_view meaning;
  std::vector<std::pair<std::string_view, Command>> keys;
};

std::span<const Shortcut> shortcuts();
std::optional<Command> command_for(std::string_view key);

inline constexpr std::array speeds = {0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0, 256.0};

// Carries out the commands that concern the session. The others are the window's, and do nothing here.
void perform(Command command, Session& session);

}  // namespace mrlab::viz
