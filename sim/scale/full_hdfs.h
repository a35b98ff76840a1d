#pragma once

#include <span>
#include <vector>

#include "hdfs/hdfs.h"
#include "mapreduce/execute.h"

namespace mrlab {

// The twin of a sample's HDFS at full size. It has the same files under the same ids, but no bytes.
class FullHdfs {
 public:
  FullHdfs(Topology topology, std::uint64_t seed, std::int64_t input_bytes)
      : hdfs_(topology, seed), input_bytes_(input_bytes) {}

  Hdfs& hdfs() { return hdfs_; }
  // Takes in the files that only the sample has. Those that the run's first job reads are scaled up together.
  void catch_up(const Hdfs& sample, std::span<const Split> sample_splits = {});
  std::vector<Split> splits_for(const Layout& sample, std::span<const Split> sample_splits,
                                const JobSettings& settings, Api api) const;
  // Gives the sample the files that a job has written here, with the bytes that it really wrote.
  void hand_back(Hdfs& sample, const JobResult& real, const std::string& output_folder,
                 const JobSettings& settings, bool has_succeeded) const;

 private:
  Hdfs hdfs_;
  std::int64_t input_bytes_;  // zero once they have been given out
};

}  // namespace mrlab
