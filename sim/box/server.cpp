// The mrlab inside a box.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>

#include "base/environment.h"
#include "base/numbers.h"
#include "base/platform.h"
#include "box/box.h"
#include "filesystem/file_system.h"
#include "java/installation.h"
#include "simulation/simulation.h"

namespace mrlab {
namespace {

constexpr std::int64_t most_printed = 16 << 20;
constexpr std::int64_t longest_start = 64 << 10;

std::vector<Input> inputs_of(const Files& files) {
  std::vector<Input> inputs;
  for (const auto& [name, bytes] : files) inputs.push_back(Input::text(name, bytes));
  return inputs;
}

class Server {
 public:
  Writer answer(BoxRequest kind, Reader& request) {
    Writer reply(kind);
    if (kind == BoxRequest::run) {
      run(request).write(reply);
    } else if (kind == BoxRequest::commands) {
      run_commands(request, reply);
    } else {
      reply.text(
          error_of([&] { kind == BoxRequest::start ? start(request) : probe(std::string(request.text())); }));
    }
    return reply;
  }

 private:
  template <class Action>
  static std::string error_of(const Action& action) {
    try {
      action();
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  static void start(Reader& request) {
    Confinement confinement{static_cast<Confinement::Kind>(request.number())};
    for (std::vector<Path>* paths : {&confinement.secrets, &confinement.results})
      std::ranges::copy(request.texts(), std::back_inserter(*paths));
    confine_this_process(confinement);
  }

  int execute(std::vector<std::string> command, const Path& folder, std::string& printed) const {
    const auto keep = [&](std::string_view bytes) { append_to_log(printed, bytes); };
    return ChildProcess({std::move(command),
                         folder,
                         {{"MRLAB_HOME", folder_ / "home"},
                          {"SHELL", "bash"},
                          {"HADOOP_USER_NAME", ""},
                          {"MRLAB_CLUSTER", ""}},
                         std::numeric_limits<int>::max(),
                         most_printed,
                         &monitor_,
                         keep,
                         keep})
        .finish();
  }

  void probe(const std::string& program) const {
    if (program == "java") {
      const java::Installation java;
      return;
    }
    std::string printed;
    const std::string cause = error_of([&] {
      if (execute({program, "--version"}, folder_, printed) != 0) fail("{}", printed);
    });
    if (!cause.empty()) fail("this needs {}, installed for the whole machine: {}", program, cause);
  }

  Trial run(Reader& request) {
    try {
      const std::string name(request.text());
      Scenario scenario = parse_recipe(request.text());
      scenario.name = name;
      scenario.inputs = inputs_of(request.settings());
      scenario.side_files = inputs_of(request.settings());
      Simulation simulation(std::move(scenario));
      simulation.keep_jvms_in(jvms_);
      const FinishedRun run = simulation.run({folder_, folder_ / "cache", 1}, monitor_);
      return request.number() != 0 ? Trial::recorded(run, folder_) : Trial::of(run);
    } catch (const ErrorWithDetail& error) {
      Trial trial{error.what(), true, error.detail};
      trial.errors = error.findings;
      return trial;
    } catch (const std::exception& error) {
      return {error.what(), true};
    }
  }

  void run_commands(Reader& request, Writer& reply) const {
    const Path work = folder_ / "work";
    std::string printed;
    const auto run_script = [&](const char* command) {
      return execute({platform::executable_path(), "shell", "-c", command}, work, printed);
    };
    reply.text(error_of([&] {
      for (const auto& [name, bytes] : request.settings()) {
        make_folders((work / name).parent_path());
        File::create(work / name).write_at(0, bytes);
      }
      if (run_script("bash -e setup.sh") != 0) fail("the lesson's setup.sh failed: {}", printed);
    }));
    printed.clear();
    std::map<std::string, HdfsEntry> entries;
    reply
        .text(error_of([&] {
          run_script("bash commands.sh");
          const FileSystem hdfs(Workspace(folder_ / "home"), parse_scenario("", ""), login_name());
          for (const std::string& path : request.texts()) {
            const std::optional<FileStatus> status = hdfs.status(hdfs.absolute(path));
            if (!status) continue;
            HdfsEntry& entry =
                entries[path] = {status->is_folder, status->replication, 0, status->permissions};
            if (status->is_folder) continue;
            entry.blocks = count_of(hdfs.replicas(status->path));
            entry.start.resize(std::min(status->size, longest_start));
            hdfs.open(status->path)->read_at(0, entry.start);
          }
        }))
        .text(printed);
    for (const auto& [path, entry] : entries)
      reply.text(path)
          .number(static_cast<int>(entry.is_folder))
          .number(entry.replication)
          .number(entry.blocks)
          .number(entry.permissions)
          .text(entry.start);
  }

  Path folder_ = std::filesystem::current_path();
  Monitor monitor_;
  KeptJvms jvms_;
};

}  // namespace

void serve_box() {
  Server server;
  Inbox inbox;
  std::string buffer(64 << 10, '\0');
  for (ssize_t count = 0; (count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    inbox.add(std::string_view(buffer).substr(0, count));
    while (auto request = inbox.next<BoxRequest>()) {
      Writer reply = server.answer(request->first, request->second);
      const std::string_view bytes = reply.finish();
      if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        return;
    }
  }
}

}  // namespace mrlab
