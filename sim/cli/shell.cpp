#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/environment.h"
#include "base/error.h"
#include "base/file.h"
#include "base/installed.h"
#include "base/platform.h"
#include "cli/commands.h"
#include "java/installation.h"
#include "recording/workspace.h"
#include "scenario/scenario.h"

namespace mrlab::cli {
namespace {

constexpr auto daemon_scripts = std::to_array<std::string_view>(
    {"start-all.sh", "stop-all.sh", "start-dfs.sh", "stop-dfs.sh", "start-yarn.sh", "stop-yarn.sh",
     "start-mapred.sh", "stop-mapred.sh", "hadoop-daemon.sh", "yarn-daemon.sh", "mr-jobhistory-daemon.sh"});

// Other shells may be using the link, so it is replaced in one step.
void link_to(const Path& target, const Path& link) {
  if (std::error_code missing; std::filesystem::read_symlink(link, missing) == target) return;
  make_folders(link.parent_path());
  const TemporaryFolder staging(link.parent_path(), ".new-");
  std::filesystem::create_symlink(target, staging.path() / "link");
  move_file(staging.path() / "link", link);
}

void link_to_mrlab(const Path& link) { link_to(platform::executable_path(), link); }

// One jar has all of Hadoop's public classes. It also goes by the names that handouts tell an IDE to add.
void lay_out_jars(const Path& share) {
  for (const Path& jar : java::hadoop_jars()) {
    const std::string name = jar.filename();
    link_to(jar, share / "common/lib" / name);
    if (name.starts_with("hadoop-client-")) link_to(jar, share / "client" / name);
    constexpr std::string_view api = "hadoop-client-api";
    if (!name.starts_with(api)) continue;
    for (const char* alias : {"common/hadoop-common", "hdfs/hadoop-hdfs-client",
                              "mapreduce/hadoop-mapreduce-client-core", "yarn/hadoop-yarn-api"})
      link_to(jar, share / (alias + name.substr(api.size())));
  }
  if (const std::optional<Path> examples = java::examples_jar())
    link_to(*examples, share / "mapreduce" / examples->filename());
}

// Where Hadoop has its programs, these are links to mrlab, which goes by the name that it is called by.
void lay_out_hadoop_home(const Path& home) {
  for (const std::string_view program : hadoop_programs) link_to_mrlab(home / "bin" / program);
  for (const std::string_view script : daemon_scripts) {
    link_to_mrlab(home / "sbin" / script);
    link_to_mrlab(home / "bin" / script);  // Hadoop 1 has them here.
  }
  if (java::is_bridge_built()) lay_out_jars(home / "share/hadoop");
  link_to(installed_share() / "assets/java-starter", home / "starter");
  // Handouts look for this with `find` or `ls`. Only its name counts.
  const Path streaming_jar = home / "share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar";
  make_folders(streaming_jar.parent_path());
  if (!std::filesystem::exists(streaming_jar)) File::create(streaming_jar);
}

}  // namespace

bool is_daemon_script(std::string_view name) { return std::ranges::count(daemon_scripts, name) > 0; }

void run_daemon_script() {
  const ClusterSpec cluster = parse_scenario("", "", current_cluster()).cluster;
  fmt::print(stderr, "The simulated cluster {} is always up, and has no daemons to start or stop.\n",
             cluster.name);
}

void shell(const ShellOptions& options) {
  std::string cluster = options.cluster.value_or(current_cluster());
  const Scenario site = parse_scenario("", "", cluster);
  // The user will change folders.
  if (cluster.ends_with(".toml") || cluster.find('/') != std::string::npos)
    cluster = std::filesystem::absolute(cluster);
  const Workspace workspace = Workspace::from_environment();
  const Path home = workspace.home() / "hadoop";
  if (home.native().find(':') != std::string::npos)
    fail("{} cannot go on the PATH, since it has a colon; set MRLAB_HOME to another folder", home.string());
  lay_out_hadoop_home(home);

  ::setenv("MRLAB_HOME", workspace.home().c_str(), 1);
  ::setenv("MRLAB_CLUSTER", cluster.c_str(), 1);
  ::setenv("HADOOP_HOME", home.c_str(), 1);
  link_to_mrlab(home / "bin/mrlab");
  ::setenv("PATH", fmt::format("{}/bin:{}", home.string(), variable_or("PATH", "/usr/bin:/bin")).c_str(), 1);

  const std::string program = variable_or("SHELL", "/bin/sh");
  if (options.command) {
    ::execlp(program.c_str(), program.c_str(), "-c", options.command->c_str(), nullptr);
  } else {
    if (::isatty(STDIN_FILENO) != 0)
      fmt::print(stderr, "hdfs, hadoop, yarn and mapred now use the cluster {}. Leave with exit.\n",
                 site.cluster.name);
    ::execlp(program.c_str(), program.c_str(), nullptr);
  }
  fail_with_errno("start", program);
}

}  // namespace mrlab::cli
