#include "simulation/upload.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "mapreduce/splits.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;

constexpr int deepest_folder = 32;

fs::file_type type_of(const Path& path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) fail("Input path does not exist: {}", path.string());
  if (error) fail("cannot read {}: {}", path.string(), error.message());
  if (type != fs::file_type::regular && type != fs::file_type::directory) {
    fail("{} is neither a file nor a folder; save its data to a file first", path.string());
  }
  return type;
}

void check_name(const std::string& name) {
  const std::string framed = "/" + name + "/";
  for (const char* part : {"//", "/./", "/../"}) {
    if (framed.find(part) != std::string::npos)
      fail("{} cannot be the name of an HDFS file", in_quotes(name));
  }
}

void collect_side_file(const Input& file, std::map<std::string, ContentPtr>& files) {
  const std::string name =
      file.name.empty() ? (file.local_path / "").parent_path().filename().string() : file.name;
  check_name(name);
  if (file.content || type_of(file.local_path) == fs::file_type::regular) {
    if (!files.emplace(name, file.content ? file.content : content_of_file(file.local_path)).second)
      fail("two side files are named {}", in_quotes(name));
    return;
  }
  for (const auto& entry : fs::recursive_directory_iterator(file.local_path)) {
    if (entry.is_regular_file())
      files.emplace(name / entry.path().lexically_relative(file.local_path), content_of_file(entry.path()));
  }
}

// The inputs are already in the lasting HDFS, and keep their places.
std::vector<std::string> adopt_inputs(std::span<const Input> inputs, Hdfs& hdfs) {
  std::vector<std::string> paths;
  for (const Input& input : inputs) {
    if (input.placed->is_named) paths.push_back(input.name);
    if (hdfs.exists(input.name)) continue;
    input.content
        ? void(hdfs.adopt(input.name, input.content, input.placed->block_size, input.placed->replicas))
        : hdfs.make_folder(input.name);
  }
  return paths;
}

class Uploader {
 public:
  Uploader(const JobSettings& settings, Hdfs& hdfs) : settings_(settings), hdfs_(hdfs) { add_input_folder(); }

  void upload(const Input& input) {
    if (input.content) {
      put(input.name, input.content);
    } else if (type_of(input.local_path) == fs::file_type::directory) {
      put_folder(input.local_path, input.name.empty() ? "" : input.name + "/", 0);
    } else {
      const std::string name = input.name.empty() ? input.local_path.filename().string() : input.name;
      if (is_hidden_name(name)) {
        fail("Hadoop passes over files whose name starts with _ or a dot; rename {}",
             input.local_path.string());
      }
      put(name, content_of_file(input.local_path));
    }
  }

  std::vector<std::string> paths() const {
    std::vector<std::string> all = folders_;
    all.insert(all.end(), placed_files_.begin(), placed_files_.end());
    return all;
  }

 private:
  void add_input_folder() {
    folders_.push_back(fmt::format("{}/input{}", hdfs_home,
                                   folders_.empty() ? "" : fmt::format("-{}", folders_.size() + 1)));
    hdfs_.make_folder(folders_.back());
  }

  void put(const std::string& name, ContentPtr content) {
    check_name(name.substr(name.starts_with('/') ? 1 : 0));
    if (hdfs_.layout().files.size() == limits::maps) {
      fail("the input has over {} files, which is the limit", with_commas(limits::maps));
    }
    bytes_ += content->size();
    if (bytes_ > limits::input_bytes) {
      fail("the input is over {}, which is the limit; run a sample of it with --stands-for",
           byte_size(limits::input_bytes));
    }
    if (name.starts_with('/')) {
      hdfs_.create(name, std::move(content), settings_.block_size, settings_.replication);
      placed_files_.push_back(name);
      return;
    }
    std::size_t index = 0;
    while (index < folders_.size() && hdfs_.exists(folders_[index] + "/" + name)) ++index;
    if (index == folders_.size()) add_input_folder();
    hdfs_.create(folders_[index] + "/" + name, std::move(content), settings_.block_size,
                 settings_.replication);
  }

  void put_folder(const Path& folder, const std::string& prefix, int depth) {
    if (depth > deepest_folder)
      fail("the input has folders over {} deep at {}", deepest_folder, folder.string());
    std::error_code error;
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder, error)) names.push_back(entry.path().filename());
    if (error) fail("cannot read {}: {}", folder.string(), error.message());
    std::erase_if(names, is_hidden_name);
    std::ranges::sort(names);
    for (const std::string& name : names) {
      if (type_of(folder / name) == fs::file_type::regular) {
        put(prefix + name, content_of_file(folder / name));
      } else if (settings_.input_recursive) {
        put_folder(folder / name, prefix + name + "/", depth + 1);
      } else {
        hdfs_.make_folder(fmt::format("{}/{}{}", folders_.front(), prefix, name));
      }
    }
  }

  const JobSettings& settings_;
  Hdfs& hdfs_;
  std::vector<std::string> folders_;
  std::vector<std::string> placed_files_;
  std::int64_t bytes_ = 0;
};

}  // namespace

std::vector<std::string> upload_inputs(std::span<const Input> inputs, const JobSettings& settings,
                                       Hdfs& hdfs) {
  if (!inputs.empty() && inputs.front().placed) return adopt_inputs(inputs, hdfs);
  Uploader uploader(settings, hdfs);
  for (const Input& input : inputs) {
    try {
      uploader.upload(input);
    } catch (const Error& error) {
      fail("{}{}", input.origin, error.what());
    }
  }
  return uploader.paths();
}

FileUse use_of_given(const std::string& path) {
  if (path.starts_with(side_file_folder))
    return {FileRole::side_file, path.substr(side_file_folder.size()), {}};
  const std::size_t in_input = path.starts_with(fmt::format("{}/input", hdfs_home))
                                   ? path.find('/', hdfs_home.size() + 1)
                                   : std::string::npos;
  return {FileRole::input,
          in_input == std::string::npos ? std::string(base_name(path)) : path.substr(in_input + 1),
          {}};
}

std::map<std::string, ContentPtr> upload_side_files(std::span<const Input> files, const JobSettings& settings,
                                                    Hdfs& hdfs) {
  std::map<std::string, ContentPtr> contents;
  for (const Input& file : files) {
    try {
      collect_side_file(file, contents);
    } catch (const Error& error) {
      fail("{}{}", file.origin, error.what());
    }
  }
  for (const auto& [name, content] : contents)
    hdfs.create(std::string(side_file_folder) + name, content, JobSettings().block_size,
                settings.replication);
  return contents;
}

}  // namespace mrlab
