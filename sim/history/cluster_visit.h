#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "java/installation.h"
#include "mapreduce/job_code.h"

namespace mrlab::history {

// Takes whole lines.
using LogSink = std::function<void(std::string_view)>;

// HADOOP_CONF_DIR. Fails if it names no configuration.
Path cluster_configuration_folder();

// One program's stay on the real cluster, within a new folder there. The Java side, in sim/java/client, and
// this talk through the files of a local folder.
class ClusterVisit {
 public:
  struct Program {
    Path jar;
    std::string shown_name;
    std::string main_class;  // empty for the manifest's or the only one
    std::vector<std::string> arguments;
    Path working_folder;
    std::vector<std::string> libraries = {};
    Settings settings = {};  // on top of the cluster's
    bool uses_combiner = true;
  };

  ClusterVisit(const Path& scratch_folder, LogSink log);

  // What is put here before run() becomes the program's home folder in HDFS.
  Path upload_folder() const { return local_.path() / "upload"; }
  // Returns main()'s exit status. However it ends, its jobs have ended and its folder is gone, or the user
  // has been told.
  int run(const Program& program, const Monitor& monitor);

  // What run() brought back: the new files of the home folder, and the lines of one of the client's notes.
  Path download_folder() const { return local_.path() / "download"; }
  Path history_folder() const { return local_.path() / "history"; }
  std::vector<std::string> notes(const std::string& name) const;

 private:
  int run_client(const std::vector<std::string>& command, const Path& folder, int patience_seconds,
                 const Monitor& monitor) const;
  std::vector<std::string> command_for(const std::string& main_class, std::vector<std::string> options,
                                       const std::vector<std::string>& libraries = {}) const;
  void collect(const std::string& how, int patience_seconds, const Monitor& monitor) const;
  void abandon() const;

  Path site_;
  java::Installation java_;
  TemporaryFolder local_;
  LogSink log_;
};

}  // namespace mrlab::history
