#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "recording/content_store.h"
#include "recording/recording.h"

namespace mrlab {

using RunId = int;

// The folder that holds a user's recorded runs and their files. Several processes may use it at once.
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

  // Removes the run, and the stored files that no other run has. Waits for runs that are being made.
  void remove(RunId id) const;

  // Fails for a name that find() would take for something else.
  static void check_name(std::string_view name);

 private:
  friend class PendingRun;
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
  void write(const Recording& recording, Monitor& monitor);
  RunId commit();

 private:
  static File join(const Workspace& workspace);

  const Workspace& workspace_;
  File shared_lock_;
  TemporaryFolder staging_;
  ContentStore store_;
  ContentStore::Batch contents_;
};

}  // namespace mrlab
