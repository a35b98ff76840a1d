#pragma once

#include <fmt/core.h>

#include <functional>
#include <vector>

#include "viz/model/commands.h"
#include "viz/model/session.h"
#include "viz/ui/widgets.h"

namespace mrlab::viz {

// What a view draws with. Whatever changes the session waits until the frame is drawn, so that every view
// shows the same moment.
struct Frame {
  Ui& ui;
  const Theme& theme;
  Session& session;
  std::vector<Command> commands;
  std::vector<std::function<void(Session&)>> changes;
  std::optional<NodeId> what_if_node = {};
  std::optional<Point> what_if_place = {};  // none for the pointer's

  const Replay& replay() const { return session.replay(); }
  bool has_happened(StepId step) const { return step <= session.playhead().step; }

  // Goes before a figure.
  const char* about() const { return replay().work().is_estimated() ? "≈" : ""; }

  // A click on `rect` with the right button asks what if something happened to the node.
  void offer_what_if(Rect rect, std::string_view place, NodeId node) {
    if (ui.is_right_clicked(rect, [&] { return fmt::format("{}:{}", place, node_name(node)); }))
      what_if_node = node;
  }

  void ask(Command command) { commands.push_back(command); }
  void ask(std::function<void(Session&)> change) { changes.push_back(std::move(change)); }

  void draw_pair(Rect rect, std::string_view key, std::string_view value, PairLook look) {
    look.is_numbered = replay().work().reduces > 1;
    pair_chip(ui, rect, key, value, look);
  }

  // A click on `rect` follows the key, or lets go of it.
  Ui::Hit follow_on_click(Rect rect, std::string_view place, std::string_view key) {
    const Ui::Hit hit = ui.clickable(rect, [&] { return fmt::format("{}:{}", place, key); });
    if (hit.is_clicked) {
      const bool is_followed = session.path() != nullptr && session.path()->key() == key;
      ask([next = is_followed ? std::nullopt : std::optional<std::string>(key)](Session& changed) {
        changed.follow(next);
      });
    }
    return hit;
  }

  // A click on `rect` selects the attempt, or lets go of it.
  Ui::Hit select_on_click(Rect rect, std::string_view place, AttemptId attempt) {
    const Ui::Hit hit = ui.clickable(rect, [&] {
      return fmt::format("{}:{}", place, attempt_name(replay().run(), replay().timeline().attempts[attempt]));
    });
    if (hit.is_clicked) {
      ask([attempt](Session& changed) {
        changed.select(changed.selection() == attempt ? std::nullopt : std::optional(attempt));
      });
    }
    return hit;
  }
};

}  // namespace mrlab::viz
