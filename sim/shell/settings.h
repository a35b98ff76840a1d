#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mapreduce/job_settings.h"

namespace mrlab::shell {

// The cluster's configuration, and beside it the keys that only the shell has.
class Settings {
 public:
  // Takes Hadoop's generic options, -D and -fs, from the front of `arguments`.
  Settings(Configuration site, std::vector<std::string>& arguments);

  JobSettings job() const { return JobSettings::from(configuration_); }
  std::int64_t trash_interval_ms() const;
  int umask() const;
  // `-rm -safely` asks before it deletes more files than this.
  std::int64_t safe_delete_limit() const;
  // As `hdfs getconf` gives it. Takes old names too.
  std::optional<std::string> find(const std::string& key) const;

 private:
  void define(const std::string& definition);

  Configuration configuration_;
  std::map<std::string, std::string> own_;
};

}  // namespace mrlab::shell
