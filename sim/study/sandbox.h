#pragma once

#include "recording/workspace.h"
#include "simulation/job_chain.h"

namespace mrlab {

// Runs the scenario in another mrlab under bubblewrap: this machine read-only, no network, an environment of
// only PATH, JAVA_HOME and CXX, and a scratch HDFS. Fails, saying what to install, where that cannot be had.
FinishedRun run_in_sandbox(Scenario scenario, const Workspace& workspace, int threads, Monitor& monitor);

// Gives content to each input and side file that names a local path.
void take_in_local_files(Scenario& scenario);

// In this process, without recording it.
FinishedRun run_here(const Scenario& scenario, const Workspace& workspace, int threads, Monitor& monitor);

}  // namespace mrlab
