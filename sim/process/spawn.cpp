#include "process/spawn.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace mrlab {
namespace {

struct Launch {
  std::vector<char*> argv;
  std::vector<char*> envp;
  const char* folder;
  std::vector<int> streams;
  int lifeline;
  int error;
};

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

std::vector<std::string> environment_with(std::map<std::string, std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

// Shares the parent's memory until the exec, so it must not allocate.
int become_program(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  const bool has_own_group = launch.streams.front() != STDIN_FILENO;
  if (has_own_group) ::setpgid(0, 0);
  // The copy is out of the way of a script's own redirections, and outlasts the exec.
  const int lifeline = ::fcntl(launch.lifeline, F_DUPFD, 100);
  ::fcntl(lifeline, F_SETOWN, has_own_group ? -::getpid() : ::getpid());
  ::fcntl(lifeline, F_SETSIG, SIGKILL);
  ::fcntl(lifeline, F_SETFL, O_ASYNC);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const auto count = static_cast<int>(launch.streams.size());
  for (int& stream : launch.streams) stream = ::fcntl(stream, F_DUPFD_CLOEXEC, count);
  for (int stream = 0; stream < count; ++stream) ::dup2(launch.streams[stream], stream);
  if (::chdir(launch.folder) == 0) ::execvpe(launch.argv[0], launch.argv.data(), launch.envp.data());
  launch.error = errno;
  ::_exit(127);
}

}  // namespace

pid_t spawn(std::vector<std::string> command, std::map<std::string, std::string> variables,
            const Path& folder, std::vector<int> streams, int lifeline) {
  std::vector<std::string> environment = environment_with(std::move(variables));
  Launch launch{
      pointers_to(command), pointers_to(environment), folder.c_str(), std::move(streams), lifeline, 0};
  std::vector<char> stack(256 << 10);
  // A fork would copy the page tables of a process that holds hundreds of megabytes.
  const pid_t id =
      ::clone(become_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (id < 0) return -errno;
  if (launch.error == 0) return id;
  ::waitpid(id, nullptr, 0);
  return -launch.error;
}

ssize_t write_quietly(int descriptor, std::string_view bytes) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
  const int error = errno;
  const timespec at_once{};
  if (count < std::ssize(bytes)) ::sigtimedwait(&broken_pipe, nullptr, &at_once);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return count;
}

}  // namespace mrlab
