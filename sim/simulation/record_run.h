#pragma once

#include <functional>
#include <optional>

#include "recording/workspace.h"
#include "simulation/simulation.h"

namespace mrlab {

struct SavedRun : FinishedRun {
  RunId id = 0;
};

struct RecordOptions {
  int threads = 1;
  std::optional<Path> output_folder;  // a new local folder for the job's output
};

// Runs the simulation and adds it to the workspace, with its input and output. A job that fails is recorded,
// without an output folder; a run without jobs is not. After an Error neither the
// run nor the output folder exists.
SavedRun record_run(const Simulation& simulation, const Workspace& workspace, const RecordOptions& options,
                    Monitor& monitor);

// The same for a run that is made in another way. Its contents must begin with the given ones.
SavedRun record_run(const std::vector<ContentPtr>& given_contents,
                    const std::function<FinishedRun(const Host&)>& make_run, const Workspace& workspace,
                    const RecordOptions& options, Monitor& monitor);

// The contents of a recorded run's files, by FileId.
std::vector<ContentPtr> stored_contents(const Recording& recording, const Workspace& workspace);

}  // namespace mrlab
