#pragma once

#include <string_view>
#include <vector>

#include "runtime/driver.h"

namespace mrlab {

struct BuiltIn {
  std::string_view name;
  void (*drive)(Driver&);
  std::string source;
  std::vector<std::string_view> own_keys;
};

// Fails on an unknown name, giving the nearest.
const BuiltIn& built_in(std::string_view name);

}  // namespace mrlab
