#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/monitor.h"
#include "recording/recording.h"
#include "scenario/scenario.h"

namespace mrlab::calibration {

struct FittedCluster {
  ClusterSpec spec;
  Configuration settings;
};

// The cluster on which the jobs' work would take the times that it took. Values that the jobs say little
// about stay near those of `base`. Without `cores`, that number is fitted too.
FittedCluster calibrate(std::span<const Recording> jobs, const Scenario& base, std::optional<int> cores,
                        Monitor& monitor);

// How long the real job's work takes on the cluster: the mean over several seeds.
double predicted_seconds(const Recording& job, const FittedCluster& cluster);

// For --cluster. `comment` is one line.
std::string cluster_file_text(const FittedCluster& cluster, std::string_view comment);

}  // namespace mrlab::calibration
