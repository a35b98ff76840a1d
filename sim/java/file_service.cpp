#include "java/file_service.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "filesystem/paths.h"

namespace mrlab::java {
namespace {

constexpr std::string_view staging_folder = "/tmp/hadoop-yarn/staging";
constexpr std::int64_t memory_for_output = 32 << 20;
constexpr std::int64_t largest_read = 1 << 20;

void write_status(const FileStatus& status, Writer& answer) {
  answer.text(status.path)
      .number(status.size)
      .number(static_cast<int>(status.is_folder))
      .number(status.replication)
      .number(status.block_size);
  answer.number(status.modified_ms)
      .number(status.accessed_ms)
      .number(status.permissions)
      .text(status.owner)
      .text(status.group);
}

template <class Open>
auto& by_handle(Open& open, std::int64_t handle) {
  const auto found = open.find(handle);
  if (found == open.end()) fail("Stream closed");
  return found->second;
}

}  // namespace

FileService::FileService(FileSystem& files, const Scenario& site, const Path& scratch_folder)
    : files_(files),
      staging_(site, files.user()),
      topology_(site.cluster.topology()),
      spool_(std::make_shared<Spool>(scratch_folder, memory_for_output)) {}

FileSystem& FileService::volume_of(std::string_view path) {
  return is_within(path, staging_folder) ? staging_ : files_;
}

FileService::StoredFile FileService::stored(const std::string& path) {
  const FileSystem& volume = volume_of(path);
  const std::optional<FileStatus> status = volume.status(path);
  if (!status) fail("File does not exist: {}", path);
  return {*status, volume.open(path), volume.replicas(path)};
}

bool FileService::was_given(const FileStatus& file) {
  const std::scoped_lock lock(mutex_);
  return !is_within(file.path, staging_folder) && !created_ids_.contains(file.id);
}

std::map<std::string, FileService::StoredFile> FileService::take_opened() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(opened_, {});
}

std::string FileService::path_of(const Trail& trail) {
  const std::scoped_lock lock(mutex_);
  return *trail;
}

void FileService::move_trails(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  std::vector<Trail> moved;
  for (auto entry = trails_.lower_bound(from); entry != trails_.end() && entry->first.starts_with(from);) {
    if (!is_within(entry->first, from)) {
      ++entry;
      continue;
    }
    *entry->second = to.empty() ? "" : to + entry->first.substr(from.size());
    if (!to.empty()) moved.push_back(entry->second);
    entry = trails_.erase(entry);
  }
  for (const Trail& trail : moved) trails_.emplace(*trail, trail);
}

void FileService::locate(const std::string& path, Reader& call, Writer& answer) {
  const std::int64_t start = call.number();
  const std::int64_t length = call.number();
  const Replicas replicas = volume_of(path).replicas(path);
  const FileStatus file = volume_of(path).status(path).value_or(FileStatus());
  for (std::int64_t offset = 0; const std::vector<NodeId>& nodes : replicas) {
    if (offset + file.block_size > start && offset - start < length) {
      std::vector<std::string> hosts;
      std::vector<std::string> places;
      for (const NodeId node : nodes) {
        hosts.push_back(node_name(node));
        places.push_back(fmt::format("/{}/{}", rack_name(topology_.rack_of(node)), hosts.back()));
      }
      answer.texts(hosts).texts(places).number(offset).number(std::min(file.block_size, file.size - offset));
    }
    offset += file.block_size;
  }
}

void FileService::serve_by_path(Kind kind, const std::string& path, Reader& call, Writer& answer) {
  FileSystem& volume = volume_of(path);
  switch (kind) {
    case Kind::status:
      if (const std::optional<FileStatus> status = volume.status(path)) write_status(*status, answer);
      return;
    case Kind::list:
      for (const FileStatus& child : volume.list_as_namenode(path)) write_status(child, answer);
      return;
    case Kind::locate:
      locate(path, call, answer);
      return;
    case Kind::make_folder:
      volume.make_folder(path, static_cast<int>(call.number()));
      return;
    case Kind::rename: {
      const std::string to = resolve_path("/", call.text());
      const bool has_moved = &volume_of(to) == &volume && volume.rename(path, to);
      if (has_moved) move_trails(path, to);
      answer.number(static_cast<int>(has_moved));
      return;
    }
    case Kind::remove: {
      const bool has_gone = volume.remove(path, call.number() != 0);
      if (has_gone) move_trails(path, "");
      answer.number(static_cast<int>(has_gone));
      return;
    }
    case Kind::set_permissions:
      volume.set_permissions(path, static_cast<int>(call.number()));
      return;
    case Kind::set_owner: {
      const std::string owner(call.text());
      volume.set_owner(path, owner, std::string(call.text()));
      return;
    }
    case Kind::set_times: {
      const std::int64_t modified_ms = call.number();
      volume.set_times(path, modified_ms, call.number());
      return;
    }
    case Kind::set_replication:
      volume.set_replication(path, static_cast<int>(call.number()));
      return;
    default:
      fail_broken();
  }
}

void FileService::Client::open(const std::string& path, Writer& answer) {
  StoredFile file = service_.stored(path);
  inputs_[++last_handle_] = file.content;
  answer.number(last_handle_).number(file.content->size()).number(file.status.block_size);
  if (!service_.was_given(file.status)) return;
  const std::scoped_lock lock(service_.mutex_);
  if (service_.opened_ids_.insert(file.status.id).second) service_.opened_.emplace(path, std::move(file));
}

void FileService::Client::read(Reader& call, Writer& answer) {
  const Content& content = *by_handle(inputs_, call.number());
  const std::int64_t offset = call.number();
  const std::int64_t count = call.number();
  if (offset < 0 || count < 0 || count > std::min(largest_read, content.size() - offset)) fail_broken();
  content.read_at(offset, answer.extend(count));
}

void FileService::Client::create(const std::string& path, Reader& call, Writer& answer) {
  FileSystem& volume = service_.volume_of(path);
  const bool appends = call.number() != 0;
  if (!appends) {
    const auto permissions = static_cast<int>(call.number());
    const auto replication = static_cast<int>(call.number());
    volume.create_file(path, permissions, call.number(), replication);
    service_.move_trails(path, "");
  }
  const std::optional<FileStatus> created = volume.status(path);
  const Trail trail = std::make_shared<std::string>(path);
  outputs_[++last_handle_] = {trail, {}};
  answer.number(last_handle_);
  const std::scoped_lock lock(service_.mutex_);
  service_.trails_.emplace(path, trail);
  if (appends || !created || &volume != &service_.files_) return;
  service_.created_ids_.insert(created->id);
  written_.push_back(trail);
}

void FileService::Client::write(Kind kind, Reader& call) {
  const std::int64_t handle = call.number();
  Output& output = by_handle(outputs_, handle);
  if (const std::string_view bytes = call.text(); !bytes.empty())
    output.pieces.emplace_back(*service_.spool_, bytes);
  if (kind != Kind::flush) return;
  const std::string path = service_.path_of(output.trail);
  std::vector<Spool::Piece> pieces = std::exchange(output.pieces, {});
  if (call.number() != 0) outputs_.erase(handle);
  if (pieces.empty()) return;
  if (path.empty()) fail("File does not exist: it was deleted or overwritten while it was being written");
  service_.volume_of(path).append(path, content_of_pieces(service_.spool_, std::move(pieces)));
}

std::optional<Writer> FileService::Client::serve(Message call) {
  if (call.kind == Kind::release) {
    inputs_.erase(call.body.number());
    return std::nullopt;
  }
  Writer answer(Kind::answer);
  try {
    if (call.kind == Kind::read) {
      read(call.body, answer);
    } else if (call.kind == Kind::write || call.kind == Kind::flush) {
      write(call.kind, call.body);
    } else if (const std::string path = resolve_path("/", call.body.text()); call.kind == Kind::open) {
      open(path, answer);
    } else if (call.kind == Kind::create) {
      create(path, call.body, answer);
    } else {
      service_.serve_by_path(call.kind, path, call.body, answer);
    }
  } catch (const Error& error) {
    answer = Writer(Kind::refused);
    answer.text(error.what());
  }
  return answer;
}

std::vector<FileService::Trail> FileService::Client::take_written() {
  const std::scoped_lock lock(service_.mutex_);
  return std::exchange(written_, {});
}

}  // namespace mrlab::java
