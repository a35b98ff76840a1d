#include "history/cluster_program.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <set>

#include "base/text.h"
#include "java/compile.h"
#include "java/site_settings.h"

namespace mrlab::history {
namespace {

using SideFileMap = std::map<std::string, ContentPtr>;

constexpr std::int64_t megabyte = 1 << 20;
constexpr std::string_view old_library = "org.apache.hadoop.mapred.lib.";

// mrlab takes Hadoop's classes without their packages.
std::string qualified(const std::string& name, std::string_view package) {
  return name.find('.') == std::string::npos ? std::string(package) + name : name;
}

Settings settings_for_cluster(const Configuration& configuration) {
  Settings settings = java::values_for_hadoop(configuration);
  // Which cluster it is, only HADOOP_CONF_DIR says.
  std::erase_if(settings, [](const auto& entry) {
    const std::string& key = entry.first;
    return key.starts_with("mrlab.") || key.starts_with("yarn.resourcemanager.") || key == "fs.defaultFS" ||
           key == "mapreduce.framework.name";
  });
  for (auto& [key, value] : settings) {
    if (key.ends_with("compress.codec")) value = qualified(value, "org.apache.hadoop.io.compress.");
    if (key == "mapreduce.job.output.key.comparator.class") value = qualified(value, old_library);
    if (key == "mapreduce.task.io.sort.mb")
      value = std::to_string(JobSettings::from(configuration).sort_buffer_size / megabyte);
  }
  return settings;
}

void describe_streaming(const Scenario& scenario, const std::vector<std::string>& inputs,
                        const SideFileMap& side_files, ClusterVisit::Program& program) {
  const StreamingSpec& spec = *scenario.streaming;
  program.jar = java::streaming_jar();
  program.main_class = "org.apache.hadoop.streaming.HadoopStreaming";
  // Streaming looks for its own classes there, to ship them.
  program.libraries = {program.jar};
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) program.arguments.insert(program.arguments.end(), {option, value});
  };
  std::set<std::string> shipped;
  for (const auto& [name, content] : side_files) shipped.insert(name.substr(0, name.find('/')));
  add("-files", fmt::format("{}", fmt::join(shipped, ",")));
  for (const std::string& input : inputs) add("-input", input);
  add("-output", "output");
  add("-mapper", spec.mapper);
  add("-combiner", spec.combiner);
  add("-reducer", spec.reducer);
  if (!spec.partitioner.empty()) add("-partitioner", qualified(spec.partitioner, old_library));
  for (const std::string& variable : spec.environment) add("-cmdenv", variable);
  program.settings.emplace("mapreduce.job.name", scenario.name);
}

void describe_java(const JavaSpec& spec, const SideFileMap& side_files, const Path& cache_folder,
                   Monitor& monitor, ClusterVisit::Program& program) {
  for (const auto& [name, content] : side_files) {
    if (name.ends_with(".jar") && name != spec.file)
      program.libraries.push_back(program.working_folder / name);
  }
  if (!program.libraries.empty())
    program.settings["tmpjars"] = fmt::format("file://{}", fmt::join(program.libraries, ",file://"));
  program.jar = program.working_folder / spec.file;
  if (const SideFileMap sources = java::sources_of(spec.file, side_files); !sources.empty()) {
    monitor.begin("compiling", 1);
    program.jar = java::compile(java::Installation(), sources, program.libraries, cache_folder, monitor,
                                java::Target::oldest_possible);
  }
  program.shown_name = spec.file;
  program.main_class = spec.main_class;
  // The scenario's home folder is the run's.
  const std::string home = fmt::format("/user/{}/", spec.user);
  for (const std::string& argument : spec.arguments)
    program.arguments.push_back(argument.starts_with(home) ? argument.substr(home.size()) : argument);
}

}  // namespace

void check_runs_on_cluster(const Scenario& scenario) {
  if (!scenario.java && !scenario.streaming) {
    fail(
        "{} is a C++ job, which only mrlab can run; a real cluster needs a [java] or a [streaming] scenario, "
        "such "
        "as `java` or `streaming`",
        scenario.job);
  }
  if (!scenario.faults.empty()) fail("faults are only simulated; mrlab does not break a real cluster");
  if (scenario.stands_for > 0) fail("a real cluster runs the input as it is; add --stands-for none");
  const std::int64_t buffer = JobSettings::from(scenario.configuration).sort_buffer_size;
  if (buffer % megabyte != 0)
    fail("on a real cluster, mapreduce.task.io.sort.mb must be whole megabytes, not {}", byte_size(buffer));
}

ClusterVisit::Program program_for_cluster(const Scenario& scenario, const std::vector<std::string>& inputs,
                                          const SideFileMap& side_files, const Path& working_folder,
                                          const Path& cache_folder, Monitor& monitor) {
  ClusterVisit::Program program;
  program.working_folder = working_folder;
  program.settings = settings_for_cluster(scenario.configuration);
  program.uses_combiner = scenario.use_combiner;
  scenario.java ? describe_java(*scenario.java, side_files, cache_folder, monitor, program)
                : describe_streaming(scenario, inputs, side_files, program);
  return program;
}

}  // namespace mrlab::history
