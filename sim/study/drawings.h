#pragma once

#include <span>
#include <string>

#include "recording/recording.h"

// A run's timeline for other programs. The jobs of a chain follow each other.
namespace mrlab {

// Chrome's trace events: a process for each node, and a thread for each of its lanes.
std::string chrome_trace(std::span<const Recording> jobs);
std::string timeline_svg(std::span<const Recording> jobs);

}  // namespace mrlab
