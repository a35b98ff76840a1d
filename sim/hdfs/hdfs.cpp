#include "hdfs/hdfs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "hdfs/placement.h"

namespace mrlab {

std::string hdfs_uri(std::string_view path) { return fmt::format("hdfs://localhost:9000{}", path); }

Hdfs::ParentAndName Hdfs::split_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return {path.substr(0, slash), path.substr(slash + 1)};
}

void Hdfs::make_folder(const std::string& path) {
  for (std::string folder = path; !folder.empty(); folder = split_path(folder).first) {
    const auto [entry, is_new] = entries_.try_emplace(split_path(folder));
    if (entry->second) fail("{} is a file, and cannot be a folder too", hdfs_uri(folder));
    if (!is_new) return;
  }
}

FileId Hdfs::create(const std::string& path, ContentPtr content, std::int64_t block_size, int replication,
                    std::optional<NodeId> writer) {
  if (exists(path)) fail("{} already exists", hdfs_uri(path));
  const std::int64_t size = content->size();
  const std::int64_t blocks = count_of(layout_.blocks) + divide_up(size, block_size);
  if (blocks > limits::blocks) {
    fail("a block size of {} makes at least {} blocks, and the limit is {}; raise dfs.blocksize",
         byte_size(block_size), with_commas(blocks), with_commas(limits::blocks));
  }

  make_folder(split_path(path).first);
  const FileId id = count_of(layout_.files);
  entries_[split_path(path)] = id;
  layout_.files.push_back({path, size, block_size, count_of(layout_.blocks)});
  contents_.push_back(std::move(content));
  for (std::int64_t offset = 0; offset < size; offset += block_size) {
    layout_.blocks.push_back({id, offset, std::min(block_size, size - offset),
                              place_replicas(topology_, replication, writer, random_)});
  }
  return id;
}

FileId Hdfs::adopt(const std::string& path, ContentPtr content, std::int64_t block_size,
                   const std::vector<std::vector<NodeId>>& replicas) {
  const FileId id = create(path, std::move(content), block_size, 1);
  const std::span<Block> blocks = std::span(layout_.blocks).subspan(layout_.files[id].first_block);
  for (std::size_t index = 0; index < std::min(blocks.size(), replicas.size()); ++index) {
    // The cluster may have shrunk since the file was written.
    std::vector<NodeId> nodes = replicas[index];
    std::erase_if(nodes, [this](NodeId node) { return node >= topology_.nodes(); });
    if (!nodes.empty()) blocks[index].replicas = std::move(nodes);
  }
  return id;
}

void Hdfs::forget(const std::string& path) {
  for (std::string name = path; !name.empty(); name = split_path(name).first)
    entries_.erase(split_path(name));
}

std::vector<Hdfs::Entry> Hdfs::list(const std::string& folder) const {
  std::vector<Entry> children;
  for (auto entry = entries_.lower_bound({folder, ""});
       entry != entries_.end() && entry->first.first == folder; ++entry) {
    children.push_back({folder + "/" + entry->first.second, entry->second});
  }
  return children;
}

}  // namespace mrlab
