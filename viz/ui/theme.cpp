#include "viz/ui/theme.h"

#include <cmath>

namespace mrlab::viz {
namespace {

float channel(Color color, int shift) { return static_cast<float>(color.rgb >> shift & 0xFF); }

constexpr Theme light = {
    .page = {0xF3F5F8},
    .panel = {0xFFFFFF},
    .inset = {0xF1F3F7},
    .border = {0xDDE2EA},
    .ink = {0x1B2230},
    .muted = {0x5A6578},
    .faint = {0xA9B2C1},
    .accent = {0x008A65},
    .highlight = {0xFDF0B8},
    .playhead = {0xD92D20},
    .banner = {0x1B2230},
    .banner_ink = {0xFFFFFF},
    .danger = {0xB42318},
    .phases =
        {{{0xB9C1CD}, {0x009E73}, {0xE6B800}, {0x7B61C9}, {0xCC79A7}, {0x3D5A80}, {0x56B4E9}, {0xD8DDE5}}},
    .reducers = {
        {{0x0072B2}, {0xC85200}, {0x00845F}, {0xAE4F88}, {0x9A6B00}, {0x6A52B8}, {0x1F8BBF}, {0x4D5666}}}};

constexpr Theme dark = {
    .page = {0x10141C},
    .panel = {0x1A202B},
    .inset = {0x252D3B},
    .border = {0x323C4D},
    .ink = {0xEDF1F7},
    .muted = {0xA3AEC0},
    .faint = {0x5C687C},
    .accent = {0x2FC79B},
    .highlight = {0x4D431A},
    .playhead = {0xFF6B5E},
    .banner = {0x2C3749},
    .banner_ink = {0xFFFFFF},
    .danger = {0xC93A2E},
    .phases =
        {{{0x5C687C}, {0x1DB88C}, {0xE6B800}, {0x9680E0}, {0xD98BB6}, {0x6F97CC}, {0x8FD3F7}, {0x394456}}},
    .reducers = {
        {{0x56B4E9}, {0xFF9552}, {0x35CFA3}, {0xE39AC4}, {0xE9C233}, {0xAD9AF0}, {0xA8E0F5}, {0xB9C1CD}}}};

}  // namespace

Color Color::mixed(Color other, float fraction) const {
  Color result{0, std::lerp(alpha, other.alpha, fraction)};
  for (const int shift : {0, 8, 16}) {
    result.rgb |= static_cast<std::uint32_t>(
                      std::lround(std::lerp(channel(*this, shift), channel(other, shift), fraction)))
                  << shift;
  }
  return result;
}

Color Color::ink() const {
  const float brightness = 0.3F * channel(*this, 16) + 0.59F * channel(*this, 8) + 0.11F * channel(*this, 0);
  return {brightness > 135 ? 0x141A25U : 0xFFFFFFU};
}

const Theme& Theme::get(bool is_dark) { return is_dark ? dark : light; }

}  // namespace mrlab::viz
