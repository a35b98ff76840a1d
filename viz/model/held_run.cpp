#include "viz/model/held_run.h"

#include <fmt/core.h>

#include "recording/recording_file.h"
#include "study/documents.h"
#include "study/sandbox.h"

namespace mrlab::viz {

HeldRun HeldRun::read(const Workspace& workspace, const std::string& reference) {
  const Path file = workspace.find(reference);
  const std::optional<RunId> id = workspace.id_of(file);
  HeldRun run = of({read_recording(file), {}}, false);
  run.recorded_as = id ? std::to_string(*id) : std::filesystem::absolute(file).string();
  run.has_foreign_code = mrlab::has_foreign_code(workspace, file, run.info());
  return run;
}

HeldRun HeldRun::of(FinishedRun run, bool has_foreign_code) {
  HeldRun held{{}, std::move(run.contents), {}, has_foreign_code};
  for (Recording& job : run.jobs) held.jobs.push_back(std::make_shared<Replay>(std::move(job)));
  return held;
}

std::string HeldRun::label() const {
  return recorded_as && !Path(*recorded_as).is_absolute()
             ? fmt::format("run {}: {}", *recorded_as, info().name)
             : info().name;
}

HeldRun HeldRun::with_contents(const Workspace& workspace) const {
  HeldRun run = *this;
  if (contents.empty()) run.contents = contents_at_hand(workspace, jobs.back()->run());
  return run;
}

RunView HeldRun::view() const {
  RunView run({}, contents);
  for (const auto& job : jobs) run.jobs.push_back(&job->run());
  return run;
}

FinishedRun HeldRun::copy() const {
  FinishedRun run{{}, contents};
  for (const auto& job : jobs) run.jobs.push_back(job->run());
  return run;
}

std::string HeldRun::record(const Workspace& workspace, Monitor& monitor) const {
  if (recorded_as) return *recorded_as;
  if (has_foreign_code) mark_as_foreign(workspace, info());
  return std::to_string(save_run(workspace, copy(), monitor));
}

FinishedRun repeat(const Scenario& scenario, bool has_foreign_code, const Workspace& workspace, int threads,
                   Monitor& monitor) {
  if (!has_foreign_code && !scenario.java) return run_here(scenario, workspace, threads, monitor);
  return run_in_sandbox(scenario, workspace, threads, monitor);
}

}  // namespace mrlab::viz
