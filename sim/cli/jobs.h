#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.h"

// Jobs on the lasting HDFS. `site` gives the cluster and its settings. Each returns Hadoop's exit status.
namespace mrlab::cli {

// The arguments after `hadoop jar` or `yarn jar`.
int run_jar(const Scenario& site, std::vector<std::string> arguments);
// The arguments after `mapred streaming`.
int run_streaming(const Scenario& site, std::vector<std::string> arguments);

}  // namespace mrlab::cli
