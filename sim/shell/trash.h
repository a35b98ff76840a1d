#pragma once

#include <iosfwd>
#include <string>

#include "filesystem/file_system.h"

namespace mrlab::shell {

// A user's ~/.Trash: new arrivals in Current, and earlier ones in checkpoints that are named by their time.
class Trash {
 public:
  Trash(FileSystem& files, std::int64_t interval_ms, std::ostream& log)
      : files_(files), interval_ms_(interval_ms), root_(files.home() + "/.Trash"), log_(log) {}

  // False when the trash is off, or has the path already.
  bool take(const std::string& path);
  // Makes Current a checkpoint.
  void checkpoint();
  void delete_expired() { delete_checkpoints_older_than(interval_ms_); }
  void delete_all();

 private:
  std::string make_room_for(const std::string& folder);
  void delete_checkpoints_older_than(std::optional<std::int64_t> age_ms);
  void log(std::string_view message);

  FileSystem& files_;
  std::int64_t interval_ms_;
  std::string root_;
  std::ostream& log_;
};

}  // namespace mrlab::shell
