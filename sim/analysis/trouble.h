#pragma once

#include <string>

#include "recording/recording.h"

// Words for faults, and for what came of them.
namespace mrlab {

std::string narrate_incident(const Recording& run, const Incident& incident);

// Completes "it fails, because" or "it is killed, because", for an attempt that did not succeed.
std::string explain_setback(const Recording& run, const Attempt& attempt);
// What Hadoop would report of that attempt.
std::string diagnostics_of(const Recording& run, const Attempt& attempt);
// Completes "the job failed", for one that did.
std::string explain_job_failure(const Recording& run);

// For a run that was scaled up from a sample: one sentence that says so.
std::string estimate_note(const RunInfo& info);

}  // namespace mrlab
