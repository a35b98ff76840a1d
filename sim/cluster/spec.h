#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.h"
#include "cluster/topology.h"

namespace mrlab {

// YARN containers under an application master (Hadoop 2 and 3), or a JobTracker's slots (Hadoop 1).
enum class Scheduler : std::uint8_t { yarn, slots };
constexpr auto enum_names(Scheduler /*tag*/) { return name_list("yarn", "slots"); }

// The machines, and what Hadoop's work costs on them. docs/scenarios.md explains each field.
struct ClusterSpec {
  std::string name;
  Scheduler scheduler = Scheduler::yarn;
  int nodes = 1;
  int racks = 1;
  int cores = 1;
  double disk_mb_per_second = 0;
  double link_mbit_per_second = 0;
  double uplink_mbit_per_second = 0;
  double straggler_share = 0;
  double straggler_slowdown = 1;

  // Waits, which use no resource.
  double heartbeat_seconds = 0;
  double request_delay_seconds = 0;
  double submit_seconds = 0;
  double progress_report_seconds = 0;
  double shuffle_poll_seconds = 0;
  double fetch_latency_seconds = 0;
  double commit_seconds = 0;
  double job_commit_seconds = 0;

  // Processor time.
  double master_start_seconds = 0;
  double task_start_seconds = 0;
  double phase_warm_up_seconds = 0;
  double start_cores = 1;
  double operation_seconds = 0;
  double byte_ns = 0;
  double output_byte_ns = 0;
  double record_ns = 0;
  double comparison_ns = 0;

  Topology topology() const { return {nodes, racks}; }
  bool operator==(const ClusterSpec&) const = default;
};

}  // namespace mrlab
