// The row above the timeline: stepping, speed, the clock and the legend.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <tuple>

#include "viz/model/glossary.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

std::optional<int> small_menu(Frame& frame, const std::string& id, Rect& area, const std::string& label,
                              const std::vector<MenuItem>& items) {
  return menu(frame.ui, id, area.take_left(frame.ui.width_of(label, Font::small) + 28, 2), label,
              [&] { return items; });
}

void draw_menus(Frame& frame, Rect& area) {
  const Player::Manner manner = frame.session.manner;
  std::vector<MenuItem> grains = {{"record", "every call and pair"},
                                  {"event", "tasks, spills, fetches"},
                                  {"phase", "the job’s main stages"}};
  grains[static_cast<int>(manner.grain)].is_chosen = true;
  if (const auto picked =
          small_menu(frame, "grain", area, fmt::format("Step by {}", name_of(manner.grain)), grains)) {
    frame.ask([picked](Session& session) { session.manner.grain = static_cast<Grain>(*picked); });
  }

  std::vector<MenuItem> paces = {{"Step by step", "skips idle time", false, !manner.follows_clock},
                                 {"By the clock", "1× is real time", false, manner.follows_clock}};
  for (const double speed : speeds)
    paces.push_back({fmt::format("{:g}×", speed), "", false, speed == manner.speed});
  if (const auto picked = small_menu(
          frame, "speed", area,
          fmt::format("{} {:g}×", manner.follows_clock ? "Clock" : "Speed", manner.speed), paces)) {
    frame.ask([index = *picked](Session& session) {
      if (index < 2) session.manner.follows_clock = index == 1;
      if (index >= 2) session.manner.speed = speeds[index - 2];
    });
  }

  if (const auto picked = small_menu(frame, "jump", area, "Jump",
                                     {{"Next spill", "s"},
                                      {"Next merge", "m"},
                                      {"Next fetch", "f"},
                                      {"Next fault or failure", "x"},
                                      {"Along the followed key", "n"}})) {
    frame.ask(std::array{Command::next_spill, Command::next_merge, Command::next_fetch, Command::next_failure,
                         Command::next_on_path}[*picked]);
  }
}

void draw_legend(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const std::array phases = {Phase::commit, Phase::reduce, Phase::merge, Phase::shuffle,
                             Phase::spill,  Phase::map,    Phase::start};
  float names_width = 0;
  for (const Phase phase : phases) names_width += ui.width_of(name_of(phase), Font::small_bold) + 15;
  if (area.w < times(count_of(phases), 27)) return;
  const bool has_room = names_width <= area.w;
  for (const Phase phase : phases) {
    const std::string_view label = has_room ? name_of(phase) : glossary::letters_of(phase);
    const Rect swatch = area.take_right(ui.width_of(label, Font::small_bold) + 12, 3).inset(0, 4);
    ui.fill(swatch, frame.theme.of(phase), 4);
    ui.text(swatch, label, Font::small_bold, frame.theme.of(phase).ink(), Align::center);
    ui.explain(swatch, name_of(phase), glossary::of(phase));
  }
}

}  // namespace

void draw_step_buttons(Frame& frame, Rect& area, bool is_playing) {
  const std::array<std::tuple<const char*, Icon, Command>, 5> buttons = {
      {{"first", Icon::first, Command::first},
       {"previous", Icon::previous, Command::previous},
       {"play", is_playing ? Icon::pause : Icon::play, Command::play},
       {"next", Icon::next, Command::next},
       {"last", Icon::last, Command::last}}};
  for (const auto& [id, icon, command] : buttons) {
    if (icon_button(frame.ui, id, area.take_left(34, 4), icon,
                    command == Command::play ? Emphasis::strong : Emphasis::plain))
      frame.ask(command);
  }
  area.take_left(6);
}

void draw_transport(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  draw_step_buttons(frame, area, frame.session.player().is_playing());
  draw_menus(frame, area);
  const SimTime time = frame.session.playhead().time;
  const Progress progress = frame.replay().progress(time);
  area.take_left(8);
  ui.text(area.take_left(74),
          fmt::format("{}{:.{}f} s", frame.about(), to_seconds(time),
                      to_seconds(time) < 1000 && !frame.replay().work().is_estimated() ? 2 : 1),
          Font::small_bold, frame.theme.ink);
  const Rect reported = area.take_left(160, 8);
  ui.text(reported,
          fmt::format("map {:.0f}%  reduce {:.0f}%", std::floor(progress.map * 100),
                      std::floor(progress.reduce * 100)),
          Font::small, frame.theme.muted);
  ui.explain(
      reported, "Progress",
      frame.replay().run().info.is_real() && frame.replay().run().info.origin != Origin::console_log
          ? "The share of the tasks that have finished."
          : "As Hadoop’s client would show it. Tasks report only every few seconds, and when they end.");
  draw_legend(frame, area);
}

}  // namespace mrlab::viz
