#include "filesystem/permissions.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <array>

#include "base/error.h"

namespace mrlab {
namespace {

constexpr std::array access_names = {"NONE", "EXECUTE",      "WRITE",      "WRITE_EXECUTE",
                                     "READ", "READ_EXECUTE", "READ_WRITE", "ALL"};

std::string described(const FileStatus& status) {
  return fmt::format("\"{}\":{}:{}:{}{}", status.path, status.owner, status.group,
                     status.is_folder ? 'd' : '-', permission_text(status.permissions));
}

}  // namespace

std::string permission_text(int permissions) {
  std::string text = "rwxrwxrwx";
  for (int bit = 0; bit < 9; ++bit) {
    if ((permissions & (0400 >> bit)) == 0) text[bit] = '-';
  }
  if ((permissions & sticky_bit) != 0) text.back() = text.back() == 'x' ? 't' : 'T';
  return text;
}

std::string login_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  ::getpwuid_r(::geteuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? found->pw_name : fmt::format("user{}", ::geteuid());
}

bool Identity::may(int access, const FileStatus& status) const {
  int granted = status.permissions;
  if (status.owner == name) {
    granted >>= 6;
  } else if (status.group == name) {
    granted >>= 3;
  }
  return is_superuser || (granted & access) == access;
}

void Identity::require(int access, const FileStatus& status) const {
  if (!may(access, status))
    fail("Permission denied: user={}, access={}, inode={}", name, access_names.at(access), described(status));
}

void Identity::require_owner(const FileStatus& status) const {
  if (!is_superuser && status.owner != name)
    fail("Permission denied. user={} is not the owner of inode={}", name, status.path);
}

void Identity::require_may_detach(const FileStatus& child, const FileStatus& folder) const {
  if ((folder.permissions & sticky_bit) != 0 && !is_superuser && folder.owner != name &&
      child.owner != name) {
    fail("Permission denied by sticky bit: user={}, path={}, parent={}", name, described(child),
         described(folder));
  }
  require(may_write, folder);
}

void Identity::require_may_give(const std::string& owner, const std::string& group) const {
  if (is_superuser) return;
  if (!owner.empty() && owner != name)
    fail("User {} is not a super user (non-super user cannot change owner).", name);
  if (!group.empty() && group != name) fail("User {} does not belong to {}", name, group);
}

}  // namespace mrlab
