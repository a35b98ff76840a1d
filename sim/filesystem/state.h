#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "filesystem/file_system.h"
#include "filesystem/name_tree.h"

namespace mrlab {

// What the two halves of FileSystem share: file_system.cpp reads, and changes.cpp writes.
struct FileSystem::State {
  State(std::optional<Workspace> home, const Scenario& site, std::string user_name);

  // One transaction at a time, so that threads may share a FileSystem.
  template <class Work>
  auto read(const Work& work) {
    const std::scoped_lock lock(mutex);
    return table.read(work);
  }
  template <class Work>
  auto write(const Work& work) {
    const std::scoped_lock lock(mutex);
    has_written = true;
    return table.write(work);
  }

  // One descriptor serves all the contents that are open; a scratch HDFS needs none. Not for use within a
  // transaction.
  std::shared_ptr<const File> hold_store();
  // The store must be held.
  ContentPtr content_of(const Entry& file);
  // Keeps what it can of `replicas`, and places the rest, for the file's blocks and replication.
  Replicas completed(Replicas replicas, const Entry& file) const;
  void add_files(const std::string& folder, const std::vector<NewFile>& files, IfExists if_exists,
                 bool is_new_folder);
  void give_space_back();

  std::optional<Workspace> workspace;
  // Without a workspace, in place of its store.
  std::map<std::string, ContentPtr> scratch_contents;
  std::int64_t scratch_names_given = 0;
  Topology topology;
  std::int64_t seed;
  Identity user;
  int umask = 022;
  EntryTable table;
  NameTree tree;
  std::mutex mutex;
  std::weak_ptr<const File> store_hold;
  bool has_written = false;
};

}  // namespace mrlab
