#pragma once

#include "viz/views/views.h"

// What the window shows of a real job in place of the things that only a simulation knows.
namespace mrlab::viz {

// Its origin, its progress, and its counters with their meanings.
void draw_real_overview(Frame& frame, Rect area, int& scroll);
// Over the window's stretch of time.
void draw_progress_plot(Frame& frame, Rect area, const TimeWindow& window);
// The attempt's phases so far, and what each takes in.
void draw_real_phases(Frame& frame, Rect area, AttemptId id);

}  // namespace mrlab::viz
