#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "filesystem/file_system.h"

// Hadoop's patterns: *, ?, [a-c], [^a], {a,b}, and a backslash before a character that means itself.
namespace mrlab {

bool has_wildcard(const std::string& pattern);
std::string without_escapes(const std::string& pattern);
// Fails for a malformed pattern, as expand_glob() does.
bool glob_matches(const std::string& pattern, const std::string& name);

struct GlobSource {
  std::function<std::optional<FileStatus>(const std::string& path)> status;
  // May leave out the children whose names do not start with `prefix`.
  std::function<std::vector<FileStatus>(const std::string& folder, const std::string& prefix)> list;
};
// Takes an absolute pattern. The matches are in path order.
std::vector<FileStatus> expand_glob(const std::string& pattern, const GlobSource& source);

}  // namespace mrlab
