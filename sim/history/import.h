#pragma once

#include <vector>

#include "history/real_job.h"
#include "recording/workspace.h"

namespace mrlab::history {

// Whether it is an SQLite file, and so not for these functions.
bool is_recording_file(const Path& file);

// The jobs in a .jhist file (with its _conf.xml, if that lies beside it), a Rumen trace or a console log.
// Only a binary history needs Java.
std::vector<RealJob> read_real_jobs(const Path& file, const Monitor& monitor);

struct ImportedRun {
  RunId id;
  RunSummary summary;
};
// Makes a run of each job. If one cannot be read, none is added.
std::vector<ImportedRun> import_real_jobs(const Workspace& workspace, const Path& file, Monitor& monitor);

}  // namespace mrlab::history
