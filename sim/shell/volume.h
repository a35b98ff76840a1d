#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filesystem/file_system.h"

namespace mrlab::shell {

// Which attributes a copy takes from its source.
struct Preserved {
  bool times = false;
  bool owner = false;
  bool permissions = false;
};

// What reading and copying need of HDFS and of this machine's disk alike. Paths are absolute.
class Volume {
 public:
  virtual ~Volume() = default;

  virtual std::string working_folder() const = 0;
  virtual std::string uri_of(const std::string& path) const = 0;
  virtual std::optional<FileStatus> status(const std::string& path) const = 0;
  // May leave out the children whose names do not start with `prefix`.
  virtual std::vector<FileStatus> list(const std::string& folder, const std::string& prefix) const = 0;
  virtual ContentPtr open(const std::string& path) const = 0;

  virtual void make_folder(const std::string& path) = 0;
  // Each file appears whole or not at all.
  virtual void create_files(const std::string& folder, const std::vector<FileSystem::NewFile>& files,
                            FileSystem::IfExists if_exists) = 0;
  virtual void copy_attributes(const FileStatus& from, const std::string& path, Preserved which) = 0;
};

std::unique_ptr<Volume> hdfs_volume(FileSystem& files);
// What can be read only once, such as a pipe, is copied into `scratch_folder`.
std::unique_ptr<Volume> local_volume(Path scratch_folder);

// The rest of `in`, kept in a file without a name.
ContentPtr content_of_stream(std::istream& in, const Path& scratch_folder);

}  // namespace mrlab::shell
