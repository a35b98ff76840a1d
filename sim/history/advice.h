#pragma once

#include <vector>

#include "recording/recording.h"

namespace mrlab::history {

// The advice that a simulated run gets, as far as a real job's counters show the same things.
std::vector<Finding> advice_for(const Recording& job);

// What Hadoop said of a job that failed.
Finding finding_on_failure(const Recording& job);

}  // namespace mrlab::history
