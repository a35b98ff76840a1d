#pragma once

#include <string>
#include <vector>

#include "filesystem/entry_table.h"
#include "filesystem/permissions.h"

namespace mrlab {

// The entries from the root towards a path, as far as they exist, and the names that are left.
struct Route {
  std::vector<Entry> found;
  std::vector<std::string> missing;

  bool exists() const { return missing.empty(); }
  Entry& last() { return found.back(); }
  std::span<const Entry> above_last() const { return std::span(found).first(found.size() - 1); }
};

// The steps that operations on the tree share, for one user. They belong inside a transaction of the table.
// Changes keep the folders' totals and times right in the table, but not in a Route.
class NameTree {
 public:
  NameTree(EntryTable& table, const Identity& user) : table_(table), user_(user) {}

  // Fails at a folder that the user may not enter, and at a file that is used as a folder.
  Route route_to(const std::string& path) const;
  // As route_to(), but a file in the way only ends the route.
  Route route_towards(const std::string& path) const;
  Route route_to_existing(const std::string& path) const;
  Route route_to_file(const std::string& path) const;

  // Requires `access` to each folder from `top` down.
  void require_throughout(int access, const Entry& top, bool of_empty_folders) const;
  // Fails unless the user may create what the route lacks.
  void require_may_extend(const Route& route) const;

  // Creates what the route lacks, as folders.
  void extend(Route& route, int permissions) const;
  // Puts a new entry, or one that detach() took, into the last of `folders`.
  void attach(std::span<const Entry> folders, Entry& entry) const;
  // Takes the route's last entry out of its folders' totals.
  void detach(const Route& route) const;
  // Stores a change to the route's last entry, a file.
  void update_file(Route& route) const;

 private:
  EntryTable& table_;
  const Identity& user_;
};

}  // namespace mrlab
