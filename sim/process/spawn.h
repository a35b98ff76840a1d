#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "base/file.h"

namespace mrlab {

// Starts a program with `streams` as its descriptors from 0 up, and `variables` on top of mrlab's
// environment. It gets a process group of its own, unless it shares mrlab's standard input and so perhaps its
// terminal. `lifeline` is the reading end of a pipe: the group is killed when the other end closes, and so
// however the caller dies. Returns its id, or minus the errno if it cannot be run.
pid_t spawn(std::vector<std::string> command, std::map<std::string, std::string> variables,
            const Path& folder, const std::vector<int>& streams, int lifeline);

// Writes without the SIGPIPE that a closed pipe would raise.
ssize_t write_quietly(int descriptor, std::string_view bytes);

}  // namespace mrlab
