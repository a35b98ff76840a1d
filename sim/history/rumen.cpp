#include <array>
#include <sstream>

#include "base/error.h"
#include "history/json_fields.h"
#include "history/real_job.h"

namespace mrlab::history {
namespace {

constexpr auto counter_fields = std::to_array<std::pair<const char*, Counter>>({
    {"hdfsBytesRead", Counter::hdfs_bytes_read},
    {"hdfsBytesWritten", Counter::hdfs_bytes_written},
    {"fileBytesRead", Counter::file_bytes_read},
    {"fileBytesWritten", Counter::file_bytes_written},
    {"mapInputRecords", Counter::map_input_records},
    {"mapInputBytes", Counter::bytes_read},
    {"mapOutputBytes", Counter::map_output_bytes},
    {"mapOutputRecords", Counter::map_output_records},
    {"combineInputRecords", Counter::combine_input_records},
    {"reduceInputGroups", Counter::reduce_input_groups},
    {"reduceInputRecords", Counter::reduce_input_records},
    {"reduceShuffleBytes", Counter::reduce_shuffle_bytes},
    {"reduceOutputRecords", Counter::reduce_output_records},
    {"spilledRecords", Counter::spilled_records},
});

Outcome outcome_of(const std::string& result) {
  if (result == "SUCCESS") return Outcome::succeeded;
  if (result == "FAILED") return Outcome::failed;
  return result == "KILLED" ? Outcome::killed : Outcome::unknown;
}

// Rumen writes -1 for what it does not know, and a host as /rack/host.
void read_attempt(const Json& source, RealAttempt& attempt) {
  const std::string place = text_at(source, "hostName");
  attempt.host = base_name(place);
  if (place.starts_with('/')) attempt.rack = place.substr(0, place.rfind('/'));
  attempt.start_ms = time_at(source, "startTime");
  attempt.input_end_ms = time_at(source, "shuffleFinished");
  attempt.merge_end_ms = time_at(source, "sortFinished");
  attempt.end_ms = time_at(source, "finishTime");
  attempt.outcome = outcome_of(text_at(source, "result"));
  for (const auto& [key, counter] : counter_fields) {
    if (number_at(source, key, -1) >= 0) attempt.counters.known[counter] = number_at(source, key);
  }
  if (const std::int64_t ms = number_at(field(source, "resourceUsageMetrics"), "cumulativeCpuUsage"); ms > 0)
    attempt.counters.known[Counter::cpu_milliseconds] = ms;
}

void read_task(const Json& task, RealJob& job) {
  for (const Json& source : list_at(task, "attempts")) {
    if (std::optional<RealAttempt> attempt = attempt_named(text_at(source, "attemptID"))) {
      read_attempt(source, *attempt);
      job.attempts.push_back(std::move(*attempt));
    }
  }
  const std::optional<RealAttempt> named = attempt_named(text_at(task, "taskID"));
  for (const Json& location : list_at(task, "preferredLocations")) {
    const Json& layers = list_at(location, "layers");
    if (named && named->kind == TaskKind::map && !layers.empty() && layers.back().is_string())
      job.split_hosts[named->task].push_back(layers.back().get<std::string>());
  }
}

RealJob read_job(const Json& source) {
  RealJob job;
  job.id = text_at(source, "jobID");
  job.name = text_at(source, "jobName");
  job.submit_ms = time_at(source, "submitTime");
  job.launch_ms = time_at(source, "launchTime");
  job.end_ms = time_at(source, "finishTime");
  if (job.id.empty() || job.submit_ms == 0)
    fail("it is JSON, but not Rumen's: a job needs a jobID and a submitTime");
  const Outcome outcome = outcome_of(text_at(source, "outcome"));
  if (outcome != Outcome::unknown)
    job.status = outcome == Outcome::succeeded ? Status::succeeded : Status::failed;
  job.maps = task_count_at(source, "totalMaps");
  job.reduces = task_count_at(source, "totalReduces");
  for (const char* kind : {"mapTasks", "reduceTasks"}) {
    for (const Json& task : list_at(source, kind)) read_task(task, job);
  }
  for (const auto& [key, value] : field(source, "jobProperties").items()) {
    if (value.is_string()) job.configuration[key] = value.get<std::string>();
  }
  return job;
}

}  // namespace

std::vector<RealJob> read_rumen_trace(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<RealJob> jobs;
  while ((stream >> std::ws).good()) {
    Json source;
    try {
      stream >> source;
    } catch (const Json::exception& error) {
      fail("job {} in it is not valid JSON ({})", jobs.size() + 1, error.what());
    }
    jobs.push_back(read_job(source));
  }
  return jobs;
}

}  // namespace mrlab::history
