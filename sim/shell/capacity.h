#pragma once

#include <cstdint>
#include <filesystem>

#include "base/file.h"

namespace mrlab::shell {

// Disk sizes are not modelled: each node reports the disk that holds the workspace, as DataNodes that share
// one machine do.
struct Capacity {
  std::int64_t total;
  std::int64_t remaining;

  static Capacity of(int nodes, const Path& home) {
    const std::filesystem::space_info disk = std::filesystem::space(home);
    return {nodes * static_cast<std::int64_t>(disk.capacity),
            nodes * static_cast<std::int64_t>(disk.available)};
  }
};

}  // namespace mrlab::shell
