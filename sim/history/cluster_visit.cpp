#include "history/cluster_visit.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <limits>

#include "base/environment.h"
#include "java/site_settings.h"
#include "process/child_process.h"

namespace mrlab::history {
namespace {

namespace fs = std::filesystem;

// A job may wait in its queue for as long as it likes; the user can see that, and stop it.
constexpr int no_limit = std::numeric_limits<int>::max();
constexpr int longest_clean_up_seconds = 60;

}  // namespace

Path cluster_configuration_folder() {
  const Path folder = variable_or("HADOOP_CONF_DIR", "");
  if (folder.empty())
    fail("--on hadoop needs HADOOP_CONF_DIR, the folder with your cluster's *-site.xml files");
  if (!fs::exists(folder / "core-site.xml"))
    fail("HADOOP_CONF_DIR is {}, which has no core-site.xml", folder.string());
  return fs::absolute(folder);
}

ClusterVisit::ClusterVisit(const Path& scratch_folder, LogSink log)
    : site_(cluster_configuration_folder()),
      local_(fs::absolute(scratch_folder), "mrlab-"),
      log_(std::move(log)) {}

std::vector<std::string> ClusterVisit::notes(const std::string& name) const {
  if (!fs::exists(local_.path() / name)) return {};
  return absl::StrSplit(read_file(local_.path() / name), '\n', absl::SkipEmpty());
}

std::vector<std::string> ClusterVisit::command_for(const std::string& main_class,
                                                   std::vector<std::string> options,
                                                   const std::vector<std::string>& libraries) const {
  options.insert(options.end(),
                 {"-Dmrlab.visit=" + local_.path().string(), "-Djava.io.tmpdir=" + local_.path().string(),
                  "-Dlog4j.configuration=mrlab-client-log4j.properties"});
  std::vector<std::string> class_path = {local_.path(), site_};
  class_path.insert(class_path.end(), libraries.begin(), libraries.end());
  return java_.client_command(std::move(options), main_class, fmt::format("{}", fmt::join(class_path, ":")));
}

int ClusterVisit::run_client(const std::vector<std::string>& command, const Path& folder,
                             int patience_seconds, const Monitor& monitor) const {
  std::string unfinished;
  const auto relay = [&](std::string_view bytes) {
    unfinished += bytes;
    const std::size_t whole = unfinished.rfind('\n') + 1;
    if (whole > 0) log_(std::string_view(unfinished).substr(0, whole));
    unfinished.erase(0, whole);
  };
  fs::remove(local_.path() / "refusal");
  const int status = ChildProcess({command,
                                   folder,
                                   {{"LC_ALL", "C.UTF-8"}},
                                   patience_seconds,
                                   std::numeric_limits<std::int64_t>::max(),
                                   &monitor,
                                   relay,
                                   relay})
                         .finish();
  if (!unfinished.empty()) relay("\n");
  if (const std::vector<std::string> refusal = notes("refusal"); !refusal.empty())
    throw Error(refusal.front());
  return status;
}

void ClusterVisit::collect(const std::string& how, int patience_seconds, const Monitor& monitor) const {
  std::vector<std::string> command = command_for("Collect", {"-Dmrlab.log.level=ERROR"});
  command.push_back(how);
  if (const int status = run_client(command, local_.path(), patience_seconds, monitor); status != 0)
    fail("Hadoop's client ended with status {}", status);
}

void ClusterVisit::abandon() const {
  if (notes("folder").empty()) return;
  try {
    collect("abandon", longest_clean_up_seconds, Monitor());
  } catch (const std::runtime_error& error) {
    log_(fmt::format("mrlab: {} and its jobs may be left on the cluster: {}\n", notes("folder").front(),
                     error.what()));
  }
}

int ClusterVisit::run(const Program& program, const Monitor& monitor) {
  replace_file(local_.path() / "scenario.xml", java::hadoop_xml(program.settings));
  std::vector<std::string> command = command_for(
      "Launch", {"-Dmrlab.log.level=INFO", fmt::format("-Dmrlab.no.combiner={}", !program.uses_combiner)},
      program.libraries);
  command.insert(command.end(), {fmt::format("{}-{}", local_.path().filename().string(), now_ms()),
                                 program.jar, program.shown_name, program.main_class});
  command.insert(command.end(), program.arguments.begin(), program.arguments.end());
  int status = 0;
  try {
    status = run_client(command, program.working_folder, no_limit, monitor);
    if (notes("folder").empty())
      fail("Hadoop's client ended with status {} before it reached the cluster", status);
  } catch (const std::exception&) {
    abandon();
    throw;
  }
  try {
    collect("fetch", no_limit, monitor);
  } catch (const Cancelled&) {
    abandon();
    throw;
  } catch (const Error& error) {
    fail("{}; what the run wrote is still in {}", error.what(), notes("folder").front());
  }
  return status;
}

}  // namespace mrlab::history
