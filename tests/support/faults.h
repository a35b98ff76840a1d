#pragma once

#include "support/runs.h"

namespace mrlab::test {

// Adds faults of every kind at times within the calm run, and perhaps shortens Hadoop's timeouts.
void add_random_faults(Scenario& scenario, const Recording& calm, Random& random);
// A small job on a random cluster, with such faults.
Scenario random_faulty_scenario(Random& random);

Scenario without_backups(Scenario scenario);
// The scenario with these [[fault]] tables too.
Scenario with_faults(Scenario scenario, const std::string& toml);

}  // namespace mrlab::test
