#include "shell/volume.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "base/error.h"
#include "base/platform.h"
#include "filesystem/paths.h"
#include "hdfs/hdfs.h"

namespace mrlab::shell {
namespace {

class SpooledContent : public Content {
 public:
  SpooledContent(std::istream& in, const Path& folder) : file_(File::create_unnamed(folder)) {
    std::string piece(256 << 10, '\0');
    while (in.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      file_.write_at(size_, std::string_view(piece).substr(0, in.gcount()));
      size_ += in.gcount();
    }
    if (in.bad()) fail("cannot read the input to its end");
  }
  std::int64_t size() const override { return size_; }
  void read_at(std::int64_t offset, std::span<char> into) const override { file_.read_at(offset, into); }

 private:
  File file_;
  std::int64_t size_ = 0;
};

class HdfsVolume : public Volume {
 public:
  explicit HdfsVolume(FileSystem& files) : files_(files) {}

  std::string working_folder() const override { return files_.home(); }
  std::string uri_of(const std::string& path) const override { return hdfs_uri(path); }
  std::optional<FileStatus> status(const std::string& path) const override { return files_.status(path); }
  std::vector<FileStatus> list(const std::string& folder, const std::string& prefix) const override {
    std::vector<FileStatus> children = files_.list(folder, prefix);
    std::ranges::sort(children, is_listed_before, &FileStatus::path);
    return children;
  }
  ContentPtr open(const std::string& path) const override { return files_.open(path); }
  void make_folder(const std::string& path) override { files_.make_folder(path); }
  void create_files(const std::string& folder, const std::vector<FileSystem::NewFile>& files,
                    FileSystem::IfExists if_exists) override {
    files_.create_files(folder, files, if_exists);
  }
  void copy_attributes(const FileStatus& from, const std::string& path, Preserved which) override {
    if (which.times) files_.set_times(path, from.modified_ms, from.accessed_ms);
    if (which.owner) files_.set_owner(path, from.owner, from.group);
    if (which.permissions) files_.set_permissions(path, from.permissions);
  }

 private:
  FileSystem& files_;
};

// Looks up each user or group once.
template <class Record, auto LookUp, char* Record::* Name>
class NameCache {
 public:
  const std::string& operator[](unsigned id) {
    const auto [entry, is_new] = names_.try_emplace(id);
    if (is_new) {
      Record record{};
      Record* found = nullptr;
      std::array<char, 16'384> strings{};
      LookUp(id, &record, strings.data(), strings.size(), &found);
      entry->second = found != nullptr ? found->*Name : std::to_string(id);
    }
    return entry->second;
  }

 private:
  std::map<unsigned, std::string> names_;
};

class LocalVolume : public Volume {
 public:
  explicit LocalVolume(Path scratch_folder) : scratch_folder_(std::move(scratch_folder)) {}

  std::string working_folder() const override { return std::filesystem::current_path(); }
  std::string uri_of(const std::string& path) const override { return "file:" + path; }

  std::optional<FileStatus> status(const std::string& path) const override {
    struct stat found{};
    if (::stat(path.c_str(), &found) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
      fail_with_errno("read", path);
    }
    constexpr std::int64_t local_block_size = 32 << 20;
    return FileStatus{path,
                      S_ISDIR(found.st_mode),
                      found.st_size,
                      local_block_size,
                      1,
                      users_[found.st_uid],
                      groups_[found.st_gid],
                      static_cast<int>(found.st_mode & (sticky_bit | 0777)),
                      platform::modified_ns(found) / 1'000'000,
                      found.st_atime * 1000};
  }

  std::vector<FileStatus> list(const std::string& folder, const std::string& /*prefix*/) const override {
    std::vector<FileStatus> children;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      if (std::optional<FileStatus> child = status(entry.path())) children.push_back(std::move(*child));
    }
    if (error) fail("cannot read {}: {}", folder, error.message());
    std::ranges::sort(children, {}, &FileStatus::path);
    return children;
  }

  ContentPtr open(const std::string& path) const override {
    // Files in /proc claim to be empty.
    if (std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path))
      return content_of_file(path);
    std::ifstream in(path, std::ios::binary);
    if (!in) fail_with_errno("read", path);
    if (in.peek() == std::ifstream::traits_type::eof() && !in.bad()) return content_of_bytes("");
    return content_of_stream(in, scratch_folder_);
  }

  void make_folder(const std::string& path) override { make_folders(path); }

  void create_files(const std::string& folder, const std::vector<FileSystem::NewFile>& files,
                    FileSystem::IfExists if_exists) override {
    const TemporaryFolder staging(folder, "._COPYING_");
    for (const FileSystem::NewFile& file : files) {
      const Path target = Path(folder) / file.name;
      // Renaming onto a device such as /dev/null would replace the device.
      const bool may_replace = if_exists == FileSystem::IfExists::replace && is_regular_file(target);
      if (!may_replace && (exists(target) || exists(staging.path() / file.name)))
        fail("`{}': File exists", target.string());
      file.content->copy_to(File::create(staging.path() / file.name));
    }
    for (const auto& entry : std::filesystem::directory_iterator(staging.path()))
      move_file(entry.path(), folder / entry.path().filename());
  }

  // HDFS's owners and groups are not this machine's, and stay behind.
  void copy_attributes(const FileStatus& from, const std::string& path, Preserved which) override {
    const auto time_of = [](std::int64_t ms) { return timespec{ms / 1000, ms % 1000 * 1'000'000}; };
    const std::array times = {time_of(from.accessed_ms), time_of(from.modified_ms)};
    if ((which.times && ::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) ||
        (which.permissions && ::chmod(path.c_str(), from.permissions) != 0)) {
      fail_with_errno("change", path);
    }
  }

 private:
  Path scratch_folder_;
  mutable NameCache<passwd, ::getpwuid_r, &passwd::pw_name> users_;
  mutable NameCache<group, ::getgrgid_r, &group::gr_name> groups_;
};

}  // namespace

std::unique_ptr<Volume> hdfs_volume(FileSystem& files) { return std::make_unique<HdfsVolume>(files); }

std::unique_ptr<Volume> local_volume(Path scratch_folder) {
  return std::make_unique<LocalVolume>(std::move(scratch_folder));
}

ContentPtr content_of_stream(std::istream& in, const Path& scratch_folder) {
  return std::make_shared<SpooledContent>(in, scratch_folder);
}

}  // namespace mrlab::shell
