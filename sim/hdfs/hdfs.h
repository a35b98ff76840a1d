#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/content.h"
#include "hdfs/layout.h"
#include "kernel/random.h"

namespace mrlab {

// The full URI of an absolute path, as Hadoop's messages and split records spell it.
std::string hdfs_uri(std::string_view path);

// A file system in memory: a tree of names, and files cut into replicated blocks. Paths are absolute.
class Hdfs {
 public:
  struct Entry {
    std::string path;
    std::optional<FileId> file;  // none for a folder
  };

  Hdfs(Topology topology, std::uint64_t seed) : topology_(topology), random_(seed, "placement") {}

  // Both make missing parents.
  void make_folder(const std::string& path);
  FileId create(const std::string& path, ContentPtr content, std::int64_t block_size, int replication,
                std::optional<NodeId> writer = std::nullopt);

  // A file whose blocks already have their nodes.
  FileId adopt(const std::string& path, ContentPtr content, std::int64_t block_size,
               const std::vector<std::vector<NodeId>>& replicas);

  void set_replicas(BlockId block, std::vector<NodeId> nodes) {
    layout_.blocks[block].replicas = std::move(nodes);
  }

  // Frees the name, and those of files above it. The layout keeps their blocks.
  void forget(const std::string& path);

  // None for a folder. The path must exist.
  std::optional<FileId> file_at(const std::string& path) const { return entries_.at(split_path(path)); }
  bool exists(const std::string& path) const { return entries_.contains(split_path(path)); }
  // A folder's children, by name.
  std::vector<Entry> list(const std::string& folder) const;

  const Layout& layout() const { return layout_; }
  // By FileId.
  const std::vector<ContentPtr>& contents() const { return contents_; }

 private:
  using ParentAndName = std::pair<std::string, std::string>;
  static ParentAndName split_path(const std::string& path);

  Topology topology_;
  Random random_;
  std::map<ParentAndName, std::optional<FileId>> entries_;
  Layout layout_;
  std::vector<ContentPtr> contents_;
};

}  // namespace mrlab
