#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "scenario/scenario.h"

namespace mrlab::viz {

// A number in a scenario that the window can change.
struct Knob {
  std::string_view label;
  std::string_view meaning;
  bool is_size;  // in bytes; it doubles and halves, where the others count
  std::int64_t lowest;
  std::int64_t highest;
  std::function<std::int64_t(const Scenario&)> get;
  std::function<void(Scenario&, std::int64_t)> set;

  std::string text(const Scenario& scenario) const;
  // `direction` is 1 or -1.
  void turn(Scenario& scenario, int direction) const;
  // Fails on text that is not a value in range.
  void type(Scenario& scenario, std::string_view typed) const;
};

std::span<const Knob> knobs();
const Knob& reducers_knob();

}  // namespace mrlab::viz
