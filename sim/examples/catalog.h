#pragma once

#include <memory>
#include <string_view>

#include "mapreduce/job_code.h"

namespace mrlab {

struct BuiltInJob {
  std::shared_ptr<const JobCode> code;
  std::string_view source;
};

// Fails on an unknown name, giving the nearest.
BuiltInJob built_in_job(std::string_view name);

}  // namespace mrlab
