#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "simulation/job_chain.h"

namespace mrlab {

// A setting, and the values to try for it. The key is one of `short_keys` or of Hadoop's.
struct SweepAxis {
  static constexpr auto short_keys =
      name_list("reducers", "blocksize", "nodes", "buffer", "combiner", "seed");

  // Reads "key=a,b,c".
  static SweepAxis parse(std::string_view text);

  std::string key;
  std::vector<std::string> values;
};

// Takes an axis's key.
void apply_setting(const std::string& key, const std::string& value, Scenario& scenario);

struct SweepPoint {
  std::vector<std::string> values;  // one for each axis
  RunSummary run = {};
  std::string refusal = {};  // why it could not run

  std::string_view status() const { return refusal.empty() ? name_of(run.info.status) : "refused"; }
};

struct Sweep {
  // The columns after the axes' and the status.
  struct Measure {
    std::string_view name;
    double (*of)(const RunSummary&);
    std::string (*text)(double);
  };
  static std::span<const Measure> measures();

  Scenario base;
  std::vector<SweepAxis> axes;
  std::vector<SweepPoint> points;  // the last axis varies fastest

  Scenario scenario_of(const SweepPoint& point) const;
  std::string csv() const;
};

using RunScenario = std::function<FinishedRun(const Scenario&, Monitor&)>;

// Fails at once on a wrong key or value, and on too many points. `run` is called from several threads.
Sweep run_sweep(Scenario base, std::vector<SweepAxis> axes, const RunScenario& run, Monitor& monitor);

}  // namespace mrlab
