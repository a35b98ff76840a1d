#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/content.h"
#include "base/monitor.h"
#include "java/installation.h"

namespace mrlab::java {

// Compiles sources, given by their relative paths, unless that has been done, and returns the jar. Fails with
// the compiler's errors.
Path compile(const Installation& java, const std::map<std::string, ContentPtr>& sources,
             const std::vector<std::string>& libraries, const Path& cache_folder, const Monitor& monitor);

}  // namespace mrlab::java
