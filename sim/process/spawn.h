#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "base/file.h"

namespace mrlab {

// Starts a program in a process group of its own, with these as its standard streams. It is killed if the
// calling thread dies. Returns its id, or minus the errno if it cannot be run. This is the one Linux-only
// call here.
pid_t spawn(std::vector<std::string> command, std::vector<std::string> environment, const Path& folder,
            std::array<int, 3> streams);

}  // namespace mrlab
