#include <algorithm>

#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "filesystem/file_system.h"
#include "filesystem/paths.h"
#include "filesystem/state.h"

// Bytes go into the store first, and names into the table after, so a killed command leaves no part of a
// file.
namespace mrlab {
namespace {

constexpr int most_replicas = 512;
// Finding out whether anything else has a content means reading every recording, so small change adds up
// first.
constexpr std::int64_t bytes_worth_giving_back = 256 << 10;

class JoinedContent : public Content {
 public:
  JoinedContent(ContentPtr first, ContentPtr second) : first_(std::move(first)), second_(std::move(second)) {}
  std::int64_t size() const override { return first_->size() + second_->size(); }
  void read_at(std::int64_t offset, std::span<char> into) const override {
    const std::int64_t in_first = std::clamp<std::int64_t>(first_->size() - offset, 0, std::ssize(into));
    if (in_first > 0) first_->read_at(offset, into.first(in_first));
    if (in_first < std::ssize(into))
      second_->read_at(offset + in_first - first_->size(), into.subspan(in_first));
  }

 private:
  ContentPtr first_;
  ContentPtr second_;
};

// Contents in the store that no entry has yet. If the process dies, the staging folder calls for a clean-up.
class NewContents {
 public:
  template <class State>
  NewContents(State& state, const std::vector<ContentPtr>& contents) : hold_(state.hold_store()) {
    if (!state.workspace) {
      const std::scoped_lock lock(state.mutex);
      for (const ContentPtr& content : contents)
        state.scratch_contents[hashes_.emplace_back(std::to_string(++state.scratch_names_given))] = content;
      return;
    }
    // NOLINTNEXTLINE(modernize-make-unique): a temporary folder cannot be moved.
    staging_.reset(new TemporaryFolder(state.workspace->new_staging_folder()));
    const ContentStore store = state.workspace->store();
    ContentStore::Batch batch(store, staging_->path());
    const Monitor monitor;
    for (const ContentPtr& content : contents) hashes_.push_back(batch.add(content, monitor));
    batch.commit();
  }
  const std::string& hash(std::size_t index) const { return hashes_[index]; }

 private:
  std::shared_ptr<const File> hold_;
  std::unique_ptr<TemporaryFolder> staging_;
  std::vector<std::string> hashes_;
};

void check_layout(const std::string& path, std::int64_t size, std::int64_t block_size, int replication) {
  if (replication > most_replicas)
    fail("Requested replication factor of {} exceeds maximum of {} for {}", replication, most_replicas, path);
  if (size > limits::input_bytes)
    fail("{} would be over {}, which is the limit", path, byte_size(limits::input_bytes));
  if (replication < 1 || block_size < 1) fail("{} needs a replication and a block size of 1 or more", path);
  if (const std::int64_t blocks = divide_up(size, block_size); blocks > limits::blocks) {
    fail("a block size of {} makes {} blocks of {}, and the limit is {}; raise dfs.blocksize",
         byte_size(block_size), with_commas(blocks), path, with_commas(limits::blocks));
  }
}

}  // namespace

void FileSystem::State::add_files(const std::string& folder, const std::vector<NewFile>& files,
                                  IfExists if_exists, bool is_new_folder) {
  std::vector<ContentPtr> contents;
  for (const NewFile& file : files) {
    check_layout(child_of(folder, file.name), file.content->size(), file.block_size, file.replication);
    contents.push_back(file.content);
  }
  const auto checked_route = [&] {
    Route route = tree.route_to(folder);
    if (!route.last().is_folder) fail("{} (is not a directory)", folder);
    if (is_new_folder && route.exists()) fail("{} already exists", folder);
    user.require(may_write, route.last());
    return route;
  };
  const auto add = [&](const NewFile& file, const std::string& hash) {
    Entry entry;
    entry.path = resolve_path(folder, file.name);
    Route route = tree.route_to(parent_of(entry.path));
    tree.extend(route, 0777 & ~umask);
    if (const Route old = tree.route_to(entry.path); old.exists()) {
      if (if_exists == IfExists::fail || old.found.back().is_folder) fail("`{}': File exists", entry.path);
      user.require_may_detach(old.found.back(), route.last());
      tree.detach(old);
      table.erase(old.found.back());
    }
    entry.content = hash;
    entry.size = file.content->size();
    entry.block_size = file.block_size;
    entry.replication = file.replication;
    entry.owner = user.name;
    entry.group = route.last().group;
    entry.permissions = file.permissions & ~umask;
    entry.modified_ms = entry.accessed_ms = now_ms();
    tree.attach(route.found, entry);
    table.set_replicas(entry, completed(file.replicas, entry));
  };

  read(checked_route);  // Before copying any bytes.
  const NewContents stored(*this, contents);
  try {
    write([&] {
      Route route = checked_route();
      tree.extend(route, 0777 & ~umask);
      for (std::size_t i = 0; i < files.size(); ++i) add(files[i], stored.hash(i));
    });
  } catch (const Error&) {
    write([&] {
      for (std::size_t i = 0; i < files.size(); ++i) table.release(stored.hash(i), contents[i]->size());
    });
    throw;
  }
}

void FileSystem::State::give_space_back() {
  if (read([&] { return table.released_bytes(); }) < bytes_worth_giving_back) return;
  auto released = read([&] { return table.released(); });
  if (workspace && !workspace->try_discard(released.first)) return;
  write([&] {
    for (const std::string& name : released.first) scratch_contents.erase(name);
    table.forget_released(released.second);
  });
}

void FileSystem::create_folder_with(const std::string& path, const std::vector<NewFile>& files) {
  state_->add_files(path, files, IfExists::fail, true);
}

void FileSystem::create_files(const std::string& folder, const std::vector<NewFile>& files,
                              IfExists if_exists) {
  state_->add_files(folder, files, if_exists, false);
}

void FileSystem::create_file(const std::string& path, int permissions, std::int64_t block_size,
                             int replication) {
  create_files(parent_of(path),
               {{last_name(path), content_of_bytes(""), block_size, replication, {}, permissions}},
               IfExists::replace);
}

void FileSystem::make_folder(const std::string& path, int permissions) {
  state_->write([&] {
    Route route = state_->tree.route_to(path);
    state_->tree.extend(route, permissions & ~state_->umask);
  });
}

void FileSystem::append(const std::string& path, const ContentPtr& content) {
  State& state = *state_;
  const std::shared_ptr<const File> hold = state.hold_store();
  // Copies outside any transaction, and starts again if another command changed the file meanwhile.
  for (bool is_done = false; !is_done;) {
    const Entry old = state.read([&] { return state.tree.route_to_file(path).last(); });
    state.user.require(may_write, old);
    const ContentPtr joined = std::make_shared<JoinedContent>(state.content_of(old), content);
    check_layout(path, joined->size(), old.block_size, old.replication);
    const NewContents stored(state, {joined});
    is_done = state.write([&] {
      Route route = state.tree.route_towards(path);
      Entry& file = route.last();
      if (!route.exists() || file.id != old.id || file.content != old.content) {
        state.table.release(stored.hash(0), joined->size());
        return false;
      }
      state.table.release(old.content, old.size);
      file.content = stored.hash(0);
      file.size = joined->size();
      file.modified_ms = now_ms();
      state.tree.update_file(route);
      state.table.set_replicas(file, state.completed(state.table.replicas(file), file));
      return true;
    });
  }
}

bool FileSystem::rename(const std::string& from, const std::string& to) {
  return state_->write([&] {
    Route source = state_->tree.route_to(from);
    Route target = state_->tree.route_to(to);
    if (!source.exists() || from == "/") return false;
    state_->user.require_may_detach(source.last(), source.above_last().back());
    state_->tree.require_may_extend(target);
    if (target.missing.size() != 1 || is_within(to, from)) return false;
    state_->tree.detach(source);
    source.last().path = to;
    state_->tree.attach(target.found, source.last());
    return true;
  });
}

bool FileSystem::remove(const std::string& path, bool recursive) {
  if (!state_->workspace) state_->give_space_back();
  return state_->write([&] {
    Route route = state_->tree.route_to(path);
    if (!route.exists() || path == "/") return false;
    const Entry& entry = route.last();
    state_->user.require_may_detach(entry, route.above_last().back());
    state_->tree.require_throughout(may_read | may_write | may_enter, entry, false);
    if (!recursive && entry.usage.folders + entry.usage.files > 1)
      fail("`{} is non empty': Directory is not empty", path);
    state_->tree.detach(route);
    state_->table.erase(entry);
    return true;
  });
}

void FileSystem::set_permissions(const std::string& path, int permissions) {
  state_->write([&] {
    Entry entry = state_->tree.route_to_existing(path).last();
    state_->user.require_owner(entry);
    entry.permissions = permissions & (sticky_bit | 0777);
    state_->table.update(entry);
  });
}

void FileSystem::set_owner(const std::string& path, const std::string& owner, const std::string& group) {
  state_->write([&] {
    Entry entry = state_->tree.route_to_existing(path).last();
    state_->user.require_owner(entry);
    state_->user.require_may_give(owner, group);
    if (!owner.empty()) entry.owner = owner;
    if (!group.empty()) entry.group = group;
    state_->table.update(entry);
  });
}

void FileSystem::set_times(const std::string& path, std::int64_t modified_ms, std::int64_t accessed_ms) {
  state_->write([&] {
    Entry entry = state_->tree.route_to_existing(path).last();
    state_->user.require(may_write, entry);
    entry.modified_ms = modified_ms;
    entry.accessed_ms = accessed_ms;
    state_->table.update(entry);
  });
}

void FileSystem::set_replicas(const std::vector<std::pair<std::string, Replicas>>& files) {
  state_->write([&] {
    for (const auto& [path, replicas] : files) {
      Route route = state_->tree.route_towards(path);
      if (route.exists() && !route.last().is_folder)
        state_->table.set_replicas(route.last(), state_->completed(replicas, route.last()));
    }
  });
}

void FileSystem::set_replication(const std::string& path, int replication) {
  state_->write([&] {
    Route route = state_->tree.route_to_file(path);
    Entry& file = route.last();
    check_layout(path, file.size, file.block_size, replication);
    state_->user.require(may_write, file);
    file.replication = replication;
    state_->tree.update_file(route);
    state_->table.set_replicas(file, state_->completed(state_->table.replicas(file), file));
  });
}

}  // namespace mrlab
