#include "study/sandbox.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/environment.h"
#include "base/finding.h"
#include "base/installed.h"
#include "process/child_process.h"
#include "simulation/simulation.h"
#include "study/documents.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

void take_in(std::vector<Input>& inputs) {
  for (const Input& input : std::exchange(inputs, {})) {
    if (input.content) {
      inputs.push_back(input);
    } else if (!fs::is_directory(input.local_path)) {
      inputs.push_back({input.name.empty() ? input.local_path.filename().string() : input.name,
                        content_of_file(input.local_path)});
    } else {
      std::vector<Path> files(fs::directory_iterator(input.local_path), {});
      std::ranges::sort(files);
      for (const Path& file : files) {
        if (fs::is_regular_file(file))
          inputs.push_back({Path(input.name) / file.filename(), content_of_file(file)});
      }
    }
  }
}

bool calls_hdfs(const Scenario& scenario) {
  const auto names_it = [](std::string_view text) {
    return text.find("hdfs") != std::string_view::npos || text.find("hadoop") != std::string_view::npos;
  };
  if (!scenario.streaming) return false;
  return names_it(scenario.streaming->mapper + scenario.streaming->combiner + scenario.streaming->reducer) ||
         std::ranges::any_of(scenario.side_files, [&](const Input& file) {
           return file.content->size() < 1 << 20 && names_it(file.content->read_all());
         });
}

class Sandbox {
 public:
  explicit Sandbox(const Workspace& workspace)
      : real_(workspace),
        folder_(fs::temp_directory_path(), "mrlab-repeat-"),
        inner_(folder_.path() / "home") {
    // /tmp and /run have the sockets of other programs, which a read-only view would leave open.
    add({"bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--ro-bind",
         "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run", "--clearenv"});
    const Path prefix = installed_prefix();
    for (const char* part :
         {"bin", "share/mrlab", "share/mrlab/scenarios", "share/mrlab/assets", "include", "include/mrlab"})
      show(prefix / part);
    show(real_.home() / "hadoop");
    for (const char* name : {"PATH", "JAVA_HOME", "CXX"}) {
      if (const std::string value = variable_or(name, ""); !value.empty()) add({"--setenv", name, value});
    }
    show(variable_or("JAVA_HOME", ""));
    add({"--setenv", "MRLAB_HOME", inner_.home(), "--setenv", "HOME", folder_.path(), "--setenv", "LC_ALL",
         "C.UTF-8", "--setenv", "MRLAB_CLUSTER", current_cluster()});
    link_to_files_of("cache");
  }

  // A script that calls `hdfs dfs` gets a copy of the lasting HDFS.
  void copy_hdfs() {
    std::error_code absent;
    link_to_files_of("store");
    fs::remove(inner_.home() / "store/small.sqlite", absent);
    fs::copy_file(real_.home() / "store/small.sqlite", inner_.home() / "store/small.sqlite", absent);
    fs::copy(real_.home() / "hdfs", inner_.home() / "hdfs", absent);
  }

  FinishedRun run(const Scenario& scenario, int threads, const Monitor& monitor) {
    save_scenario(scenario, folder_.path() / "repeat.toml");
    add({"--bind", folder_.path(), folder_.path(), "--chdir", folder_.path(), "--",
         installed_program("mrlab"), "run", "./repeat.toml", "--json", "--threads", std::to_string(threads)});
    std::string printed;
    int status = 0;
    try {
      // The mrlab inside has its own limits.
      status = ChildProcess({command_,
                             folder_.path(),
                             {},
                             std::numeric_limits<int>::max(),
                             64 << 20,
                             &monitor,
                             [](std::string_view /*json*/) {},
                             [&](std::string_view bytes) { append_to_log(printed, bytes); }})
                   .finish();
    } catch (const Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      fail("repeating a program needs the sandbox bubblewrap; install it (on Debian, bubblewrap): {}",
           error.what());
    }
    if (printed.starts_with("bwrap: "))
      fail("the sandbox cannot start here; it needs user namespaces: {}",
           printed.substr(0, printed.find('\n')));
    if (inner_.run_ids().empty())
      throw ErrorWithDetail(
          "the program ran no job in the sandbox, where it has only the files that its run recorded",
          printed);
    FinishedRun run = load_run(inner_, inner_.file_of(inner_.run_ids().back()));
    run.exit_status = status;
    return run;
  }

 private:
  void add(std::initializer_list<std::string> words) { command_.insert(command_.end(), words); }

  // Whatever is hidden with /tmp and /run.
  void show(const Path& path) {
    std::error_code absent;
    const std::string real = fs::canonical(path, absent);
    if (real.starts_with("/tmp/") || real.starts_with("/run/")) add({"--ro-bind", real, real});
  }

  void link_to_files_of(const char* part) {
    std::error_code absent;
    show(real_.home() / part);
    make_folders(inner_.home() / part);
    for (const auto& entry : fs::directory_iterator(fs::canonical(real_.home() / part, absent), absent))
      fs::create_symlink(entry.path(), inner_.home() / part / entry.path().filename());
  }

  const Workspace& real_;
  TemporaryFolder folder_;
  Workspace inner_;
  std::vector<std::string> command_;
};

}  // namespace

FinishedRun run_in_sandbox(Scenario scenario, const Workspace& workspace, int threads, Monitor& monitor) {
  // A scenario file cannot name what the sandbox does not show.
  take_in_local_files(scenario);
  const auto sandbox = std::make_shared<Sandbox>(workspace);
  if (calls_hdfs(scenario)) sandbox->copy_hdfs();
  FinishedRun run = sandbox->run(scenario, threads, monitor);
  for (ContentPtr& content : run.contents) {
    if (!content) fail("the sandbox's run has lost a file");
    // Large ones lie in its folder.
    content = {std::make_shared<std::pair<ContentPtr, std::shared_ptr<Sandbox>>>(content, sandbox),
               content.get()};
  }
  for (Recording& job : run.jobs) {
    // What ran inside could have written any recipe.
    job.info.recipe = recipe_of(scenario);
    job.info.name = scenario.name;
    job.info.parent = scenario.parent;
    job.info.branched = scenario.branched;
  }
  return run;
}

void take_in_local_files(Scenario& scenario) {
  take_in(scenario.inputs);
  take_in(scenario.side_files);
}

FinishedRun run_here(const Scenario& scenario, const Workspace& workspace, int threads, Monitor& monitor) {
  make_folders(workspace.home());
  return Simulation(scenario).run({workspace.home(), workspace.home() / "cache", threads}, monitor);
}

}  // namespace mrlab
