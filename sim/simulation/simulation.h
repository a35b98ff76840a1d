#pragma once

#include <map>
#include <optional>
#include <vector>

#include "recording/recording.h"
#include "simulation/programs.h"

namespace mrlab {

// A run, with the bytes of its files.
struct FinishedRun {
  // In order. Each knows the files of those before it, under the same ids. A failed job is the last.
  std::vector<Recording> jobs;
  std::vector<ContentPtr> contents;  // by FileId

  const Recording& last() const { return jobs.back(); }
};

// One scenario on its way to a recording.
class Simulation {
 public:
  // Finds the input without reading it, and refuses what can be refused beforehand. `job` stands in for the
  // scenario's own.
  explicit Simulation(Scenario scenario, std::optional<Job> job = {});

  // The input and the side files, by FileId.
  const std::vector<ContentPtr>& given_contents() const { return hdfs_.contents(); }
  FinishedRun run(const Host& host, Monitor& monitor) const;

 private:
  Recording run_job(const Job& job, Hdfs& hdfs, const Host& host, Monitor& monitor) const;
  static std::string path_for(const std::string& name);
  FileUse use_of(FileId id, const HdfsFile& file) const;
  RunInfo describe(const Job& job, const JobSettings& settings, const Recording& recording) const;

  Scenario scenario_;
  std::optional<Job> job_;
  Hdfs hdfs_;
  std::vector<std::string> input_paths_;
  std::map<std::string, ContentPtr> side_files_;
};

// The scenario that would make the run again. `contents` has at least its input and side files, by FileId.
Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents);

}  // namespace mrlab
