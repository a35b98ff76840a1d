#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/job_settings.h"
#include "recording/recording.h"
#include "scenario/scenario.h"

namespace mrlab {

inline constexpr std::string_view hdfs_home = "/user/student";

inline constexpr std::string_view side_file_folder = "/tmp/staging/files/";

// Puts the inputs into HDFS, from a client outside the cluster, and returns the job's input folders: `input`,
// and `input-2` and so on for files whose name is taken. A folder stands for what it holds. Local files that
// Hadoop would pass over are not read. A file whose name is an absolute path goes there.
std::vector<std::string> upload_inputs(std::span<const Input> inputs, const JobSettings& settings,
                                       Hdfs& hdfs);

// For a file that one of these two has put there.
FileUse use_of_given(const std::string& path);

// Puts side files, and all that a folder of them holds, into `side_file_folder`. Returns them by name.
std::map<std::string, ContentPtr> upload_side_files(std::span<const Input> files, const JobSettings& settings,
                                                    Hdfs& hdfs);

}  // namespace mrlab
