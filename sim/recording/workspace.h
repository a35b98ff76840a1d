#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "recording/content_store.h"
#include "recording/recording.h"

namespace mrlab {

using RunId = int;

// The folder that holds a user's recorded runs, lasting HDFS and their files. Several processes may use it at
// once.
class Workspace {
 public:
  // MRLAB_HOME, or else the XDG data folder. Nothing is created yet.
  static Workspace from_environment();
  explicit Workspace(Path home) : home_(std::move(home)) {}

  const Path& home() const { return home_; }
  ContentStore store() const { return ContentStore(home_ / "store"); }

  // Oldest first.
  std::vector<RunId> run_ids() const;
  Path file_of(RunId id) const;
  // Takes an id, `last`, a name (the newest run that has it) or the path of a recording.
  Path find(std::string_view run) const;
  // None for a recording from elsewhere.
  std::optional<RunId> id_of(const Path& file) const;

  // Removes the run, and the stored files that nothing else has. Waits for every hold_store() to end.
  void remove(RunId id) const;

  // A cluster's lasting HDFS. The store keeps every hash in the column `content` of its table `entries`.
  Path hdfs_file(std::string_view cluster) const;
  // Nothing leaves the store while the result is open.
  File hold_store() const;
  // For contents on their way into the store, which must be held. After a crash it goes with the next hold.
  TemporaryFolder new_staging_folder() const { return {home_ / "staging", "run-"}; }
  // Removes those of these contents that no run or HDFS has. Does nothing and returns false while the store
  // is held.
  bool try_discard(std::set<std::string> hashes) const;

  // Fails for a name that find() would take for something else.
  static void check_name(std::string_view name);

 private:
  File open_staging() const;
  void remove_leftovers() const;

  Path home_;
};

// A run that is being made. Until commit() it shows nowhere, and what it has written goes when it does or,
// after a crash, with the next one.
class PendingRun {
 public:
  explicit PendingRun(const Workspace& workspace);

  const Path& scratch_folder() const { return staging_.path(); }
  // Returns the hash for the recording's FileUse. May run on another thread, but on one at a time.
  std::string add_content(const ContentPtr& content, const Monitor& monitor) {
    return contents_.add(content, monitor);
  }
  void write(std::span<const Recording> jobs, Monitor& monitor);
  RunId commit();

 private:
  const Workspace& workspace_;
  File shared_lock_;
  TemporaryFolder staging_;
  ContentStore store_;
  ContentStore::Batch contents_;
};

}  // namespace mrlab
