#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/topology.h"

namespace mrlab {

using FileId = int;
using BlockId = int;

struct HdfsFile {
  std::string path;
  std::int64_t size = 0;
  std::int64_t block_size = 1;
  BlockId first_block = 0;  // a file's blocks are consecutive

  BlockId block_at(std::int64_t offset) const { return first_block + static_cast<int>(offset / block_size); }
  bool operator==(const HdfsFile&) const = default;
};

struct Block {
  FileId file = 0;
  std::int64_t offset = 0;
  std::int64_t length = 0;
  std::vector<NodeId> replicas;  // in pipeline order
  bool operator==(const Block&) const = default;
};

// What the NameNode knows: files, their blocks, and where the replicas lie.
struct Layout {
  std::vector<HdfsFile> files;
  std::vector<Block> blocks;
  bool operator==(const Layout&) const = default;
};

// The last component of an HDFS path.
inline std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace mrlab
