#pragma once

#include <array>
#include <string_view>

#include "base/limits.h"
#include "cluster/fault.h"
#include "cluster/spec.h"

// The numbers in a scenario's [cluster] table.
namespace mrlab {

template <class T>
struct ClusterField {
  std::string_view key;
  T ClusterSpec::* member;
  T lowest;
  T highest;
};

inline constexpr auto cluster_counts = std::to_array<ClusterField<int>>({
    {"nodes", &ClusterSpec::nodes, 1, limits::nodes},
    {"racks", &ClusterSpec::racks, 1, limits::nodes},
    {"cores", &ClusterSpec::cores, 1, 1024},
});

inline constexpr auto cluster_measures = std::to_array<ClusterField<double>>({
    {"disk_mb_per_second", &ClusterSpec::disk_mb_per_second, 0.0001, 1e6},
    {"link_mbit_per_second", &ClusterSpec::link_mbit_per_second, 0.0001, 1e7},
    {"uplink_mbit_per_second", &ClusterSpec::uplink_mbit_per_second, 0.0001, 1e7},
    {"straggler_share", &ClusterSpec::straggler_share, 0, 1},
    {"straggler_slowdown", &ClusterSpec::straggler_slowdown, 1, largest_slowdown},
    {"heartbeat_seconds", &ClusterSpec::heartbeat_seconds, 0.01, 600},
    {"request_delay_seconds", &ClusterSpec::request_delay_seconds, 0, 600},
    {"submit_seconds", &ClusterSpec::submit_seconds, 0, 3600},
    {"progress_report_seconds", &ClusterSpec::progress_report_seconds, 0.1, 600},
    {"shuffle_poll_seconds", &ClusterSpec::shuffle_poll_seconds, 0.01, 600},
    {"fetch_latency_seconds", &ClusterSpec::fetch_latency_seconds, 0, 600},
    {"commit_seconds", &ClusterSpec::commit_seconds, 0, 600},
    {"job_commit_seconds", &ClusterSpec::job_commit_seconds, 0, 3600},
    {"master_start_seconds", &ClusterSpec::master_start_seconds, 0, 3600},
    {"task_start_seconds", &ClusterSpec::task_start_seconds, 0, 3600},
    {"phase_warm_up_seconds", &ClusterSpec::phase_warm_up_seconds, 0, 600},
    {"start_cores", &ClusterSpec::start_cores, 1, 2},
    {"operation_seconds", &ClusterSpec::operation_seconds, 0.0001, 600},
    {"byte_ns", &ClusterSpec::byte_ns, 0, 1e9},
    {"output_byte_ns", &ClusterSpec::output_byte_ns, 0, 1e9},
    {"record_ns", &ClusterSpec::record_ns, 0, 1e9},
    {"comparison_ns", &ClusterSpec::comparison_ns, 0, 1e9},
});

}  // namespace mrlab
