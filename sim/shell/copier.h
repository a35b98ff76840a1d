#pragma once

#include <vector>

#include "shell/call.h"

namespace mrlab::shell {

struct CopyRules {
  bool replaces = false;
  Preserved preserved = {};
  bool has_one_replica = false;
  bool removes_sources = false;  // which are local
};

// Copies files and folders from one volume to another. Neighbouring files are written together, so that a
// folder of thousands does not wait for the disk thousands of times.
class Copier {
 public:
  Copier(Call& call, CopyRules rules) : call_(call), rules_(rules), layout_(call.settings.job()) {}

  // Follow the last of these with flush().
  void copy(const Item& source, const Item& target) { copy(source, target, rules_.removes_sources); }
  void flush();

  void write(const ContentPtr& content, const Item& target) const;

 private:
  struct Pending {
    Item source;
    Item target;
    bool removes_source;
  };

  void copy(const Item& source, const Item& target, bool removes_source);
  void copy_folder(const Item& source, const Item& target, bool removes_source);
  bool try_to_write_together(const std::vector<Pending>& files) const;
  void finish(const Pending& copied) const;
  bool may_write_to(const Item& target) const;
  FileSystem::NewFile new_file(ContentPtr content, const Item& target) const;
  FileSystem::IfExists if_exists() const;

  Call& call_;
  CopyRules rules_;
  JobSettings layout_;
  std::vector<Pending> pending_;  // all for one folder
  std::int64_t pending_bytes_ = 0;
};

}  // namespace mrlab::shell
