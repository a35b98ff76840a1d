#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "recording/replay.h"
#include "recording/workspace.h"
#include "study/run_view.h"

namespace mrlab::viz {

// A run that the window has in memory. A copy is cheap, and may go to another thread.
struct HeldRun {
  static HeldRun read(const Workspace& workspace, const std::string& reference);
  static HeldRun of(FinishedRun run, bool has_foreign_code);

  const RunInfo& info() const { return jobs.front()->run().info; }
  // "run 3: wordcount"
  std::string label() const;
  // With the contents that the workspace has.
  HeldRun with_contents(const Workspace& workspace) const;
  RunView view() const;
  FinishedRun copy() const;
  // Adds it to the workspace, unless it is there, and returns its reference.
  std::string record(const Workspace& workspace, Monitor& monitor) const;

  std::vector<std::shared_ptr<const Replay>> jobs;
  std::vector<ContentPtr> contents = {};  // at first empty for a recorded run
  std::optional<std::string> recorded_as = {};
  bool has_foreign_code = false;
};

// Runs a scenario that was made from a run. Java's main() and code from elsewhere go into the sandbox.
FinishedRun repeat(const Scenario& scenario, bool has_foreign_code, const Workspace& workspace, int threads,
                   Monitor& monitor);

}  // namespace mrlab::viz
