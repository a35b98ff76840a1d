#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mapreduce/job_code.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/spool.h"
#include "process/child_process.h"
#include "process/side_files.h"

namespace mrlab {

// What all the scripts of a job share.
struct ScriptSetting {
  JobSettings settings;
  Settings properties;
  std::vector<std::string> environment;  // NAME=value
  std::shared_ptr<const SideFiles> files;
};

// One run of a Streaming command. Its output is held until it has ended: when a script prints depends on its
// buffers and on timing, and a recording must not.
class Script {
 public:
  Script(const ScriptSetting& setting, const std::string& command, TaskEnvironment& task);
  ~Script();

  void write(std::string_view bytes) { process_.write(bytes); }
  // Throws if the script failed. Else each line that it printed is a pair of the whole task, whose key runs
  // up to the separator after `key_fields` fields.
  void finish(std::string_view separator, int key_fields, PairBatch& out);

 private:
  ChildProcess::Request request_for(const std::string& command);
  void take_output(std::string_view bytes);
  void take_error(std::string_view bytes);
  void take_error_line(std::string_view line);

  const ScriptSetting& setting_;
  TaskEnvironment& task_;
  SideFiles::Folder folder_;
  // The first line is not the script's: it keeps a byte order mark in the second from being dropped.
  std::string output_ = "\n";
  std::vector<Spool::Piece> pieces_;
  std::string error_line_;
  ChildProcess process_;
};

}  // namespace mrlab
