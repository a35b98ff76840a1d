#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "recording/health.h"

namespace mrlab::viz {

struct Color {
  std::uint32_t rgb = 0;
  float alpha = 1;

  Color faded(float factor) const { return {rgb, alpha * factor}; }
  // `fraction` of the way to `other`.
  Color mixed(Color other, float fraction) const;
  // Black or white, whichever reads better on this.
  Color ink() const;
};

// The hues are Okabe and Ito's, which stay apart in the common kinds of colour blindness. Whatever has one of
// them also has a number or a name.
struct Theme {
  Color page, panel, inset, border, ink, muted, faint, accent, highlight, playhead, banner, banner_ink,
      danger;
  std::array<Color, names_of<Phase>.size()> phases;
  std::array<Color, 8> reducers;

  static const Theme& get(bool is_dark);

  Color of(Phase phase) const { return phases[static_cast<std::size_t>(phase)]; }
  Color of(TransferKind kind) const {
    return of(std::array{Phase::map, Phase::shuffle, Phase::commit}[static_cast<int>(kind)]);
  }
  // Of a node that is not well.
  Color of(const NodeHealth& health) const { return health.is_silent() ? danger : reducers[1]; }
  Color of_reducer(std::optional<int> partition) const {
    return partition ? reducers[*partition % reducers.size()] : muted;
  }
  Color tint(Color color) const { return panel.mixed(color, 0.16F); }
};

}  // namespace mrlab::viz
