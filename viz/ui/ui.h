#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viz/model/stand_ins.h"
#include "viz/ui/canvas.h"

namespace mrlab::viz {

// A canvas that also takes the pointer and the keyboard's focus. Ids are plain strings, unique in a frame.
class Ui : public Canvas {
 public:
  struct Hit {
    bool is_hovered = false;
    bool is_clicked = false;  // or used from the keyboard
  };
  struct Target {
    std::string id;
    Rect rect;
    bool takes_focus;
  };
  struct FieldStyle {
    std::string_view hint = {};
    Font font = Font::body;
    bool is_multiline = false;
    bool selects_all = false;
  };
  struct FieldEvents {
    bool is_changed = false;
    bool is_submitted = false;  // with Enter
    bool is_left = false;       // in any way, after a change
    bool is_active = false;
  };

  using Canvas::Canvas;

  void begin_frame(const Theme& theme, float scale);
  void end_frame();

  // A control, which Tab reaches.
  Hit control(const std::string& id, Rect rect);
  // Something else that can be clicked. `id` is only called when targets are being noted.
  Hit clickable(Rect rect, const std::function<std::string()>& id);
  bool is_right_clicked(Rect rect, const std::function<std::string()>& id);
  bool hovers(Rect rect) const;
  // Only what lies in `area` responds to the pointer, until that is undone.
  void confine(std::optional<Rect> area) { confinement_ = area; }
  Point pointer() const;
  // Notches turned over `rect`; positive is away from the user.
  float wheel(Rect rect) const;
  // Whole rows to scroll down by, gathered from a wheel or a touchpad.
  int scrolled_rows(Rect rect);
  // Whether a press of this button (0 left, 1 right) began in `rect` and is still held, or ends just now.
  bool is_dragging(Rect rect, int button) const;
  // Whether the pointer has moved since the left button went down.
  bool was_dragged() const;
  Point pointer_motion() const;
  static bool is_shift_down();

  // Shown beside the pointer while it is over `rect`.
  void explain(Rect rect, std::string_view title, std::string_view body);
  FieldEvents field(const std::string& id, Rect rect, std::string& text, const FieldStyle& style);

  // A ring is drawn round the control, field or region that has this id.
  void point_at(std::string id) { pointed_id_ = std::move(id); }
  void region(std::string_view id, Rect rect) {
    if (id == pointed_id_) pointed_ = rect;
  }
  bool has_found_pointed() const { return pointed_.has_value(); }

  // While a menu or a sheet is open, only what is drawn in an Overlay responds.
  const std::string& open_menu() const { return open_menu_; }
  void set_open_menu(std::string id);
  void block_below() { blocks_next_ = true; }

  void move_focus(int direction);
  void focus_field(const std::string& id);
  void activate_focus() { is_activating_ = true; }
  // Closes the menu, leaves the field or drops the focus. False if there was none of these.
  bool release();
  bool is_typing() const { return !active_field_.empty(); }
  // Keys must wait while a field is on its way to taking them.
  bool is_focus_pending() const { return !wanted_field_.empty(); }

  // Of the open menu.
  int menu_scroll = 0;

  StandIns& stand_ins() { return stand_ins_; }
  void note_targets() { notes_targets_ = true; }
  const std::vector<Target>& targets() const { return targets_; }

 private:
  bool responds() const { return is_overlaying() || !is_blocked_; }
  void draw_explanation();

  std::vector<Target> targets_;
  bool notes_targets_ = false;
  std::string focus_;
  bool is_activating_ = false;
  std::string open_menu_;
  std::optional<Rect> confinement_;
  std::string pointed_id_;
  std::optional<Rect> pointed_;
  bool is_blocked_ = false;
  bool blocks_next_ = false;
  std::string active_field_;
  std::string edited_field_;
  std::string wanted_field_;
  bool saw_wanted_field_ = false;
  bool is_focus_fresh_ = false;
  std::optional<std::pair<std::string, std::string>> explanation_;
  float unscrolled_ = 0;
  StandIns stand_ins_;
};

}  // namespace mrlab::viz
