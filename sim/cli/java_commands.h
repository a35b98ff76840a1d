#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.h"

namespace mrlab::cli {

// Runs a jar, a .java file or a folder of those on the lasting HDFS, and returns the status of its main().
// Without `program`, the first argument names a class on HADOOP_CLASSPATH.
int run_java(const Scenario& site, const std::optional<Path>& program, std::vector<std::string> arguments);

int print_class_path(const Scenario& site, std::vector<std::string> arguments);

}  // namespace mrlab::cli
