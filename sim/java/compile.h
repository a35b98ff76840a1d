#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/content.h"
#include "base/monitor.h"
#include "java/installation.h"

namespace mrlab::java {

// Many clusters still run Java 8, so a program for one gets classes of that version unless its source needs
// more.
enum class Target : std::uint8_t { this_jdk, oldest_possible };

// Those of the files that are the sources of the program of this name. None for a jar.
std::map<std::string, ContentPtr> sources_of(const std::string& program,
                                             const std::map<std::string, ContentPtr>& files);

// Compiles sources, given by their relative paths, unless that has been done, and returns the jar. Fails with
// the compiler's errors.
Path compile(const Installation& java, const std::map<std::string, ContentPtr>& sources,
             const std::vector<std::string>& libraries, const Path& cache_folder, const Monitor& monitor,
             Target target = Target::this_jdk);

}  // namespace mrlab::java
