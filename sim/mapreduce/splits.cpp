#include "mapreduce/splits.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/codec.h"
#include "mapreduce/serialization.h"

namespace mrlab {
namespace {

// A file's last split may be this much longer than the others.
constexpr double split_slop = 1.1;

void list_folder(const Hdfs& hdfs, const std::string& folder, const JobSettings& settings,
                 std::vector<FileId>& files) {
  for (const Hdfs::Entry& entry : hdfs.list(folder)) {
    if (is_hidden_name(base_name(entry.path))) continue;
    if (entry.file) {
      files.push_back(*entry.file);
    } else if (settings.input_recursive) {
      list_folder(hdfs, entry.path, settings, files);
    } else if (!settings.ignore_subfolders) {
      fail(
          "the input holds a folder, {}, which Hadoop reads only with "
          "-D mapreduce.input.fileinputformat.input.dir.recursive=true",
          in_quotes(base_name(entry.path)));
    }
  }
}

// The new API takes the nodes of the split's first block. The old one takes those with most of its bytes.
std::vector<NodeId> hosts_of(const Layout& layout, const Split& split, Api api) {
  if (split.length == 0) return {};
  const HdfsFile& file = layout.files[split.file];
  const std::int64_t end = split.offset + split.length;
  const BlockId first = file.block_at(split.offset);
  const BlockId last = file.block_at(end - 1);
  const std::vector<NodeId>& first_replicas = layout.blocks[first].replicas;
  if (api == Api::mapreduce || first == last) return first_replicas;

  std::map<NodeId, std::int64_t> bytes_on;
  for (BlockId id = first; id <= last; ++id) {
    const Block& block = layout.blocks[id];
    const std::int64_t shared =
        std::min(end, block.offset + block.length) - std::max(split.offset, block.offset);
    for (const NodeId node : block.replicas) bytes_on[node] += shared;
  }
  std::vector<NodeId> hosts;
  hosts.reserve(bytes_on.size());
  for (const auto& [node, bytes] : bytes_on) hosts.push_back(node);
  std::ranges::stable_sort(hosts, std::greater{}, [&](NodeId node) { return bytes_on[node]; });
  hosts.resize(first_replicas.size());
  return hosts;
}

// The split's class name, its URI and two longs.
std::int64_t serialized_size(const HdfsFile& file, Api api) {
  const std::string_view class_name = api == Api::mapreduce
                                          ? "org.apache.hadoop.mapreduce.lib.input.FileSplit"
                                          : "org.apache.hadoop.mapred.FileSplit";
  const std::int64_t uri_size = std::ssize(hdfs_uri(file.path));
  return 1 + std::ssize(class_name) + vint_size(uri_size) + uri_size + 16;
}

}  // namespace

bool is_hidden_name(std::string_view name) { return name.starts_with('_') || name.starts_with('.'); }

std::vector<FileId> list_input(const Hdfs& hdfs, std::span<const std::string> paths,
                               const JobSettings& settings) {
  std::vector<FileId> files;
  for (const std::string& path : paths) {
    if (!hdfs.exists(path) || is_hidden_name(base_name(path)))
      fail("Input path does not exist: {}", hdfs_uri(path));
    const std::optional<FileId> file = hdfs.file_at(path);
    file ? files.push_back(*file) : list_folder(hdfs, path, settings, files);
  }
  return files;
}

std::vector<Split> compute_splits(const Layout& layout, std::span<const FileId> files,
                                  const JobSettings& settings, Api api) {
  std::int64_t total_size = 0;
  for (const FileId id : files) total_size += layout.files[id].size;
  const std::int64_t largest =
      api == Api::mapreduce ? settings.split_max_size : total_size / std::max(1, settings.map_count_hint);

  std::vector<Split> splits;
  for (const FileId id : files) {
    const HdfsFile& file = layout.files[id];
    const std::int64_t split_size =
        std::max({std::int64_t{1}, settings.split_min_size, std::min(largest, file.block_size)});
    const auto add_split = [&](std::int64_t offset, std::int64_t length) {
      if (splits.size() == limits::maps) {
        fail("splits of {} make about {} map tasks, and the limit is {}; use larger blocks or fewer files",
             byte_size(split_size),
             with_commas(std::max(divide_up(total_size, split_size), std::ssize(files))),
             with_commas(limits::maps));
      }
      splits.push_back({id, offset, length, {}, serialized_size(file, api)});
      splits.back().hosts = hosts_of(layout, splits.back(), api);
    };
    std::int64_t offset = 0;
    if (is_splittable(codec_of(file.path))) {
      for (; ratio(file.size - offset, split_size) > split_slop; offset += split_size)
        add_split(offset, split_size);
    }
    add_split(offset, file.size - offset);
  }
  std::ranges::stable_sort(splits, std::greater{}, &Split::length);
  return splits;
}

}  // namespace mrlab
