#include "process/spawn.h"

#include <fcntl.h>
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
  std::array<int, 3> streams;
  int lifeline;
  int error;
};

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

// Shares the parent's memory until the exec, so it must not allocate.
int become_program(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  ::setpgid(0, 0);
  // The copy is out of the way of a script's own redirections, and outlasts the exec.
  const int lifeline = ::fcntl(launch.lifeline, F_DUPFD, 100);
  ::fcntl(lifeline, F_SETOWN, -::getpid());
  ::fcntl(lifeline, F_SETSIG, SIGKILL);
  ::fcntl(lifeline, F_SETFL, O_ASYNC);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int stream = 0; stream < 3; ++stream) ::dup2(launch.streams[stream], stream);
  if (::chdir(launch.folder) == 0) ::execvpe(launch.argv[0], launch.argv.data(), launch.envp.data());
  launch.error = errno;
  ::_exit(127);
}

}  // namespace

pid_t spawn(std::vector<std::string> command, std::vector<std::string> environment, const Path& folder,
            std::array<int, 3> streams, int lifeline) {
  Launch launch{pointers_to(command), pointers_to(environment), folder.c_str(), streams, lifeline, 0};
  std::vector<char> stack(256 << 10);
  // A fork would copy the page tables of a process that holds hundreds of megabytes.
  const pid_t id =
      ::clone(become_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (id < 0) return -errno;
  if (launch.error == 0) return id;
  ::waitpid(id, nullptr, 0);
  return -launch.error;
}

}  // namespace mrlab
