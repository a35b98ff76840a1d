#include "box/confinement.h"

#include <fmt/core.h>
#include <grp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <memory>

#include "base/environment.h"
#include "base/error.h"
#include "base/installed.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr uid_t nobody = 65534;

void add(Words& command, std::initializer_list<std::string> words) { command.insert(command.end(), words); }

// Of mrlab, only what runs jobs. Its lessons, examples and starter project are solutions.
void show_mrlab(Words& command) {
  const Path prefix = installed_prefix();
  for (const char* part : {"share/mrlab", "include/mrlab"}) add(command, {"--tmpfs", prefix / part});
  for (const char* part :
       {"bin/mrlab", "bin/mrlab-worker", "share/mrlab/java", "share/mrlab/scenarios/clusters",
        "include/mrlab/base", "include/mrlab/mapreduce", "include/mrlab/runtime"})
    add(command, {"--ro-bind-try", prefix / part, prefix / part});
  for (const char* part : {"share/mrlab", "include/mrlab"}) add(command, {"--remount-ro", prefix / part});
}

void show_system(Words& command, const Path& folder) {
  for (const char* path : {"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"})
    add(command, {"--ro-bind-try", path, path});
  for (const auto& entry : fs::directory_iterator("/etc")) {
    if (entry.path().filename().string().starts_with("java"))
      add(command, {"--ro-bind", entry.path(), entry.path()});
  }
  if (const std::string java = variable_or("JAVA_HOME", ""); !java.empty() && !java.starts_with("/usr/"))
    add(command, {"--ro-bind-try", java, java});
  // Java asks who its user is.
  for (const auto& [name, text] : {std::pair("passwd", "student:x:1000:1000::/tmp:/bin/sh\n"),
                                   {"group", "student:x:1000:\n"},
                                   {"hosts", "127.0.0.1 localhost\n"}}) {
    File::create(folder / name).write_at(0, text);
    add(command, {"--ro-bind", folder / name, Path("/etc") / name});
  }
}

void add_environment(Words& command, const Path& home) {
  add(command, {"/usr/bin/env", "-i", "PATH=/usr/bin:/bin:/usr/local/bin", "LC_ALL=C.UTF-8",
                "HOME=" + home.string(), "TMPDIR=" + home.string()});
  for (const char* name : {"JAVA_HOME", "CXX"}) {
    if (const std::string value = variable_or(name, ""); !value.empty())
      command.push_back(fmt::format("{}={}", name, value));
  }
}

void become_nobody(const Confinement& confinement) {
  if (::geteuid() != 0) fail("only root can drop to another user");
  if (::chown(".", nobody, nobody) != 0 || ::setgroups(0, nullptr) != 0 || ::setgid(nobody) != 0 ||
      ::setuid(nobody) != 0)
    fail_with_errno("become", "nobody");
  for (const Path& secret : confinement.secrets) {
    if (::access(secret.c_str(), X_OK) == 0)
      fail("any user can enter {0}; run: chmod 700 {0}", secret.string());
  }
  for (const Path& result : confinement.results) {
    if (::access(result.c_str(), W_OK) == 0)
      fail("any user can write to {0}; run: chmod go-w {0}", result.string());
  }
}

// The network, other processes' insides, new namespaces, a share of the processors of its own, and memory
// that no process is charged for.
void forbid_system_calls() {
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                                seccomp_release);
  bool is_set = filter != nullptr;
  for (const int call :
       {SCMP_SYS(socket), SCMP_SYS(io_uring_setup), SCMP_SYS(ptrace), SCMP_SYS(process_vm_writev),
        SCMP_SYS(unshare), SCMP_SYS(setsid), SCMP_SYS(memfd_create), SCMP_SYS(shmget), SCMP_SYS(msgget),
        SCMP_SYS(semget), SCMP_SYS(add_key), SCMP_SYS(keyctl)})
    is_set = is_set && seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EPERM), call, 0) == 0;
  const scmp_arg_cmp makes_user_namespace = {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER};
  is_set = is_set && seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                                            &makes_user_namespace) == 0;
  // Its flags cannot be inspected. The C library then uses clone().
  is_set = is_set && seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0;
  if (!is_set || seccomp_load(filter.get()) != 0) fail("this kernel cannot filter system calls");
}

}  // namespace

Words confined_command(const Confinement& confinement, const Path& folder) {
  Words command;
  if (confinement.kind == Confinement::Kind::none) return command;
  if (confinement.kind == Confinement::Kind::container) {
    add_environment(command, folder);
    return command;
  }
  // As process 1, it cannot be signalled from inside, and all else goes with it.
  add(command, {"bwrap", "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname",
                "localhost", "--as-pid-1", "--die-with-parent", "--new-session", "--cap-drop", "ALL"});
  add(command,
      {"--size", std::to_string(box_disk_bytes), "--tmpfs", "/tmp", "--dev", "/dev", "--proc", "/proc"});
  show_system(command, folder);
  for (const Path& secret : confinement.secrets) {
    if (const std::string path = fs::weakly_canonical(secret);
        path.starts_with("/usr/") && fs::is_directory(path))
      add(command, {"--tmpfs", path, "--remount-ro", path});
  }
  show_mrlab(command);
  add(command, {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--"});
  add_environment(command, "/tmp");
  return command;
}

void confine_this_process(const Confinement& confinement) {
  // Orphans must stay where the watchdog finds them.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (confinement.kind == Confinement::Kind::none) return;
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  if (confinement.kind == Confinement::Kind::container) become_nobody(confinement);
  // Its children have its user, and could otherwise open its pipes and its memory through /proc.
  bool is_set = ::prctl(PR_SET_DUMPABLE, 0) == 0;
  for (const auto& [resource, most] : {std::pair<int, rlim_t>(RLIMIT_NPROC, box_threads),
                                       {RLIMIT_FSIZE, box_disk_bytes},
                                       {RLIMIT_NOFILE, 1024},
                                       {RLIMIT_CORE, 0}}) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
    is_set = is_set && ::setrlimit(resource, &limit) == 0;
  }
  if (!is_set) fail_with_errno("set the limits of", "the sandbox");
  forbid_system_calls();
}

}  // namespace mrlab
