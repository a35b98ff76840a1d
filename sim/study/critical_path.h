#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/run_view.h"

namespace mrlab {

// A stretch of the run during which it waited for this, and for nothing later.
struct PathStep {
  int job;
  std::optional<AttemptId> attempt;  // none while the job waits for its scheduler
  Phase phase;
  SimTime start;  // from the start of the run
  SimTime end;
};

// The steps follow each other without a gap, from the run's start to its end: through the map that finished
// last, and then the reducer that did.
std::vector<PathStep> critical_path(const RunView& run);

// "waiting", or the phase.
std::string_view activity_of(const PathStep& step);
// "map 3: spill"
std::string name_of(const RunView& run, const PathStep& step);

}  // namespace mrlab
