#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/monitor.h"
#include "mapreduce/execute.h"
#include "runtime/driver.h"
#include "scenario/scenario.h"

namespace mrlab {

// Gives the job that comes after those finished, if there is one.
using Program = std::function<std::optional<Job>(const ProgramState&)>;

// The scenario's built-in job, Streaming job or C++ source, compiled if need be. `monitor` must outlive it.
Program program_of(const Scenario& scenario, const std::map<std::string, ContentPtr>& side_files,
                   const Host& host, Monitor& monitor);

// The members of `struct name` or `class name` in C++ or Java source, without their common indent. All of it
// if there is none.
std::string members_of(std::string_view source, std::string_view name);

}  // namespace mrlab
