#pragma once

#include <map>
#include <string>

#include "kernel/random.h"
#include "simulation/simulation.h"

namespace mrlab::test {

// The bundled `wordcount` with these files and settings.
Scenario scenario_with(const std::map<std::string, std::string>& files,
                       const std::vector<std::string>& definitions = {});
// A small job on a random cluster, often with tiny blocks and buffers.
Scenario random_scenario(Random& random);

FinishedRun simulate(const Scenario& scenario, int threads = 1, std::optional<Job> job = {});
// By name.
std::map<std::string, std::string> output_files(const FinishedRun& run);
// Zero for one that is not printed.
std::int64_t counter(const RunSummary& run, Counter which);

// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace mrlab::test
