#include "simulation/java_files.h"

#include <algorithm>

#include "base/numbers.h"
#include "filesystem/paths.h"
#include "simulation/upload.h"

namespace mrlab {
namespace {

Replicas replicas_of(const Layout& layout, const HdfsFile& file) {
  Replicas replicas;
  for (std::int64_t offset = 0; offset < file.size; offset += file.block_size)
    replicas.push_back(layout.blocks[file.block_at(offset)].replicas);
  return replicas;
}

}  // namespace

JavaFiles::JavaFiles(JobChain& chain, FileSystem& files, java::FileService& service, bool is_scratch)
    : chain_(chain), files_(files), service_(service), is_scratch_(is_scratch) {
  const Layout& layout = chain.hdfs().layout();
  const int replication = JobSettings::from(chain.scenario().configuration).replication;
  std::vector<FileSystem::NewFile> inputs;
  for (FileId id = 0; id < count_of(layout.files); ++id) {
    const HdfsFile& file = layout.files[id];
    FileUse& use = uses_[id] = use_of_given(file.path);
    if (use.role == FileRole::input && !is_within(file.path, child_of(hdfs_home, "input")))
      use.name = file.path;
    given_names_.insert(use.name);
    if (use.role == FileRole::input)
      inputs.push_back(
          {file.path, chain.hdfs().contents()[id], file.block_size, replication, replicas_of(layout, file)});
  }
  if (!is_scratch) return;

  files.make_folder(child_of(hdfs_home, "input"));
  files.create_files("/", inputs, FileSystem::IfExists::fail);

  for (FileId id = 0; id < count_of(layout.files); ++id) {
    if (const std::optional<FileStatus> status = files.status(layout.files[id].path))
      known_[status->path] = {status->id, status->size, id};
  }
}

FileId JavaFiles::adopt(const std::string& path, const java::FileService::StoredFile& file) {
  const auto found = known_.find(path);
  if (found != known_.end() && found->second.id_in_hdfs == file.status.id &&
      found->second.size == file.status.size)
    return found->second.id;
  chain_.hdfs().forget(path);
  const FileId id = chain_.hdfs().adopt(path, file.content, file.status.block_size, file.replicas);
  known_[path] = {file.status.id, file.status.size, id};
  // A scratch HDFS had all its input from the start.
  if (!is_scratch_ && service_.was_given(file.status) && given_names_.insert(path).second)
    uses_[id] = {FileRole::input, path, {}};
  return id;
}

FileId JavaFiles::know(const std::string& path) { return adopt(path, service_.stored(path)); }

void JavaFiles::note_opened() {
  for (const auto& [path, file] : service_.take_opened()) adopt(path, file);
}

void JavaFiles::keep_shipped(const std::string& name, const std::string& staged_path) {
  if (is_scratch_ || !service_.volume_of(staged_path).status(staged_path)) return;
  std::vector<std::string> paths;
  service_.volume_of(staged_path)
      .walk(staged_path, [&](const FileStatus& entry, const Replicas& /*replicas*/) {
        if (!entry.is_folder) paths.push_back(entry.path);
      });
  for (const std::string& path : paths) {
    const std::string kept_name = name + path.substr(staged_path.size());
    if (given_names_.insert(kept_name).second) uses_[know(path)] = {FileRole::side_file, kept_name, {}};
  }
}

PartFile JavaFiles::part_file(const std::string& path) {
  chain_.hdfs().forget(path);
  return {path, files_.open(path)};
}

void JavaFiles::remove_unplayed(const std::vector<std::string>& committed) {
  for (const std::string& path : committed) {
    if (!chain_.hdfs().exists(path)) files_.remove(path, false);
  }
}

void JavaFiles::note_played(FileId first_file, const std::string& folder) {
  const Layout& layout = chain_.hdfs().layout();
  std::vector<std::pair<std::string, Replicas>> placed;
  last_output_ = folder;
  last_output_files_.clear();
  for (FileId id = first_file; id < count_of(layout.files); ++id) {
    const HdfsFile& file = layout.files[id];
    if (const std::optional<FileStatus> status = files_.status(file.path))
      known_[file.path] = {status->id, status->size, id};
    if (file.size > 0) placed.emplace_back(file.path, replicas_of(layout, file));
    if (!folder.empty() && is_within(file.path, folder)) last_output_files_.push_back(id);
  }
  if (!placed.empty()) files_.set_replicas(placed);
}

void JavaFiles::mark_output(const std::string& folder) {
  std::vector<std::string> paths;
  files_.walk(folder, [&](const FileStatus& entry, const Replicas& /*replicas*/) {
    if (!entry.is_folder) paths.push_back(entry.path);
  });
  for (const std::string& path : paths)
    uses_.insert({know(path),
                  {FileRole::output, path == folder ? last_name(path) : path.substr(folder.size() + 1), {}}});
}

// A scenario's output is what its program leaves in `output`. Otherwise it is what the last job wrote.
FinishedRun JavaFiles::finish() {
  note_opened();
  if (is_scratch_ && files_.status(chain_.scenario().output_path)) {
    mark_output(chain_.scenario().output_path);
  } else {
    for (const FileId id : last_output_files_) {
      const std::string& path = chain_.hdfs().layout().files[id].path;
      uses_[id] = {FileRole::output, path.substr(std::min(last_output_.size() + 1, path.rfind('/') + 1)), {}};
    }
  }
  return chain_.finish([this](FileId id, const HdfsFile& file) {
    const auto found = uses_.find(id);
    return found != uses_.end() ? found->second : FileUse{FileRole::intermediate, last_name(file.path), {}};
  });
}

}  // namespace mrlab
