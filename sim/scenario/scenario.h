#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/content.h"
#include "cluster/fault.h"
#include "cluster/spec.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/work.h"
#include "streaming/streaming.h"

namespace mrlab {

// Either a file or folder on this machine, or bytes.
struct Input {
  std::string name;  // within the job's input folder; for a local path, empty keeps its own name
  ContentPtr content;
  Path local_path = {};
  std::string origin = {};  // "file:line: " when a scenario file gave it

  // For a file or folder of the lasting HDFS. `name` is then its path, and a folder has no content.
  struct Placed {
    std::int64_t block_size;
    std::vector<std::vector<NodeId>> replicas;
    bool is_named;  // by the user, and not just found in a folder
  };
  std::optional<Placed> placed = {};

  static Input local(Path path) { return {{}, nullptr, std::move(path), {}}; }
  static Input text(std::string name, std::string bytes) {
    return {std::move(name), content_of_bytes(std::move(bytes)), {}, {}};
  }
};

// A Java program. It is among the side files.
struct JavaSpec {
  std::string file;             // the name of a jar, of a .java file, or of a folder of those
  std::string main_class = {};  // empty for the manifest's or the only one
  std::vector<std::string> arguments = {"input", "output"};
  std::string user = "student";
};

// Everything that decides a run.
struct Scenario {
  std::string name;
  std::string title;
  std::string description;
  std::int64_t seed = 1;
  ClusterSpec cluster;
  Configuration configuration;    // the cluster's own settings, then the scenario's
  std::string job = "wordcount";  // a built-in job, "streaming", or the name of the source file
  std::optional<std::string> source;
  std::optional<StreamingSpec> streaming;
  std::optional<JavaSpec> java;
  Api api = Api::mapreduce;
  bool use_combiner = true;
  std::vector<std::string> followed_keys;
  std::vector<Input> inputs;
  std::vector<Input> side_files;
  std::string output_path = "/user/student/output";
  std::vector<Fault> faults;
  std::int64_t stands_for = 0;  // the bytes that the input is a sample of; zero if it is the whole
  // For a what-if: the run that it branches from, and when. Neither is part of the recipe.
  std::string parent;
  SimTime branched{};

  // Each also lets the configuration take that job's own keys.
  void use_built_in(const std::string& job_name);
  void use_streaming(StreamingSpec spec);
  void use_source(std::string file_name, std::string text);
  void use_java(JavaSpec spec);
  // Adds a local jar, .java file or folder of sources to the side files, and returns its name there.
  std::string add_java_program(const Path& path);
  bool runs_own_code() const { return source || streaming || java; }

  // Reads these files or folders, besides its own input or instead of it.
  void use_local_inputs(const std::vector<Path>& paths, bool keep_own = false);
};

// Takes a bundled name or a path. `base_cluster` replaces the cluster that the scenario builds on.
// A mistake in a file is reported with its line.
Scenario load_scenario(std::string_view name_or_path, std::optional<std::string> base_cluster = {});
// `file` is for messages and relative paths.
Scenario parse_scenario(std::string_view toml, const Path& file,
                        std::optional<std::string> base_cluster = {});

// Reads no file that the recipe names, since it may come from elsewhere.
Scenario parse_recipe(std::string_view toml);

// Reads a size such as "1 TB". "none" is zero.
std::int64_t parse_full_size(std::string_view text);
// Read NODE@SECONDS, and NODE=FACTOR with or without @SECONDS.
Fault parse_kill(std::string_view text);
Fault parse_slow(std::string_view text);

// Whose lasting HDFS is in use: MRLAB_CLUSTER, or else hadoop3.
std::string current_cluster();

// In the order to show them.
std::vector<std::string> bundled_scenarios();

// The scenario without its inputs, with the whole cluster spelt out.
std::string recipe_of(const Scenario& scenario);
// The table [settings].
std::string settings_as_toml(const Configuration& configuration);
// Writes a file that load_scenario() reads back. Input that is not short text goes into a folder beside it.
// Every input must have content.
void save_scenario(const Scenario& scenario, const Path& file);

}  // namespace mrlab
