#pragma once

#include <string>

#include "viz/views/views.h"

namespace mrlab::viz {

struct LessonState {
  std::pair<std::string, int> page;  // the lesson and the step that the next two belong to
  float text_scroll = 0;
  std::string answer;
  std::string file;
  float marks_scroll = 0;
  int list_scroll = 0;
};

inline constexpr float lesson_panel_width = 350;
// The open lesson's text, beside whichever view is shown.
void draw_lesson_panel(Frame& frame, Rect area, LessonState& state);
// In place of a run that would give the answer away.
void draw_cover(Frame& frame, Rect area);
void draw_lesson_list(Frame& frame, Rect area, LessonState& state);
void draw_workbench(Frame& frame, Rect area, LessonState& state);

}  // namespace mrlab::viz
