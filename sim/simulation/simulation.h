#pragma once

#include <map>
#include <optional>
#include <vector>

#include "simulation/java_program.h"
#include "simulation/programs.h"

namespace mrlab {

// One scenario on its way to a recording.
class Simulation {
 public:
  // Finds the input without reading it, and refuses what can be refused beforehand. `job` stands in for the
  // scenario's own.
  explicit Simulation(Scenario scenario, std::optional<Job> job = {});

  // For a Java program. `shell` must outlive this.
  void run_in(const JavaShell& shell) { shell_ = &shell; }

  // Likewise. It uses the JVMs in `kept`, and leaves its own there.
  void keep_jvms_in(KeptJvms& kept) { kept_jvms_ = &kept; }

  // The input and the side files, by FileId.
  const std::vector<ContentPtr>& given_contents() const { return hdfs_.contents(); }
  FinishedRun run(const Host& host, Monitor& monitor) const;

 private:
  FinishedRun run_jobs(const Host& host, Monitor& monitor) const;
  const Recording& run_job(const Job& job, JobChain& chain) const;
  static std::string path_for(const std::string& name);
  FileUse use_of(FileId id, const HdfsFile& file) const;

  Scenario scenario_;
  std::optional<Job> job_;
  const JavaShell* shell_ = nullptr;
  KeptJvms* kept_jvms_ = nullptr;
  Hdfs hdfs_;
  std::vector<std::string> input_paths_;
  std::map<std::string, ContentPtr> side_files_;
};

// The scenario that would make the run again. `contents` has at least its input and side files, by FileId.
Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents);

}  // namespace mrlab
