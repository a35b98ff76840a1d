#pragma once

#include <array>
#include <string_view>

#include "scheduler/timeline.h"

// Short explanations, shown when the pointer rests on a term.
namespace mrlab::viz::glossary {

inline constexpr std::string_view split =
    "The bytes that one map is given, usually one HDFS block. A line belongs to the split where it starts.";
inline constexpr std::string_view map =
    "The job’s map() is called once for each line, and emits any number of key-value pairs.";
inline constexpr std::string_view sort_buffer =
    "A map’s pairs wait here, in memory, with 16 bytes of bookkeeping each. Before a spill they are sorted "
    "by reducer, then by key.";
inline constexpr std::string_view spill =
    "The sorted buffer is written to the node’s own disk. On the way, a combiner may fold the pairs of each "
    "key into fewer.";
inline constexpr std::string_view merge =
    "Sorted files are read side by side and written as one. A pass reads only so many files, so there may be "
    "several passes.";
inline constexpr std::string_view shuffle =
    "Each reducer fetches its share of every map’s output. Merging these brings all the values of a key "
    "together.";
inline constexpr std::string_view reduce =
    "The job’s reduce() is called once for each key, with all its values. What it emits goes to a part file "
    "in HDFS.";
inline constexpr std::string_view combiner =
    "A reducer that runs on each map’s own output, to shrink it before the shuffle. It must not change the "
    "job’s result.";
inline constexpr std::string_view locality =
    "A data-local map reads its own node’s disk, a rack-local one another node of its rack, and an off-rack "
    "one crosses the uplink.";
inline constexpr std::string_view rack =
    "Nodes on one switch. Traffic to other racks shares its uplink, and HDFS spreads replicas over racks in "
    "case one fails.";
inline constexpr std::string_view load =
    "How much of it is in use. Work that wants more shares it fairly, and slows down.";

// For a bar too narrow for the phase's name.
constexpr std::string_view letters_of(Phase phase) {
  return name_list("st", "m", "sp", "mg", "sh", "r", "c", "am")[static_cast<std::size_t>(phase)];
}

constexpr std::string_view of(Phase phase) {
  constexpr std::array<std::string_view, names_of<Phase>.size()> meanings = {
      "The container starts a JVM and loads the job. On small input this takes longest of all.",
      map,
      spill,
      merge,
      shuffle,
      reduce,
      "The attempt reports its success, and its output becomes final.",
      "The application master asks for containers and watches the tasks."};
  return meanings[static_cast<std::size_t>(phase)];
}

}  // namespace mrlab::viz::glossary
