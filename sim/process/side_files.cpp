#include "process/side_files.h"

#include <system_error>

#include "base/error.h"

namespace mrlab {

namespace fs = std::filesystem;

SideFiles::SideFiles(const Path& scratch_folder, std::map<std::string, ContentPtr> files)
    : root_(fs::absolute(scratch_folder), "tasks-"), files_(std::move(files)) {
  make_folders(root_.path() / "files");
  for (const auto& [name, content] : files_) {
    const Path copy = root_.path() / "files" / name;
    make_folders(copy.parent_path());
    content->copy_to(File::create(copy));
    fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_exec);
  }
}

SideFiles::Folder::Folder(const SideFiles& files) : TemporaryFolder(files.root_.path(), "task-") {
  for (const auto& entry : fs::directory_iterator(files.root_.path() / "files")) {
    std::error_code error;
    fs::create_symlink(entry.path(), path() / entry.path().filename(), error);
    if (error) fail("cannot write in {}: {}", path().string(), error.message());
  }
}

}  // namespace mrlab
