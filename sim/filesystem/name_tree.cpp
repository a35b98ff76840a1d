#include "filesystem/name_tree.h"

#include "base/utf8.h"
#include "filesystem/paths.h"

namespace mrlab {
namespace {

constexpr std::size_t longest_name = 255;
constexpr std::size_t deepest_path = 1000;

void check_new_path(const std::string& path) {
  const std::string name = last_name(path);
  if (name.empty() || name == "." || name == ".." || name.find(':') != std::string::npos ||
      name.find('\0') != std::string::npos || !is_utf8(name)) {
    fail("Pathname {} is not a valid DFS filename.", printable(path));
  }
  if (name.size() > longest_name) {
    fail("The maximum path component name limit of {} in directory {} is exceeded: limit={} length={}", name,
         parent_of(path), longest_name, name.size());
  }
}

Usage usage_of_file(const Entry& file) { return {0, 1, file.size, file.size * file.replication}; }

}  // namespace

Route NameTree::route_towards(const std::string& path) const {
  Route route = {{table_.root()}, {}};
  for (std::string& name : names_in(path)) {
    std::optional<Entry> child;
    if (route.exists() && route.last().is_folder) {
      user_.require(may_enter, route.last());
      child = table_.child(route.last(), name);
    }
    child ? route.found.push_back(std::move(*child)) : route.missing.push_back(std::move(name));
  }
  return route;
}

Route NameTree::route_to(const std::string& path) const {
  Route route = route_towards(path);
  if (!route.exists() && !route.last().is_folder) fail("{} (is not a directory)", route.last().path);
  return route;
}

Route NameTree::route_to_existing(const std::string& path) const {
  Route route = route_to(path);
  if (!route.exists()) fail("File does not exist: {}", path);
  return route;
}

Route NameTree::route_to_file(const std::string& path) const {
  Route route = route_to_existing(path);
  if (route.last().is_folder) fail("Path is not a file: {}", path);
  return route;
}

void NameTree::require_throughout(int access, const Entry& top, bool of_empty_folders) const {
  if (user_.is_superuser || !top.is_folder) return;
  if (of_empty_folders || top.usage.folders + top.usage.files > 1) user_.require(access, top);
  for (const Entry& folder : table_.subfolders(top)) require_throughout(access, folder, of_empty_folders);
}

void NameTree::require_may_extend(const Route& route) const {
  if (!route.exists()) user_.require(may_write, route.found.back());
  if (route.found.size() + route.missing.size() > deepest_path + 1)
    fail("Pathname too long.  Limit {} levels.", deepest_path);
}

void NameTree::extend(Route& route, int permissions) const {
  if (route.exists() && !route.last().is_folder) fail("Path is not a directory: {}", route.last().path);
  require_may_extend(route);
  for (const std::string& name : route.missing) {
    Entry folder;
    folder.path = child_of(route.last().path, name);
    folder.is_folder = true;
    folder.owner = user_.name;
    folder.group = route.last().group;
    // The owner must be able to go on into a parent that is made on the way.
    folder.permissions = &name == &route.missing.back() ? permissions : permissions | 0300;
    folder.modified_ms = now_ms();
    folder.usage.folders = 1;
    attach(route.found, folder);
    route.found.push_back(std::move(folder));
  }
  route.missing.clear();
}

void NameTree::attach(std::span<const Entry> folders, Entry& entry) const {
  check_new_path(entry.path);
  entry.parent = folders.back().id;
  if (!entry.is_folder) entry.usage = usage_of_file(entry);
  entry.id == 0 ? table_.insert(entry) : table_.update(entry);
  table_.add_usage(folders, entry.usage, 1);
  table_.set_modified(folders.back(), now_ms());
}

void NameTree::detach(const Route& route) const {
  table_.add_usage(route.above_last(), route.found.back().usage, -1);
  table_.set_modified(route.above_last().back(), now_ms());
}

void NameTree::update_file(Route& route) const {
  Entry& file = route.last();
  table_.add_usage(route.above_last(), file.usage, -1);
  file.usage = usage_of_file(file);
  table_.add_usage(route.above_last(), file.usage, 1);
  table_.update(file);
}

}  // namespace mrlab
