#include "shell/item.h"

#include <algorithm>

#include "filesystem/glob.h"
#include "filesystem/paths.h"

namespace mrlab::shell {
namespace {

std::string shown_child(const Item& folder, const std::string& name) {
  return folder.shown == "." ? name : child_of(folder.shown, name);
}

// A match is shown as its pattern was: as a URI, absolute or relative.
std::string shown_match(const Volume& volume, const UriParts& pattern, const std::string& path) {
  if (!pattern.scheme.empty())
    return (pattern.prefix.ends_with(':') ? pattern.prefix + "//" : pattern.prefix) + path;
  if (pattern.path.starts_with('/')) return path;
  return Path(path).lexically_relative(volume.working_folder());
}

std::string absolute(const Volume& volume, const std::string& text) {
  if (text.empty()) throw std::invalid_argument("Can not create a Path from an empty string");
  const UriParts parts = split_uri(text);
  if (!parts.scheme.empty() && parts.path.empty()) return "/";
  return resolve_path(parts.path.starts_with('/') ? "/" : volume.working_folder(), parts.path);
}

}  // namespace

Item Item::at(Volume& volume, const std::string& text) {
  const std::string path = absolute(volume, text);
  return {&volume, text, path, volume.status(path)};
}

std::vector<Item> Item::matching(Volume& volume, const std::string& pattern) {
  const std::string path_pattern = absolute(volume, pattern);
  const GlobSource source = {
      [&](const auto& path) { return volume.status(path); },
      [&](const auto& folder, const auto& prefix) { return volume.list(folder, prefix); }};
  const UriParts parts = split_uri(pattern);
  std::vector<Item> items;
  for (const FileStatus& match : expand_glob(path_pattern, source))
    items.push_back({&volume, shown_match(volume, parts, match.path), match.path, match});
  if (!items.empty() || has_wildcard(path_pattern)) return items;
  return {{&volume, without_escapes(pattern), without_escapes(path_pattern), std::nullopt}};
}

bool Item::is_spelt_as_folder() const {
  const std::string name = last_name(shown);
  return name.empty() || name == "." || name == "..";
}

Item Item::child(const std::string& name) const {
  const std::string child_path = child_of(path, name);
  return {volume, shown_child(*this, name), child_path, volume->status(child_path)};
}

std::vector<Item> Item::children() const {
  std::vector<Item> items;
  for (const FileStatus& found : volume->list(path, ""))
    items.push_back({volume, shown_child(*this, last_name(found.path)), found.path, found});
  return items;
}

std::vector<Item> Item::sorted_children() const {
  std::vector<Item> items = children();
  std::ranges::sort(items, {}, &Item::path);
  return items;
}

void Item::require_parent() const {
  if (!volume->status(is_spelt_as_folder() ? path : parent_of(path)))
    fail("`{}': {}: `{}'", shown, not_found, volume->uri_of(path));
}

ContentPtr Item::open() const {
  if (!status) fail_with(not_found);
  if (is_folder()) fail_with(is_a_folder);
  return volume->open(path);
}

}  // namespace mrlab::shell
