#include "shell/trash.h"

#include <fmt/core.h>

#include <ctime>
#include <ostream>

#include "base/error.h"
#include "filesystem/paths.h"
#include "hdfs/hdfs.h"
#include "shell/formats.h"

namespace mrlab::shell {
namespace {

constexpr const char* checkpoint_pattern = "%y%m%d%H%M%S";

std::optional<std::int64_t> time_of_checkpoint(const std::string& name) {
  std::tm parts{};
  parts.tm_isdst = -1;
  if (::strptime(name.c_str(), checkpoint_pattern, &parts) == nullptr) return std::nullopt;
  return std::int64_t{1000} * std::mktime(&parts);
}

}  // namespace

bool Trash::take(const std::string& path) {
  if (interval_ms_ <= 0 || is_within(path, root_)) return false;
  if (is_within(root_, path))
    fail("Cannot move \"{}\" to the trash, as it contains the trash. Consider using -skipTrash option",
         hdfs_uri(path));
  std::string target = root_ + "/Current" + path;
  try {
    const std::string first_choice = child_of(make_room_for(parent_of(path)), last_name(path));
    for (target = first_choice; files_.status(target);) target = first_choice + std::to_string(now_ms());
    if (!files_.rename(path, target)) fail("another command changed one of them");
  } catch (const Error& error) {
    fail("Failed to move {} to trash {}: {}", hdfs_uri(path), hdfs_uri(target), error.what());
  }
  log(fmt::format("Moved: '{}' to trash at: {}", hdfs_uri(path), hdfs_uri(target)));
  return true;
}

// The folder's likeness within Current. Where a file has one of the names, the name gets the time added.
std::string Trash::make_room_for(const std::string& folder) {
  std::string likeness = root_ + "/Current";
  for (const std::string& name : names_in(folder)) {
    likeness = child_of(likeness, name);
    if (const std::optional<FileStatus> found = files_.status(likeness); found && !found->is_folder)
      likeness += std::to_string(now_ms());
  }
  files_.make_folder(likeness, 0700);
  return likeness;
}

void Trash::checkpoint() {
  const std::string current = root_ + "/Current";
  const std::string first_choice = child_of(root_, local_time(now_ms(), checkpoint_pattern));
  std::string name = first_choice;
  for (int attempt = 1; files_.status(name); ++attempt) name = fmt::format("{}-{}", first_choice, attempt);
  if (files_.status(current) && files_.rename(current, name)) log("Created trash checkpoint: " + name);
}

void Trash::delete_all() {
  checkpoint();
  delete_checkpoints_older_than(std::nullopt);
}

void Trash::delete_checkpoints_older_than(std::optional<std::int64_t> age_ms) {
  if (!files_.status(root_)) return;
  for (const FileStatus& child : files_.list(root_)) {
    const std::optional<std::int64_t> time = time_of_checkpoint(last_name(child.path));
    if (child.is_folder && time && (!age_ms || now_ms() - *age_ms > *time) && files_.remove(child.path, true))
      log("Deleted trash checkpoint: " + child.path);
  }
}

void Trash::log(std::string_view message) { log_ << log_line("fs.TrashPolicyDefault", message); }

}  // namespace mrlab::shell
