#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "base/file.h"

namespace mrlab {

// Starts a program in a process group of its own, with these as its standard streams. `lifeline` is the
// reading end of a pipe: the group is killed when the other end closes, and so however the caller dies.
// Returns its id, or minus the errno if it cannot be run. This is the one Linux-only call here.
pid_t spawn(std::vector<std::string> command, std::vector<std::string> environment, const Path& folder,
            std::array<int, 3> streams, int lifeline);

}  // namespace mrlab
