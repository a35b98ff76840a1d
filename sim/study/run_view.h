#pragma once

#include <span>
#include <vector>

#include "simulation/job_chain.h"

namespace mrlab {

// A run that lies elsewhere. Contents are by FileId; any may be null, and all may be missing.
struct RunView {
  RunView(std::vector<const Recording*> all_jobs, std::span<const ContentPtr> all_contents)
      : jobs(std::move(all_jobs)), contents(all_contents) {}
  explicit RunView(const FinishedRun& run) : contents(run.contents) {
    for (const Recording& job : run.jobs) jobs.push_back(&job);
  }

  const Recording& last() const { return *jobs.back(); }
  const Content* content(FileId file) const {
    return file < std::ssize(contents) ? contents[file].get() : nullptr;
  }
  RunSummary summary() const {
    RunSummary whole = static_cast<const RunSummary&>(*jobs.front());
    for (const Recording* job : std::span(jobs).subspan(1)) whole.add(*job);
    return whole;
  }

  std::vector<const Recording*> jobs;
  std::span<const ContentPtr> contents;
};

}  // namespace mrlab
