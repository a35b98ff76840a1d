#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "process/message.h"
#include "study/variations.h"

// What goes into a box, and what comes out.
namespace mrlab {

// Bytes, by relative path.
using Files = std::map<std::string, std::string>;

enum class Measure : std::uint8_t { seconds, shuffle_bytes, skew, jobs, maps, spills, remote_maps };
constexpr auto enum_names(Measure /*tag*/) {
  return name_list("seconds", "shuffle-bytes", "skew", "jobs", "maps", "spills", "remote-maps");
}

// What became of one run. Its figures come from the engine's own work, and not from counters, to which a job
// can add.
struct Trial {
  static Trial of(const FinishedRun& run);
  // With the run as the bytes of a recording.
  static Trial recorded(const FinishedRun& run, const Path& scratch_folder);
  static Trial read(Reader& message);
  void write(Writer& message) const;

  double measure(Measure which) const { return measures[static_cast<std::size_t>(which)]; }

  std::string failure;       // empty if it succeeded
  bool is_hopeless = false;  // no other input would do better: it does not compile, or has passed a limit
  std::string printed = {};
  std::string output = {};
  std::int64_t input_bytes = 0;      // in the splits of all its jobs,
  std::int64_t records_written = 0;  // and by their tasks
  std::array<double, names_of<Measure>.size()> measures = {};
  JobShape shape = {};
  std::vector<Finding> errors = {};
  std::string recording = {};
};

// A file or folder that commands have left in HDFS.
struct HdfsEntry {
  bool is_folder = false;
  std::int64_t replication = 0;
  std::int64_t blocks = 0;
  std::int64_t permissions = 0;
  std::string start = {};  // up to 64 KB
};

struct Aftermath {
  std::string failure;
  std::string printed = {};
  std::map<std::string, HdfsEntry> entries = {};  // by the path as it was asked for
};

// Each is answered with a message of its own kind.
enum class BoxRequest : std::uint8_t {
  start,     // its confinement, and the paths that it must not be able to read, and to write; back: a refusal
  probe,     // a command that must exist, or "java"; back: what is wrong
  run,       // a recipe, its inputs and side files, and whether to record; back: a Trial
  commands,  // files, among them setup.sh and commands.sh, and HDFS paths; back: an Aftermath
};

}  // namespace mrlab
