#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/execute.h"
#include "recording/recording.h"
#include "scale/full_hdfs.h"
#include "scenario/scenario.h"

namespace mrlab {

// A run, with the bytes of its files.
struct FinishedRun {
  // In order. Each knows the files of those before it, under the same ids. Only a Java program goes on after
  // a failed job, and only one in the shell may run none.
  std::vector<Recording> jobs;
  std::vector<ContentPtr> contents;  // by FileId
  // Of a Java program's main(). In the shell it prints for itself.
  int exit_status = 0;
  std::string printed = {};
  // Those of all its jobs, or of a program that ran none.
  std::vector<Finding> findings = {};
  std::vector<Remark> remarks = {};  // until it has been diagnosed

  const Recording& last() const { return jobs.back(); }
};

struct JobLabel {
  std::string name;
  std::array<std::string, 3> sources;  // of the mapper, the combiner and the reducer
  Api api;
  bool has_combiner;
};

struct ChainedJob {
  JobLabel label;
  StartAttempt start_attempt;
  JobSettings settings;
  const Settings& all_settings;
  std::span<const Split> splits;
  std::string output_folder;
  // For a job that puts its own files in place. Called after its tasks have run, and before they are played.
  std::function<void(JobResult&, JobSettings&)> commit = {};
};

// The jobs of one run, and the files that they share. What it is given must outlive it.
class JobChain {
 public:
  JobChain(const Scenario& scenario, Hdfs hdfs, const Host& host, Monitor& monitor);

  const Scenario& scenario() const { return scenario_; }
  const Host& host() const { return host_; }
  Monitor& monitor() const { return monitor_; }
  Hdfs& hdfs() { return hdfs_; }
  std::int64_t start_ms() const { return start_ms_; }
  // Without their file uses.
  std::span<const Recording> jobs() const { return jobs_; }

  // Fails for a job that cannot run.
  JobSettings settings_of_next(const Configuration& configuration) const;
  // Runs the job's code, and plays its work on the cluster, with the scenario's faults and at its full size.
  // A fault can fail a job whose code has succeeded. The result is valid until the next.
  const Recording& run(ChainedJob job);
  FinishedRun finish(const std::function<FileUse(FileId, const HdfsFile&)>& use_of);

 private:
  Recording& play(const ChainedJob& job, JobResult result, Hdfs& hdfs);
  RunInfo describe(const JobLabel& job, const JobSettings& settings, const Recording& recording) const;

  const Scenario& scenario_;
  Hdfs hdfs_;
  const Host& host_;
  Monitor& monitor_;
  std::int64_t start_ms_;
  std::int64_t next_start_ms_;
  std::vector<Recording> jobs_;
  std::vector<Remark> remarks_;
  std::optional<FullHdfs> full_;
  SimTime elapsed_{};
  std::map<BlockId, std::vector<NodeId>> moved_replicas_;  // by the last job
};

// Hadoop's own counters are in the group "".
UserCounts counts_for_program(const Recording& job);

}  // namespace mrlab
