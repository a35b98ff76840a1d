#pragma once

#include <span>

#include "viz/model/markdown.h"
#include "viz/ui/canvas.h"

namespace mrlab::viz {

float rich_text_height(Canvas& canvas, std::span<const TextBlock> blocks, float width);
// From the top of `box`. Returns its height.
float draw_rich_text(Canvas& canvas, std::span<const TextBlock> blocks, Rect box);

}  // namespace mrlab::viz
