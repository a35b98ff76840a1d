#pragma once

#include <span>
#include <vector>

#include "base/finding.h"
#include "recording/recording.h"
#include "scenario/scenario.h"

namespace mrlab {

// Gives each job the findings that its run shows. Returns those about a program that ran no job.
// `contents` is by FileId.
std::vector<Finding> diagnose(const Scenario& scenario, std::span<Recording> jobs,
                              std::span<const ContentPtr> contents, std::span<const Remark> remarks);

// For a job that could not be launched. Both take an absolute path in HDFS.
Finding output_exists(const std::string& path);
Finding input_missing(const std::string& path);

}  // namespace mrlab
