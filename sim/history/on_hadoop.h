#pragma once

#include "history/cluster_visit.h"
#include "simulation/record_run.h"

namespace mrlab::history {

// Runs a Java or Streaming scenario on the cluster that HADOOP_CONF_DIR names, and records its jobs'
// histories with its input and output, as record_run() would. `log` gets what Hadoop's client prints, as it
// does.
SavedRun run_on_hadoop(const Scenario& scenario, const Workspace& workspace, const RecordOptions& options,
                       const LogSink& log, Monitor& monitor);

}  // namespace mrlab::history
