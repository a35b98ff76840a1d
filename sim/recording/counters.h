#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/enum_names.h"

namespace mrlab {

enum class CounterGroup : std::uint8_t {
  file_system,
  job,
  framework,
  shuffle_errors,
  input_format,
  output_format
};

// In the order that Hadoop 3 prints them.
enum class Counter : std::uint8_t {
  file_bytes_read,
  file_bytes_written,
  hdfs_bytes_read,
  hdfs_bytes_written,
  failed_maps,
  failed_reduces,
  killed_maps,
  killed_reduces,
  launched_maps,
  launched_reduces,
  other_local_maps,
  data_local_maps,
  rack_local_maps,
  slots_millis_maps,
  slots_millis_reduces,
  millis_maps,
  millis_reduces,
  vcores_millis_maps,
  vcores_millis_reduces,
  mb_millis_maps,
  mb_millis_reduces,
  map_input_records,
  map_input_bytes,
  map_output_records,
  map_output_bytes,
  materialized_bytes,
  split_raw_bytes,
  combine_input_records,
  combine_output_records,
  reduce_input_groups,
  reduce_shuffle_bytes,
  reduce_input_records,
  reduce_output_records,
  spilled_records,
  shuffled_maps,
  failed_shuffles,
  merged_map_outputs,
  cpu_milliseconds,
  bad_id,
  connection,
  io_error,
  wrong_length,
  wrong_map,
  wrong_reduce,
  bytes_read,
  bytes_written,
};

struct CounterInfo {
  std::string_view name;  // Hadoop's enum name
  CounterGroup group;
  std::string_view label;  // as Hadoop 3 prints it
  std::string_view meaning;
};

inline constexpr auto counter_table = [] {
  using enum CounterGroup;
  constexpr std::string_view shuffle_error = "Fetches that failed in this way.";
  return std::to_array<CounterInfo>({
      {"FILE_BYTES_READ", file_system, "FILE: Number of bytes read",
       "Bytes that merges read from the nodes' own disks."},
      {"FILE_BYTES_WRITTEN", file_system, "FILE: Number of bytes written",
       "Bytes that spills, merges and fetches wrote to the nodes' own disks."},
      {"HDFS_BYTES_READ", file_system, "HDFS: Number of bytes read",
       "The input that maps read, and the description of each split."},
      {"HDFS_BYTES_WRITTEN", file_system, "HDFS: Number of bytes written",
       "The job's output, counted once however many replicas it has."},
      {"NUM_FAILED_MAPS", job, "Failed map tasks",
       "Map attempts that failed. A task is tried up to four times."},
      {"NUM_FAILED_REDUCES", job, "Failed reduce tasks",
       "Reduce attempts that failed. A task is tried up to four times."},
      {"NUM_KILLED_MAPS", job, "Killed map tasks",
       "Map attempts that were lost with their node, or lost a race. These are not failures."},
      {"NUM_KILLED_REDUCES", job, "Killed reduce tasks",
       "Reduce attempts that were lost with their node, or lost a race. These are not failures."},
      {"TOTAL_LAUNCHED_MAPS", job, "Launched map tasks",
       "Map attempts started. There is one map for each input split."},
      {"TOTAL_LAUNCHED_REDUCES", job, "Launched reduce tasks",
       "Reduce attempts started. The job chooses how many reducers it has."},
      {"OTHER_LOCAL_MAPS", job, "Other local map tasks",
       "Maps that ran in a rack with no replica of their input."},
      {"DATA_LOCAL_MAPS", job, "Data-local map tasks",
       "Maps that ran on a node that holds a replica of their input."},
      {"RACK_LOCAL_MAPS", job, "Rack-local map tasks",
       "Maps that read their input from another node of their rack."},
      {"SLOTS_MILLIS_MAPS", job, "Total time spent by all maps in occupied slots (ms)",
       "The time of all maps, weighted by the slots that each took."},
      {"SLOTS_MILLIS_REDUCES", job, "Total time spent by all reduces in occupied slots (ms)",
       "The time of all reducers, weighted by the slots that each took."},
      {"MILLIS_MAPS", job, "Total time spent by all map tasks (ms)", "The time of all maps, added up."},
      {"MILLIS_REDUCES", job, "Total time spent by all reduce tasks (ms)",
       "The time of all reducers, added up."},
      {"VCORES_MILLIS_MAPS", job, "Total vcore-milliseconds taken by all map tasks",
       "The time of all maps, times the cores that each asked for."},
      {"VCORES_MILLIS_REDUCES", job, "Total vcore-milliseconds taken by all reduce tasks",
       "The time of all reducers, times the cores that each asked for."},
      {"MB_MILLIS_MAPS", job, "Total megabyte-milliseconds taken by all map tasks",
       "The time of all maps, times the memory of each container."},
      {"MB_MILLIS_REDUCES", job, "Total megabyte-milliseconds taken by all reduce tasks",
       "The time of all reducers, times the memory of each container."},
      {"MAP_INPUT_RECORDS", framework, "Map input records", "Lines read. map() is called once for each."},
      {"MAP_INPUT_BYTES", framework, "Map input bytes",
       "The bytes of the lines that were mapped. Only Hadoop 1 counts this."},
      {"MAP_OUTPUT_RECORDS", framework, "Map output records",
       "Pairs that map() emitted, before any combiner."},
      {"MAP_OUTPUT_BYTES", framework, "Map output bytes",
       "The serialized size of the pairs that map() emitted."},
      {"MAP_OUTPUT_MATERIALIZED_BYTES", framework, "Map output materialized bytes",
       "The size of the maps' output files: after combining, with length fields and checksums."},
      {"SPLIT_RAW_BYTES", framework, "Input split bytes",
       "The size of the notes that tell each map which bytes to read."},
      {"COMBINE_INPUT_RECORDS", framework, "Combine input records",
       "Pairs given to the combiner. A pair counts again each time it is combined."},
      {"COMBINE_OUTPUT_RECORDS", framework, "Combine output records",
       "Pairs that the combiner emitted. The fewer, the less there is to shuffle."},
      {"REDUCE_INPUT_GROUPS", framework, "Reduce input groups",
       "Distinct keys. reduce() is called once for each."},
      {"REDUCE_SHUFFLE_BYTES", framework, "Reduce shuffle bytes",
       "Map output that reducers fetched, mostly over the network."},
      {"REDUCE_INPUT_RECORDS", framework, "Reduce input records", "Values given to reduce(), over all keys."},
      {"REDUCE_OUTPUT_RECORDS", framework, "Reduce output records",
       "Pairs that reduce() emitted: the lines of the output."},
      {"SPILLED_RECORDS", framework, "Spilled Records",
       "Pairs that maps wrote to their disks, plus pairs that reducers read from theirs. Each merge pass "
       "adds more."},
      {"SHUFFLED_MAPS", framework, "Shuffled Maps ",
       "Map outputs fetched: every reducer fetches from every map."},
      {"FAILED_SHUFFLE", framework, "Failed Shuffles", "Fetches that failed."},
      {"MERGED_MAP_OUTPUTS", framework, "Merged Map outputs",
       "Fetched map outputs that reducers have merged."},
      {"CPU_MILLISECONDS", framework, "CPU time spent (ms)",
       "Simulated processor time of all maps and reducers."},
      {"BAD_ID", shuffle_errors, "BAD_ID", shuffle_error},
      {"CONNECTION", shuffle_errors, "CONNECTION", shuffle_error},
      {"IO_ERROR", shuffle_errors, "IO_ERROR", shuffle_error},
      {"WRONG_LENGTH", shuffle_errors, "WRONG_LENGTH", shuffle_error},
      {"WRONG_MAP", shuffle_errors, "WRONG_MAP", shuffle_error},
      {"WRONG_REDUCE", shuffle_errors, "WRONG_REDUCE", shuffle_error},
      {"BYTES_READ", input_format, "Bytes Read",
       "Input read from HDFS. It can exceed the input, since a map reads past its split to finish a line."},
      {"BYTES_WRITTEN", output_format, "Bytes Written", "The size of the part files."},
  });
}();
static_assert(counter_table.size() == static_cast<std::size_t>(Counter::bytes_written) + 1);

constexpr const CounterInfo& info_of(Counter counter) {
  return counter_table[static_cast<std::size_t>(counter)];
}

constexpr auto enum_names(Counter /*tag*/) {
  std::array<std::string_view, counter_table.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = counter_table[i].name;
  return names;
}

// A value for every counter.
struct Counts {
  std::array<std::int64_t, counter_table.size()> values{};

  std::int64_t& operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }
  std::int64_t operator[](Counter counter) const { return values[static_cast<std::size_t>(counter)]; }
  void add(const Counts& other, int factor) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += other.values[i] * factor;
  }
  bool operator==(const Counts&) const = default;
};

}  // namespace mrlab
