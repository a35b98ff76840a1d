#pragma once

#include <string>

#include "simulation/record_run.h"

// The commands that have to do with real Hadoop.
namespace mrlab::cli {

// Passes on what Hadoop's client prints, and then prints the findings.
SavedRun run_on_hadoop_and_log(const Scenario& scenario, const RecordOptions& options);

// A job's history, a Rumen trace or a console log.
void import_real(const std::string& file);

}  // namespace mrlab::cli
