#pragma once

#include <memory>

#include "base/monitor.h"
#include "mapreduce/job_settings.h"
#include "process/side_files.h"
#include "runtime/driver.h"

namespace mrlab::worker {

// The next job of a compiled program. None of its code runs in this process, now or in its tasks.
std::optional<Job> next_remote_job(const Path& library, const ProgramState& state,
                                   const JobSettings& settings, const std::shared_ptr<const SideFiles>& files,
                                   const Monitor& monitor);

}  // namespace mrlab::worker
