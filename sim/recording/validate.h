#pragma once

#include "recording/recording.h"

namespace mrlab {

// Fails unless the recording's parts fit together, so that its readers can follow any id without checking.
void validate(const Recording& run);

}  // namespace mrlab
