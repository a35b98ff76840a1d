#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "viz/views/lesson_views.h"
#include "viz/views/study_views.h"

struct ImGuiContext;

namespace mrlab::viz {

// The window's contents: everything but GLFW and OpenGL. It owns the ImGui context.
class App {
 public:
  App(Workspace workspace, const std::function<void()>& wake);

  Session& session() { return session_; }
  Ui& ui() { return ui_; }
  Fonts& fonts() { return fonts_; }

  // Pixels to a point, for a window of this size in pixels on a screen of this density.
  float scale_for(float width, float height, float density) const;
  // The fonts must be prepared for `scale`, and ImGui told the display's size.
  void build_frame(float scale);

  // What the frame asked for, which the caller passes to perform() or carries out itself.
  std::vector<Command> take_commands() { return std::exchange(commands_, {}); }
  void perform(Command command);

  // The session's state, what can be clicked and the text drawn, as JSON.
  std::string describe() const;

 private:
  void forget_stale_state();
  void draw(Frame& frame);
  void draw_view(Frame& frame, Rect area);
  void draw_run(Frame& frame, Rect area);

  std::shared_ptr<ImGuiContext> context_;
  Fonts fonts_;
  Ui ui_;
  Session session_;
  std::vector<Command> commands_;

  int revision_ = -1;
  const Replay* replay_ = nullptr;
  StartState start_;
  FlowState flow_;
  TaskState task_;
  EditState edit_;
  FilesState files_;
  float findings_scroll_ = 0;
  CompareState compare_;
  SweepState sweep_;
  LessonState lesson_;
  SideState side_;
  TimelineState timeline_;
  WhatIfState what_if_;
  bool asks_what_if_ = false;
};

}  // namespace mrlab::viz
