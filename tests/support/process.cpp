#include "support/process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace mrlab::test {

Process::Process(const std::vector<std::string>& command,
                 const std::map<std::string, std::string>& environment)
    : streams_(std::filesystem::temp_directory_path(), "mrlab-process-"), id_(::fork()) {
  if (id_ != 0) return;
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(::creat((streams_.path() / "out").c_str(), 0600), STDOUT_FILENO);
  ::dup2(::creat((streams_.path() / "err").c_str(), 0600), STDERR_FILENO);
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
  rusage usage{};
  ::wait4(id_, &status, 0, &usage);
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams_.path() / "out"), read_file(streams_.path() / "err"), usage.ru_maxrss};
}

Path Scratch::write(const Path& name, std::string_view bytes) const {
  Path file = path() / name;
  make_folders(file.parent_path());
  File::create(file).write_at(0, bytes);
  return file;
}

}  // namespace mrlab::test
