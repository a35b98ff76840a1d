#pragma once

#include <span>
#include <string>
#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/job_settings.h"
#include "scenario/scenario.h"

namespace mrlab {

inline constexpr std::string_view hdfs_home = "/user/student";

// Puts the inputs into HDFS, from a client outside the cluster, and returns the job's input folders: `input`,
// and `input-2` and so on for files whose name is taken. A folder stands for what it holds. Local files that
// Hadoop would pass over are not read.
std::vector<std::string> upload_inputs(std::span<const Input> inputs, const JobSettings& settings,
                                       Hdfs& hdfs);

}  // namespace mrlab
