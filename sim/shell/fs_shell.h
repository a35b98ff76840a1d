#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "recording/workspace.h"
#include "scenario/scenario.h"

namespace mrlab {

// Hadoop's FsShell on the lasting HDFS of `site`. Takes the arguments after `hdfs dfs`, and returns the exit
// status: 0, 1 for a failure, or 255 for a wrong command line. `-tail -f` runs until `out` fails.
int run_fs_shell(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
                 std::istream& in, std::ostream& out, std::ostream& err);

}  // namespace mrlab
