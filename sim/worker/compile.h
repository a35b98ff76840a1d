#pragma once

#include <string>

#include "base/file.h"
#include "base/monitor.h"

namespace mrlab::worker {

Path worker_executable();

// Compiles a learner's source against the job API, unless that has been done, and returns the shared library.
// Fails with the compiler's first error.
Path compile(const std::string& file_name, const std::string& source, const Path& cache_folder,
             const Monitor& monitor);

}  // namespace mrlab::worker
