#pragma once

#include <map>
#include <string>
#include <vector>

#include "hdfs/layout.h"
#include "java/task_jvms.h"
#include "mapreduce/attempt_code.h"
#include "mapreduce/job_settings.h"

namespace mrlab::java {

// A submitted job, as its attempts need it.
struct JavaJob {
  struct StagedSplit {
    std::int64_t offset;  // in the job's job.split
    std::int64_t size;
    bool has_offsets;  // whether its records' keys are their offsets
    bool spans_files;
  };

  int number;  // within its program, from 1
  int run;     // of the program, counted from 0
  Settings settings;
  JobSettings limits;
  bool is_large;
  std::vector<StagedSplit> splits = {};
  std::map<std::string, FileId, std::less<>> input_files = {};
  // By task: what its successful attempt wrote.
  std::vector<std::vector<FileService::Trail>> written = {};
};

// Both must outlive the result.
StartAttempt attempts_of(JavaJob& job, TaskJvms& jvms);

}  // namespace mrlab::java
