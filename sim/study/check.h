#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "recording/workspace.h"
#include "study/answers.h"

namespace mrlab {

struct CheckReport {
  struct Repeat {
    std::string name;  // "with other splits"
    Agreement agreement;
  };

  std::vector<Repeat> repeats;
  // The run's own, and then those that the repeats showed.
  std::vector<Finding> findings;
  // For each finding, the two recorded runs that show it, if there are such.
  std::vector<std::optional<std::array<RunId, 2>>> runs_to_compare;
};

// Repeats a job in ways that Hadoop is free to run it, and names the cause where its answer changes. A job's
// own code runs in the sandbox. Only the repeats that show something are recorded. A failed job is not
// repeated.
CheckReport check_run(const FinishedRun& run, const Workspace& workspace, bool is_foreign, Monitor& monitor);

}  // namespace mrlab
