#pragma once

#include <memory>
#include <string_view>

#include "runtime/driver.h"

namespace mrlab {

struct BuiltInJob {
  Job job;
  std::string_view source;
};

// Fails on an unknown name, giving the nearest.
BuiltInJob built_in_job(std::string_view name);

}  // namespace mrlab
