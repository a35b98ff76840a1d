#include "filesystem/file_system.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/numbers.h"
#include "base/text.h"
#include "filesystem/glob.h"
#include "filesystem/paths.h"
#include "filesystem/state.h"
#include "hdfs/placement.h"

namespace mrlab {
namespace {

Entry new_root(const std::string& owner) {
  Entry root;
  root.path = "/";
  root.is_folder = true;
  root.owner = owner;
  root.group = supergroup;
  root.permissions = 0755;
  root.usage.folders = 1;
  return root;
}

}  // namespace

FileSystem::State::State(std::optional<Workspace> home, const Scenario& site, std::string user_name)
    : workspace(std::move(home)),
      topology(site.cluster.topology()),
      seed(site.seed),
      user{std::move(user_name)},
      table(workspace ? workspace->hdfs_file(site.cluster.name) : Path()),
      tree(table, user) {
  const Identity superuser = {workspace ? login_name() : user.name, true};
  user.is_superuser = user.name == superuser.name;
  if (table.read([&] { return table.is_formatted(); })) return;
  table.write([&] {
    if (table.is_formatted()) return;
    table.format(new_root(superuser.name));
    const NameTree as_superuser(table, superuser);
    Route route = as_superuser.route_to("/user/" + superuser.name);
    as_superuser.extend(route, 0755);
  });
}

std::shared_ptr<const File> FileSystem::State::hold_store() {
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const File> hold = store_hold.lock();
  if (!hold && workspace) store_hold = hold = std::make_shared<const File>(workspace->hold_store());
  return hold;
}

ContentPtr FileSystem::State::content_of(const Entry& file) {
  if (!workspace) {
    const std::scoped_lock lock(mutex);
    const auto found = scratch_contents.find(file.content);
    if (found == scratch_contents.end()) fail("File does not exist: {}", file.path);
    return found->second;
  }
  try {
    return workspace->store().open({file.content}).front();
  } catch (const Error& error) {
    fail("Could not obtain the blocks of {}: {}", file.path, error.what());
  }
}

Replicas FileSystem::State::completed(Replicas replicas, const Entry& file) const {
  const int wanted = std::min(file.replication, topology.nodes());
  Random random(seed, fmt::format("replicas of file {} from block {}", file.id, replicas.size()));
  replicas.resize(divide_up(file.size, file.block_size));
  for (std::vector<NodeId>& nodes : replicas) {
    std::erase_if(nodes, [&](NodeId node) { return node < 0 || node >= topology.nodes(); });
    if (count_of(nodes) < wanted) {
      const std::optional<NodeId> first = nodes.empty() ? std::nullopt : std::optional(nodes.front());
      for (const NodeId node : place_replicas(topology, wanted, first, random)) {
        if (std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
      }
    }
    nodes.resize(std::min(wanted, count_of(nodes)));
  }
  return replicas;
}

FileSystem::FileSystem(const Workspace& workspace, const Scenario& site)
    : FileSystem(workspace, site, variable_or("HADOOP_USER_NAME", login_name())) {}

FileSystem::FileSystem(const Workspace& workspace, const Scenario& site, std::string user)
    : state_(std::make_unique<State>(workspace, site, std::move(user))) {}

FileSystem::FileSystem(const Scenario& site, std::string user)
    : state_(std::make_unique<State>(std::nullopt, site, std::move(user))) {}

FileSystem::~FileSystem() {
  try {
    if (state_->has_written) state_->give_space_back();
  } catch (const std::exception&) {
    return;  // The contents stay on the list, for the next command that writes.
  }
}

const std::string& FileSystem::user() const { return state_->user.name; }

void FileSystem::set_umask(int umask) { state_->umask = umask; }

std::string FileSystem::absolute(std::string_view path) const {
  if (path.empty()) fail("Can not create a Path from an empty string");
  const UriParts parts = split_uri(path);
  if (!parts.scheme.empty() && parts.scheme != "hdfs") fail("{} is not a path in HDFS", in_quotes(path, 200));
  return resolve_path(home(), parts.path);
}

std::optional<FileStatus> FileSystem::status(const std::string& path) const {
  return state_->read([&]() -> std::optional<FileStatus> {
    Route route = state_->user.is_superuser ? state_->tree.route_towards(path) : state_->tree.route_to(path);
    if (!route.exists()) return std::nullopt;
    return route.last();
  });
}

std::vector<FileStatus> FileSystem::list(const std::string& folder) const { return list(folder, ""); }

std::vector<FileStatus> FileSystem::list(const std::string& folder, const std::string& prefix) const {
  std::vector<Entry> entries = state_->read([&] {
    const Entry entry = state_->tree.route_to_existing(folder).last();
    if (!entry.is_folder) return std::vector{entry};
    state_->user.require(may_read | may_enter, entry);
    return state_->table.children(entry, prefix);
  });
  return {std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end())};
}

std::vector<FileStatus> FileSystem::list_as_namenode(const std::string& folder) const {
  std::vector<FileStatus> children = list(folder);
  std::ranges::sort(children, is_listed_before, &FileStatus::path);
  return children;
}

std::vector<FileStatus> FileSystem::glob(const std::string& pattern) const {
  return expand_glob(pattern,
                     {[this](const auto& path) { return status(path); },
                      [this](const auto& folder, const auto& prefix) { return list(folder, prefix); }});
}

ContentPtr FileSystem::open(const std::string& path) const {
  const std::shared_ptr<const File> hold = state_->hold_store();
  const Entry file = state_->read([&] { return state_->tree.route_to_file(path).last(); });
  state_->user.require(may_read, file);
  ContentPtr content = state_->content_of(file);
  if (content->size() <= ContentStore::largest_small_content) return content;
  return {std::make_shared<std::pair<ContentPtr, std::shared_ptr<const File>>>(content, hold), content.get()};
}

Replicas FileSystem::replicas(const std::string& path) const {
  return state_->read([&] {
    const Entry file = state_->tree.route_to_file(path).last();
    state_->user.require(may_read, file);
    // A cluster's file may have been given other nodes since.
    return state_->completed(state_->table.replicas(file), file);
  });
}

Usage FileSystem::usage(const std::string& path) const {
  return state_->read([&] {
    const Entry entry = state_->tree.route_to_existing(path).last();
    state_->tree.require_throughout(may_read | may_enter, entry, true);
    return entry.usage;
  });
}

std::int64_t FileSystem::used_bytes() const {
  return state_->read([&] { return state_->table.root().usage.replicated_bytes; });
}

bool FileSystem::may_access(const std::string& path, int access) const {
  const std::optional<FileStatus> found = status(path);
  return found && state_->user.may(access, *found);
}

void FileSystem::walk(const std::string& path,
                      const std::function<void(const FileStatus&, const Replicas&)>& visit) const {
  state_->read([&] {
    for (std::vector waiting = {state_->tree.route_to_existing(path).last()}; !waiting.empty();) {
      const Entry entry = std::move(waiting.back());
      waiting.pop_back();
      visit(entry, entry.is_folder ? Replicas() : state_->completed(state_->table.replicas(entry), entry));
      if (!entry.is_folder) continue;
      state_->user.require(may_read | may_enter, entry);
      std::vector<Entry> children = state_->table.children(entry);
      std::ranges::sort(children, is_listed_before, &Entry::path);
      std::ranges::reverse(children);
      std::ranges::move(children, std::back_inserter(waiting));
    }
  });
}

void FileSystem::check_may_create(const std::string& path) const {
  state_->read([&] {
    const Route route = state_->tree.route_to(path);
    if (route.exists()) fail("{} already exists", path);
    state_->tree.require_may_extend(route);
  });
}

}  // namespace mrlab
