#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/content.h"
#include "base/environment.h"
#include "cluster/topology.h"
#include "recording/workspace.h"
#include "scenario/scenario.h"

namespace mrlab {

struct FileStatus {
  std::string path;  // absolute
  bool is_folder = false;
  std::int64_t size = 0;
  std::int64_t block_size = 0;
  int replication = 0;
  std::string owner;
  std::string group;
  int permissions = 0;
  std::int64_t modified_ms = 0;
  std::int64_t accessed_ms = 0;
  std::int64_t id = 0;  // stays through renames
};

// What a file or folder holds, itself included.
struct Usage {
  std::int64_t folders = 0;
  std::int64_t files = 0;
  std::int64_t bytes = 0;
  std::int64_t replicated_bytes = 0;
};

// Permission bits, for one class of users.
inline constexpr int may_read = 4;
inline constexpr int may_write = 2;
inline constexpr int may_enter = 1;
inline constexpr int sticky_bit = 01000;

// "rwxr-xr-t"
std::string permission_text(int permissions);
// The name of the user who runs this process.
std::string login_name();

// For each block of a file, its nodes in pipeline order.
using Replicas = std::vector<std::vector<NodeId>>;

// A cluster's lasting HDFS, as one user sees it. Each operation is one short transaction, so several
// processes may use it at once. A failure is an Error with Hadoop's message.
class FileSystem {
 public:
  struct NewFile {
    std::string name;
    ContentPtr content;
    std::int64_t block_size;
    int replication;
    Replicas replicas;  // when empty, they are placed as for a client outside the cluster
    int permissions = 0666;
  };
  enum class IfExists : std::uint8_t { fail, replace };

  // `site` gives the cluster and its settings. The user is HADOOP_USER_NAME, or else the login name.
  FileSystem(const Workspace& workspace, const Scenario& site);
  FileSystem(const Workspace& workspace, const Scenario& site, std::string user);
  // A scratch HDFS, which goes with this object. Its superuser is `user`.
  FileSystem(const Scenario& site, std::string user);
  ~FileSystem();

  const std::string& user() const;
  std::string home() const { return "/user/" + user(); }
  // The permissions that new files and folders lack; 022 at first.
  void set_umask(int umask);
  // Takes what a user may type: a relative path, an absolute one, or hdfs://any-host:port/path.
  std::string absolute(std::string_view path) const;

  // These take absolute paths. Lists are in name order.
  std::optional<FileStatus> status(const std::string& path) const;
  std::vector<FileStatus> list(const std::string& folder) const;
  // In the NameNode's order instead.
  std::vector<FileStatus> list_as_namenode(const std::string& folder) const;
  std::vector<FileStatus> glob(const std::string& pattern) const;
  // Stays readable while it lives, even if the file is deleted. Workspace::remove() may wait for it to go.
  ContentPtr open(const std::string& path) const;
  Replicas replicas(const std::string& path) const;
  // Only the children whose names start with `prefix`.
  std::vector<FileStatus> list(const std::string& folder, const std::string& prefix) const;
  Usage usage(const std::string& path) const;
  // Of the whole HDFS, with every replica that is asked for. Any user may know it.
  std::int64_t used_bytes() const;
  bool may_access(const std::string& path, int access) const;
  // Visits every file and folder from `path` down, parents first. `visit` must not use this.
  void walk(const std::string& path,
            const std::function<void(const FileStatus&, const Replicas&)>& visit) const;

  // Fails unless the user could create `path` and its missing parents.
  void check_may_create(const std::string& path) const;
  // A new folder with its files and missing parents, whole or not at all.
  void create_folder_with(const std::string& path, const std::vector<NewFile>& files);
  // Files in `folder`, which is made if it is missing: all of them or none.
  void create_files(const std::string& folder, const std::vector<NewFile>& files, IfExists if_exists);
  // An empty file, with its missing parents, in place of any file there.
  void create_file(const std::string& path, int permissions, std::int64_t block_size, int replication);
  // With its missing parents. The folder may exist.
  void make_folder(const std::string& path, int permissions = 0777);
  void append(const std::string& path, const ContentPtr& content);
  // False when `to` exists, has no parent, or lies within `from`.
  bool rename(const std::string& from, const std::string& to);
  // False for the root and for a missing path.
  bool remove(const std::string& path, bool recursive);

  void set_permissions(const std::string& path, int permissions);
  // An empty name changes nothing.
  void set_owner(const std::string& path, const std::string& owner, const std::string& group);
  void set_times(const std::string& path, std::int64_t modified_ms, std::int64_t accessed_ms);
  void set_replication(const std::string& path, int replication);
  // For files whose writers have become known. Passes over those that have gone.
  void set_replicas(const std::vector<std::pair<std::string, Replicas>>& files);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrlab
