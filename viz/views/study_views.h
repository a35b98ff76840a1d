#pragma once

#include <array>
#include <string>

#include "viz/views/views.h"

// The views that are about a run as a whole.
namespace mrlab::viz {

// The buttons that lead from each of these views to the others.
void draw_study_tabs(Frame& frame, Rect& area);

void draw_check_view(Frame& frame, Rect area, float& scroll);

struct CompareState {
  float differences_scroll = 0;
  int counter_scroll = 0;
};
void draw_compare_view(Frame& frame, Rect area, CompareState& state);
void draw_compared_timelines(Frame& frame, Rect area, const ComparedRuns& runs);

struct SweepState {
  // Of the first setting and of the second, which may be none.
  std::array<int, 2> choices = {1, 5};
  std::array<std::string, 2> values = {"1, 2, 4, 8", "on, off"};
  int measure = 0;
  int scroll = 0;
};
void draw_sweep_view(Frame& frame, Rect area, SweepState& state);

}  // namespace mrlab::viz
