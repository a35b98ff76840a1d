#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "mapreduce/job_settings.h"
#include "process/side_files.h"
#include "runtime/driver.h"

namespace mrlab {

// A Hadoop Streaming job, as its options give it.
struct StreamingSpec {
  std::string mapper;
  std::string combiner;                  // empty for none
  std::string reducer;                   // empty passes pairs on; also "NONE" and "aggregate"
  std::string partitioner;               // empty, or KeyFieldBasedPartitioner's class name
  std::vector<std::string> environment;  // NAME=value
  bool operator==(const StreamingSpec&) const = default;

  // Fails on what mrlab cannot run.
  void check() const;
};

Job streaming_job(const StreamingSpec& spec, const Configuration& configuration,
                  std::shared_ptr<const SideFiles> files);

// Cuts at spaces and at quotes, as Hadoop does. No shell is involved.
std::vector<std::string> split_command(std::string_view command);

// Hadoop's `aggregate` reducer and its combiner, over Text keys such as "LongValueSum:word".
Job aggregate_job();

}  // namespace mrlab
