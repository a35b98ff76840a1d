#include "shell/copier.h"

#include <algorithm>
#include <utility>

#include "filesystem/paths.h"

namespace mrlab::shell {
namespace {

constexpr std::size_t most_files_together = 1000;
constexpr std::int64_t most_bytes_together = 32 << 20;

}  // namespace

void Copier::copy(const Item& source, const Item& target, bool removes_source) {
  if (source.is_folder()) {
    flush();
    call_.attempt([&] { copy_folder(source, target, removes_source); });
    return;
  }
  if (!pending_.empty() && parent_of(pending_.back().target.path) != parent_of(target.path)) flush();
  pending_.push_back({source, target, removes_source});
  pending_bytes_ += source.status->size;
  if (pending_.size() >= most_files_together || pending_bytes_ >= most_bytes_together) flush();
}

void Copier::copy_folder(const Item& source, const Item& target, bool removes_source) {
  if (rules_.removes_sources && target.is_folder()) target.fail_with(already_exists);
  if (target.status && !target.is_folder()) target.fail_with(not_a_folder);
  if (!target.status) target.volume->make_folder(target.path);
  // Moving a link to a folder takes the link away, and leaves what it leads to.
  const bool removes_children = removes_source && !std::filesystem::is_symlink(source.path);
  for (const Item& child : source.children())
    call_.attempt([&] { copy(child, target.child(last_name(child.path)), removes_children); });
  flush();
  finish({source, target, removes_source});
}

void Copier::flush() {
  const std::vector<Pending> files = std::exchange(pending_, {});
  pending_bytes_ = 0;
  const bool is_written = files.size() > 1 && try_to_write_together(files);
  for (const Pending& file : files) {
    call_.attempt([&] {
      if (!is_written) {
        Item target = file.target;
        target.status = target.volume->status(target.path);  // One of the others may have had the same name.
        write(file.source.open(), target);
      }
      finish(file);
    });
  }
}

// After a failure the files go one by one, so that each gets its own message.
bool Copier::try_to_write_together(const std::vector<Pending>& files) const {
  const auto is_plain = [&](const Pending& file) {
    // A pipe could not be read a second time.
    const bool is_rereadable =
        !call_.is_local(file.source) || std::filesystem::is_regular_file(file.source.path);
    return is_rereadable && may_write_to(file.target);
  };
  try {
    if (!std::ranges::all_of(files, is_plain)) return false;
    std::vector<FileSystem::NewFile> new_files;
    new_files.reserve(files.size());
    for (const Pending& file : files) new_files.push_back(new_file(file.source.open(), file.target));
    const Item& target = files.front().target;
    target.volume->create_files(parent_of(target.path), new_files, if_exists());
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Copier::write(const ContentPtr& content, const Item& target) const {
  if (!may_write_to(target)) target.fail_with(already_exists);
  target.volume->create_files(parent_of(target.path), {new_file(content, target)}, if_exists());
}

void Copier::finish(const Pending& copied) const {
  copied.target.volume->copy_attributes(*copied.source.status, copied.target.path, rules_.preserved);
  if (std::error_code error; copied.removes_source && !std::filesystem::remove(copied.source.path, error))
    fail("cannot remove {}: {}", copied.source.shown, error.message());
}

bool Copier::may_write_to(const Item& target) const {
  return !target.status || (rules_.replaces && !target.is_folder());
}

FileSystem::NewFile Copier::new_file(ContentPtr content, const Item& target) const {
  return {last_name(target.path),
          std::move(content),
          layout_.block_size,
          rules_.has_one_replica ? 1 : layout_.replication,
          {}};
}

FileSystem::IfExists Copier::if_exists() const {
  return rules_.replaces ? FileSystem::IfExists::replace : FileSystem::IfExists::fail;
}

}  // namespace mrlab::shell
