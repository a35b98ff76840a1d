#pragma once

#include <span>

#include "hdfs/hdfs.h"
#include "mapreduce/attempt_code.h"
#include "mapreduce/job_settings.h"
#include "mapreduce/work.h"

namespace mrlab {

// A job whose input is lines and whose output is text, as with Hadoop's default formats.
struct TextJob {
  const JobCode& code;
  const KeyRules& keys;
  const JobSettings& settings;
  Api api;
  const Hdfs& hdfs;
  std::span<const Split> splits;
};

// What `job` refers to must outlive the result.
StartAttempt attempts_of(const TextJob& job);

}  // namespace mrlab
