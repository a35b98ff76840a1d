#pragma once

#include <string>

#include "filesystem/file_system.h"

namespace mrlab {

inline constexpr const char* supergroup = "supergroup";

// Someone who uses HDFS, and the NameNode's checks on them. A user's one group has the user's name.
struct Identity {
  std::string name;
  bool is_superuser = false;

  bool may(int access, const FileStatus& status) const;
  // These fail with Hadoop's message.
  void require(int access, const FileStatus& status) const;
  void require_owner(const FileStatus& status) const;
  // To delete or rename `child`.
  void require_may_detach(const FileStatus& child, const FileStatus& folder) const;
  void require_may_give(const std::string& owner, const std::string& group) const;
};

}  // namespace mrlab
