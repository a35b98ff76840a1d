#pragma once

#include <chrono>

namespace mrlab {

// Simulated time since the job was submitted, or a length of it.
using SimTime = std::chrono::nanoseconds;

constexpr SimTime from_seconds(double seconds) {
  return std::chrono::round<SimTime>(std::chrono::duration<double>(seconds));
}

constexpr double to_seconds(SimTime time) { return std::chrono::duration<double>(time).count(); }

// The first of phase, phase + period, ... that is after `time`.
constexpr SimTime next_tick(SimTime time, SimTime period, SimTime phase = {}) {
  return time < phase ? phase : phase + ((time - phase) / period + 1) * period;
}

}  // namespace mrlab
