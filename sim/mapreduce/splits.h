#pragma once

#include <span>
#include <string>
#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/work.h"

namespace mrlab {

// Whether FileInputFormat passes over a file or folder of this name.
bool is_hidden_name(std::string_view name);

// The files that a job reads, given the paths of files and folders.
std::vector<FileId> list_input(const Hdfs& hdfs, std::span<const std::string> paths,
                               const JobSettings& settings);

// One split for each map, in task order: largest first.
std::vector<Split> compute_splits(const Layout& layout, std::span<const FileId> files,
                                  const JobSettings& settings, Api api);

}  // namespace mrlab
