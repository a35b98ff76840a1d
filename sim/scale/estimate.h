#pragma once

#include <vector>

#include "mapreduce/execute.h"
#include "scale/key_growth.h"

namespace mrlab {

// Has a size, and cannot be read.
ContentPtr hollow_content(std::int64_t size);

// The work that the job would do on `splits`, given what it did on its sample. The result's files are hollow.
// It has no calls or pairs, and the job's own counters as the sample left them.
JobResult estimate_job(const JobResult& sample, KeyGrowth growth, std::vector<Split> splits,
                       const JobSettings& settings, Api api);

}  // namespace mrlab
