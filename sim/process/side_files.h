#pragma once

#include <map>
#include <string>

#include "base/content.h"
#include "base/file.h"

namespace mrlab {

// The files that a job ships to its tasks, copied out once and made executable, as Hadoop's cache does.
class SideFiles {
 public:
  // A fresh working folder for one process, with a link to each side file.
  class Folder : public TemporaryFolder {
   public:
    explicit Folder(const SideFiles& files);
  };

  // Names are relative paths without `..`.
  SideFiles(const Path& scratch_folder, std::map<std::string, ContentPtr> files);

  const std::map<std::string, ContentPtr>& files() const { return files_; }

 private:
  TemporaryFolder root_;
  std::map<std::string, ContentPtr> files_;
};

}  // namespace mrlab
