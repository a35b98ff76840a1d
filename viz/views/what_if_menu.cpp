#include <fmt/core.h>

#include "viz/model/what_if.h"
#include "viz/views/views.h"

namespace mrlab::viz {

void draw_what_if_menu(Frame& frame, WhatIfState& state) {
  const std::string id = "what if";
  if (frame.what_if_node) {
    state = {*frame.what_if_node, frame.what_if_place.value_or(frame.ui.pointer())};
    frame.ui.menu_scroll = 0;
    frame.ui.set_open_menu(id);
    frame.ask([](Session& session) { session.player().seek(session.playhead()); });
    return;
  }
  if (frame.ui.open_menu() != id || state.node >= frame.replay().run().info.nodes) return;
  const SimTime time = frame.session.playhead().time;
  const std::vector<WhatIf> choices = what_ifs(frame.replay(), state.node, time);
  std::vector<MenuItem> items = {{fmt::format("What if, at {:.1f} s…", to_seconds(time)), "", true}};
  for (const WhatIf& choice : choices) items.push_back({choice.label});
  if (const std::optional<int> picked = open_list(frame.ui, id, {state.place.x, state.place.y, 0, 0}, items))
    frame.ask([fault = choices[*picked - 1].fault](Session& session) { session.what_if(fault); });
}

}  // namespace mrlab::viz
