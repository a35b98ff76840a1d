#include "process/spawn.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <map>

namespace mrlab {
namespace {

// Out of the way of a script's own redirections.
constexpr int lifeline_in_child = 100;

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

// How a child's descriptors, folder, group and signals are to be set.
class Setup {
 public:
  Setup(const Path& folder, const std::vector<int>& streams, int lifeline, bool has_own_group) {
    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str());
    for (int target = 0; const int stream : streams) hand_over(stream, target++);
    hand_over(lifeline, lifeline_in_child);

    ::posix_spawnattr_init(&attributes_);
    sigset_t signals;
    sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes_, &signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) sigaddset(&signals, signal);
    ::posix_spawnattr_setsigdefault(&attributes_, &signals);
    constexpr short flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
    ::posix_spawnattr_setflags(&attributes_, has_own_group ? flags | POSIX_SPAWN_SETPGROUP : flags);
  }
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() {
    for (const int copy : copies_) ::close(copy);
    ::posix_spawnattr_destroy(&attributes_);
    ::posix_spawn_file_actions_destroy(&actions_);
  }

  pid_t start(std::vector<std::string>& command, std::vector<std::string>& environment) const {
    if (error_ != 0) return -error_;
    pid_t id = 0;
    const int error = ::posix_spawnp(&id, command.front().c_str(), &actions_, &attributes_,
                                     pointers_to(command).data(), pointers_to(environment).data());
    return error == 0 ? id : -error;
  }

 private:
  // From a copy that lies above every target, so that none overwrites another's source.
  void hand_over(int descriptor, int target) {
    const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, lifeline_in_child + 1);
    if (copy < 0) {
      error_ = errno;
      return;
    }
    ::posix_spawn_file_actions_adddup2(&actions_, copies_.emplace_back(copy), target);
  }

  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  std::vector<int> copies_;
  int error_ = 0;
};

}  // namespace

pid_t spawn(std::vector<std::string> command, std::map<std::string, std::string> variables,
            const Path& folder, const std::vector<int>& streams, int lifeline) {
  std::vector<std::string> environment = environment_with(std::move(variables));
  const bool has_own_group = streams.front() != STDIN_FILENO;
  const Setup setup(folder, streams, lifeline, has_own_group);
  ::fcntl(lifeline, F_SETSIG, SIGKILL);
  ::fcntl(lifeline, F_SETFL, O_ASYNC);
  pid_t id = setup.start(command, environment);
  // Java, and so Hadoop, gives a script without a #! line to the shell.
  if (id == -ENOEXEC) {
    command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
    id = setup.start(command, environment);
  }
  if (id > 0) ::fcntl(lifeline, F_SETOWN, has_own_group ? -id : id);
  return id;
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
