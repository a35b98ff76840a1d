#include "support/process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

namespace mrlab::test {
namespace {

constexpr std::array stream_names = {"in", "out", "err"};

// The child may be killed before it has done anything.
pid_t fork_with_streams(const Path& folder) {
  for (const char* name : stream_names) File::create(folder / name);
  return ::fork();
}

}  // namespace

Process::Process(const std::vector<std::string>& command,
                 const std::map<std::string, std::string>& environment)
    : streams_(std::filesystem::temp_directory_path(), "mrlab-process-"),
      id_(fork_with_streams(streams_.path())) {
  if (id_ != 0) return;
  for (int stream = 0; const char* name : stream_names) {
    const int file = ::open((streams_.path() / name).c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0 || ::dup2(file, stream++) < 0) ::_exit(126);
  }
  std::signal(SIGINT, SIG_DFL);
  for (const auto& [name, value] : environment) {
    value.empty() ? ::unsetenv(name.c_str()) : ::setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<std::string> words = command;
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  ::execvp(argv[0], argv.data());
  ::_exit(127);
}

Process::~Process() {
  if (id_ <= 0) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

Outcome Process::wait() {
  int status = 0;
  ::waitpid(id_, &status, 0);
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams_.path() / "out"), read_file(streams_.path() / "err")};
}

Path Scratch::write(const Path& name, std::string_view bytes) const {
  Path file = path() / name;
  make_folders(file.parent_path());
  File::create(file).write_at(0, bytes);
  return file;
}

}  // namespace mrlab::test
