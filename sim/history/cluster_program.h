#pragma once

#include <map>
#include <string>
#include <vector>

#include "history/cluster_visit.h"
#include "scenario/scenario.h"

// A scenario in the terms of a real cluster.
namespace mrlab::history {

// Fails for what only a simulation can do.
void check_runs_on_cluster(const Scenario& scenario);

// `inputs` are within the home folder, and `working_folder` has the side files. Compiles sources.
ClusterVisit::Program program_for_cluster(const Scenario& scenario, const std::vector<std::string>& inputs,
                                          const std::map<std::string, ContentPtr>& side_files,
                                          const Path& working_folder, const Path& cache_folder,
                                          Monitor& monitor);

}  // namespace mrlab::history
