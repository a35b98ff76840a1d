#pragma once

#include <functional>
#include <map>
#include <span>

#include "simulation/job_chain.h"

namespace mrlab {

class FileSystem;

// What `hadoop jar` gives a program, besides its terminal and its working folder.
struct JavaShell {
  FileSystem& files;
  std::function<void(std::span<const Recording> jobs_so_far)> job_ended;
};

// The JVMs of a program, kept so that its next run need not start any. Those runs must have the same program,
// side files, cluster, host and monitor.
struct JavaProcesses;
using KeptJvms = std::shared_ptr<JavaProcesses>;

// Runs the main() of the chain's scenario, and each job that it submits. Without `shell` it has a scratch
// HDFS with the chain's files, and a folder with the side files.
FinishedRun run_java_program(JobChain& chain, const std::map<std::string, ContentPtr>& side_files,
                             const JavaShell* shell, KeptJvms* kept);

}  // namespace mrlab
