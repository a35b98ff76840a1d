#include "analysis/narration.h"

#include <fmt/core.h>

#include "base/text.h"
#include "viz/views/views.h"

namespace mrlab::viz {

void draw_narration(Frame& frame, Rect area) {
  Ui& ui = frame.ui;
  const StepId step = frame.session.player().told_step();
  ui.fill(area, frame.theme.banner, 8);
  area = area.inset(18, 2);
  const std::string count =
      fmt::format("step {} of {}", with_commas(step + 1), with_commas(frame.replay().last_step() + 1));
  ui.text(area, count, Font::small, frame.theme.banner_ink.faded(0.7F), Align::right);
  // Room for the longest count, so that the sentence does not rewrap as it grows.
  area.take_right(ui.width_of("step  of ", Font::small) +
                      2 * ui.width_of(with_commas(frame.replay().last_step() + 1), Font::small),
                  20);

  const std::string sentence = narrate(frame.replay(), step);
  const Font font =
      ui.paragraph_height(sentence, Font::large, area.w) <= area.h + 2 ? Font::large : Font::body;
  ui.paragraph(area.centered(area.w, std::min(area.h, ui.paragraph_height(sentence, font, area.w))), sentence,
               font, frame.theme.banner_ink);
}

}  // namespace mrlab::viz
