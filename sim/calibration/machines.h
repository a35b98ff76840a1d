#pragma once

#include <span>

#include "mapreduce/job_code.h"
#include "recording/recording.h"

namespace mrlab::calibration {

// What real jobs show of their cluster without any fitting.
struct Machines {
  int nodes;
  int racks;
  int most_tasks_on_node;  // at once
  Settings settings;       // a node's memory, and the cluster's settings on which all the jobs agree
};

Machines machines_of(std::span<const Recording> jobs);

}  // namespace mrlab::calibration
