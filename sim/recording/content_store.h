#pragma once

#include <map>
#include <set>
#include <string>

#include "base/content.h"
#include "base/monitor.h"

namespace mrlab {

// File contents, each kept once under its hash. Large ones are files. Small ones share a SQLite database, so
// that thousands cost one write to disk.
class ContentStore {
 public:
  // open() reads contents up to this size into memory.
  static constexpr std::int64_t largest_small_content = 256 << 10;

  // Contents on their way in. Nothing shows in the store before commit().
  class Batch {
   public:
    // `staging` is an empty folder on the store's file system.
    Batch(const ContentStore& store, Path staging) : store_(store), staging_(std::move(staging)) {}

    // Returns the hash. `content` is read again by commit() if it is small.
    std::string add(const ContentPtr& content, const Monitor& monitor);
    void commit();

   private:
    const ContentStore& store_;
    Path staging_;
    std::set<std::string> staged_files_;
    std::map<std::string, ContentPtr> small_;
  };

  explicit ContentStore(Path folder) : folder_(std::move(folder)) {}

  // In the same order. Fails if one is not here.
  std::vector<ContentPtr> open(const std::vector<std::string>& hashes) const;
  // For both, no batch may be open, in any process.
  void remove(const std::set<std::string>& hashes) const;
  void remove_all_but(const std::set<std::string>& hashes) const;

 private:
  Path folder_;
};

}  // namespace mrlab
