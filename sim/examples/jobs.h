#pragma once

#include "runtime/job.h"

namespace mrlab {

Job wordcount_job();

}  // namespace mrlab
