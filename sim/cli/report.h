#pragma once

#include "simulation/record_run.h"

namespace mrlab::cli {

// Runs and records, showing progress, and then prints the job log to standard error.
SavedRun run_and_log(const Simulation& simulation, const Workspace& workspace, const RecordOptions& options);
// Says how to play the run back.
void print_farewell(const SavedRun& run);

}  // namespace mrlab::cli
