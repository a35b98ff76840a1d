#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/content.h"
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
};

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
    Replicas replicas;
  };

  // `site` gives the cluster and its settings. The user is HADOOP_USER_NAME, or else the login name.
  FileSystem(const Workspace& workspace, const Scenario& site);
  ~FileSystem();

  const std::string& user() const;
  // Takes what a user may type: a relative path, an absolute one, or hdfs://any-host:port/path.
  std::string absolute(std::string_view path) const;

  // These take absolute paths. Lists are in name order.
  std::optional<FileStatus> status(const std::string& path) const;
  std::vector<FileStatus> list(const std::string& folder) const;
  std::vector<FileStatus> glob(const std::string& pattern) const;
  // Stays readable while this lives, even if the file is deleted.
  ContentPtr open(const std::string& path) const;
  Replicas replicas(const std::string& path) const;

  // Fails unless the user could create `path` and its missing parents.
  void check_may_create(const std::string& path) const;
  // A new folder with its files and missing parents, whole or not at all.
  void create_folder_with(const std::string& path, const std::vector<NewFile>& files);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrlab
