#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapreduce/job_code.h"
#include "recording/recording.h"

// What is known of a real job, in whatever form it was written down. Times are milliseconds since 1970, and
// zero where they are not known.
namespace mrlab::history {

struct RealCounters {
  std::map<Counter, std::int64_t> known;
  std::map<std::pair<std::string, std::string>, std::int64_t> others;  // by group and name
};

struct RealAttempt {
  TaskKind kind{};
  int task = 0;  // its number among those of its kind
  int number = 0;
  std::string host = {};
  std::string rack = {};
  std::optional<Locality> locality = {};
  std::int64_t start_ms = 0;
  std::int64_t input_end_ms = 0;  // of a map's reading, or a reducer's shuffle
  std::int64_t merge_end_ms = 0;
  std::int64_t end_ms = 0;
  std::int64_t given_up_ms = 0;  // if it was written off after it had succeeded
  Outcome outcome = Outcome::unknown;
  std::string error = {};
  RealCounters counters = {};
};

struct RealJob {
  Origin origin = Origin::history;
  Scheduler scheduler = Scheduler::yarn;
  std::string id;
  std::string name;
  Status status = Status::unfinished;
  std::string diagnostics;
  std::int64_t submit_ms = 0;
  std::int64_t launch_ms = 0;  // when its master was ready
  std::int64_t end_ms = 0;     // or, if it is unfinished, when it was last heard of
  int maps = 0;
  int reduces = 0;
  std::vector<RealAttempt> attempts;
  std::map<int, std::vector<std::string>> split_hosts;  // by map
  std::vector<Progress> progress;                       // as its client printed it
  RealCounters counters;
  Settings configuration;          // all of it, secrets too
  std::vector<RealHost> hosts;     // besides those that its attempts name
  std::vector<std::string> flaws;  // of what it was read from, each a sentence
};

// Each reader fails with the cause if the text is not of its kind.

// A .jhist file's events as JSON, one on each line. Other lines are passed over.
RealJob read_events(std::string_view text);
// A trace that Hadoop's Rumen made from histories.
std::vector<RealJob> read_rumen_trace(std::string_view text);
// What Hadoop's client printed, among any other text.
std::vector<RealJob> read_console_log(std::string_view text);

// Takes the kind, task and number from "attempt_1526555215992_0001_m_000003_0", or from a task's id. None for
// other text.
std::optional<RealAttempt> attempt_named(const std::string& id);

// Its one file is an empty `job.split`, which its splits refer to. Fails for a job beyond mrlab's limits.
Recording recording_of(RealJob job);

}  // namespace mrlab::history
