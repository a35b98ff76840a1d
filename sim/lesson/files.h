#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "box/trial.h"

// Small sets of files: lessons and submissions.
namespace mrlab {

struct FileLimits {
  std::int64_t bytes = 32 << 20;
  int files = 2000;
};
using FileFilter = std::function<bool(const std::string& path)>;

// These pass over links, hidden files, __MACOSX and the folders that tools make. Paths are relative, and free
// of `..`.
Files read_folder(const Path& folder, const FileFilter& is_wanted = {}, FileLimits limits = {});
Files unzip(std::string_view bytes, const FileFilter& is_wanted = {}, FileLimits limits = {});
bool is_clutter(const Path& relative_path);
// In any letter case.
bool has_ending(std::string_view name, std::string_view ending);

// What lies in this folder of theirs.
Files within(const Files& files, const std::string& folder);
void add_within(Files& files, const std::string& folder, const Files& more);

// The same files always give the same bytes. Scripts and programs are marked as executable.
std::string zip_of(const Files& files);
// A folder, or a zip if it is named so. It appears whole, and only where nothing is but an empty folder.
void write_new(const Path& target, const Files& files);

// As an editor on any system saved it: without its byte order mark and carriage returns, and from UTF-16 if
// it is that.
std::string plain_text(std::string_view bytes);

}  // namespace mrlab
