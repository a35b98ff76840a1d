#pragma once

#include <string>
#include <vector>

#include "recording/workspace.h"
#include "scenario/scenario.h"

namespace mrlab::viz {

// The scenarios that there are to open.
struct Library {
  struct Entry {
    std::string reference;  // as `mrlab run` would take it
    std::string title;
    std::string description;
    std::vector<std::string> first_lines = {};  // of a scenario's input
  };

  std::vector<Entry> scenarios;  // the bundled ones, then the user's

  // One that cannot be read is listed with the cause.
  static Library of(const Workspace& workspace);
};

// Saves among the user's scenarios, under a file name made from the title that no other has. Returns the
// file.
Path save_user_scenario(const Scenario& scenario, const Workspace& workspace);

}  // namespace mrlab::viz
