#pragma once

#include <optional>
#include <vector>

#include "base/monitor.h"
#include "examples/catalog.h"
#include "mapreduce/execute.h"
#include "recording/recording.h"
#include "scenario/scenario.h"

namespace mrlab {

// A run, with the bytes of its files.
struct FinishedRun {
  Recording recording;
  std::vector<ContentPtr> contents;  // by FileId
};

// One scenario on its way to a recording.
class Simulation {
 public:
  // Reads no input yet, and quickly refuses what can be refused beforehand. `job` stands in for the built-in
  // job that the scenario names.
  explicit Simulation(Scenario scenario, std::optional<BuiltInJob> job = {});

  // By FileId.
  std::vector<ContentPtr> input_contents() const;
  FinishedRun run(const Host& host, Monitor& monitor) const;

 private:
  RunInfo describe(const Recording& recording) const;

  Scenario scenario_;
  BuiltInJob job_;
  JobSettings settings_;
  Hdfs hdfs_;
  std::vector<Split> splits_;
};

// The scenario that would make the run again. `contents` has at least its inputs, by FileId.
Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents);

}  // namespace mrlab
