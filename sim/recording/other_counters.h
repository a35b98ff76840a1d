#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// Hadoop's counters that only a real job has. A recording keeps them beside the job's own, under these names.
namespace mrlab {

struct OtherCounter {
  std::string_view name;
  std::string_view label;
  std::string_view meaning;
};

inline constexpr auto other_counters = [] {
  constexpr std::string_view local_calls =
      "Calls to the nodes' own file systems. Hadoop leaves this at zero.";
  constexpr std::string_view fallow = "Time for which slots were kept empty for a task that needs several.";
  constexpr std::string_view uber = "Tasks that ran inside the application master, since the job was small.";
  return std::to_array<OtherCounter>({
      {"FILE_READ_OPS", "FILE: Number of read operations", local_calls},
      {"FILE_LARGE_READ_OPS", "FILE: Number of large read operations", local_calls},
      {"FILE_WRITE_OPS", "FILE: Number of write operations", local_calls},
      {"HDFS_READ_OPS", "HDFS: Number of read operations",
       "Questions to the NameNode, such as opening a file or asking whether it exists."},
      {"HDFS_LARGE_READ_OPS", "HDFS: Number of large read operations",
       "Listings of folders too large for one answer."},
      {"HDFS_WRITE_OPS", "HDFS: Number of write operations",
       "Changes to HDFS's names, such as creating, renaming or deleting a file."},
      {"HDFS_BYTES_READ_EC", "HDFS: Number of bytes read erasure-coded",
       "Input that is kept with parity blocks in place of replicas."},
      {"FALLOW_SLOTS_MILLIS_MAPS", "Total time spent by all maps waiting after reserving slots (ms)", fallow},
      {"FALLOW_SLOTS_MILLIS_REDUCES", "Total time spent by all reduces waiting after reserving slots (ms)",
       fallow},
      {"TOTAL_LAUNCHED_UBERTASKS", "TOTAL_LAUNCHED_UBERTASKS", uber},
      {"NUM_UBER_SUBMAPS", "NUM_UBER_SUBMAPS", uber},
      {"NUM_UBER_SUBREDUCES", "NUM_UBER_SUBREDUCES", uber},
      {"NUM_FAILED_UBERTASKS", "NUM_FAILED_UBERTASKS", "Tasks that failed inside the application master."},
      {"GC_TIME_MILLIS", "GC time elapsed (ms)",
       "Time that the tasks' JVMs spent collecting garbage. Much of it means too small a heap."},
      {"PHYSICAL_MEMORY_BYTES", "Physical memory (bytes) snapshot",
       "The memory that each task held when it ended, added up."},
      {"VIRTUAL_MEMORY_BYTES", "Virtual memory (bytes) snapshot",
       "The address space of each task when it ended, added up. Most of it is never used."},
      {"COMMITTED_HEAP_BYTES", "Total committed heap usage (bytes)",
       "The size of each task's Java heap when it ended, added up."},
      {"MAP_PHYSICAL_MEMORY_BYTES_MAX", "Peak Map Physical memory (bytes)",
       "The most memory that any one map held. Its container must be larger."},
      {"MAP_VIRTUAL_MEMORY_BYTES_MAX", "Peak Map Virtual memory (bytes)",
       "The largest address space of any one map."},
      {"REDUCE_PHYSICAL_MEMORY_BYTES_MAX", "Peak Reduce Physical memory (bytes)",
       "The most memory that any one reducer held. Its container must be larger."},
      {"REDUCE_VIRTUAL_MEMORY_BYTES_MAX", "Peak Reduce Virtual memory (bytes)",
       "The largest address space of any one reducer."},
  });
}();

// Null if there is none.
inline const OtherCounter* other_counter(std::string_view name) {
  const auto* const found = std::ranges::find(other_counters, name, &OtherCounter::name);
  return found == other_counters.end() ? nullptr : found;
}

}  // namespace mrlab
