#include "analysis/job_log.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "base/utf8.h"
#include "recording/counting.h"

namespace mrlab {
namespace {

using namespace std::chrono_literals;

constexpr SimTime client_poll = 1s;
constexpr std::size_t most_log_lines = 15;

class JobLog {
 public:
  JobLog(const Recording& run, std::int64_t cluster_start_ms, int job_number)
      : run_(run), is_yarn_(run.info.scheduler == Scheduler::yarn) {
    id_ = fmt::format("{}_{:04}", cluster_id(run.info.scheduler, cluster_start_ms), job_number);
    for (const Attempt& attempt : run.timeline.attempts) {
      if (attempt.task && attempt.outcome == Outcome::failed)
        failed_.emplace(attempt.given_up.value_or(attempt.end), &attempt);
    }
  }

  std::string write() {
    if (run_.info.is_estimated()) text_ += fmt::format("mrlab: {}\n", estimate_note(run_.info));
    write_submission();
    write_progress();
    write_failures_before(SimTime::max());
    now_ = next_tick(run_.timeline.end, client_poll);
    if (const std::optional<TaskId> failed = failed_task(run_)) {
      const int maps = *failed < run_.work.maps ? 1 : 0;
      client(fmt::format(
          "Job job_{} failed with state FAILED due to: Task failed task_{}\n"
          "Job failed as tasks failed. failedMaps:{} failedReduces:{} killedMaps:0 killedReduces: 0",
          id_, task_id(*failed), maps, 1 - maps));
    } else if (run_.info.status == Status::failed) {
      client(fmt::format("Job job_{} failed with state FAILED due to: it failed {}", id_,
                         printable(explain_job_failure(run_))));
    } else {
      client(fmt::format(
          fmt::runtime(is_yarn_ ? "Job job_{} completed successfully" : "Job complete: job_{}"), id_));
    }
    std::vector<CounterValue> counters = run_.counters;
    // They would push the cause off the screen.
    if (run_.info.status == Status::failed)
      std::erase_if(counters, [](const CounterValue& entry) { return entry.value == 0; });
    client(fmt::format("Counters: {}{}", counters.size() + run_.user_counters.size(),
                       run_.info.is_estimated() ? " (estimated)" : ""));
    write_counters(counters);
    if (run_.info.is_estimated()) text_ += fmt::format("mrlab: {}\n", estimate_note(run_.info));
    return std::move(text_);
  }

 private:
  static std::tm local_time(std::int64_t ms) { return fmt::localtime(static_cast<std::time_t>(ms / 1000)); }

  void line(std::string_view logger, std::string_view message) {
    const std::int64_t ms = run_.info.created_ms + now_ / 1ms;
    text_ += is_yarn_ ? fmt::format("{:%Y-%m-%d %H:%M:%S},{:03}", local_time(ms), ms % 1000)
                      : fmt::format("{:%y/%m/%d %H:%M:%S}", local_time(ms));
    text_ += fmt::format(" INFO {}: {}\n", logger, message);
  }
  void client(std::string_view message) { line(is_yarn_ ? "mapreduce.Job" : "mapred.JobClient", message); }

  void write_submission() {
    std::set<FileId> files;
    for (const Split& split : run_.work.splits) {
      if (split.description.empty() || split.length > 0) files.insert(split.file);
      for (const BlockId block : split.further_blocks) files.insert(run_.layout.blocks[block].file);
    }
    if (is_yarn_)
      line("client.DefaultNoHARMFailoverProxyProvider", "Connecting to ResourceManager at /0.0.0.0:8032");
    line(run_.info.api == Api::mapred ? "mapred.FileInputFormat" : "input.FileInputFormat",
         fmt::format("Total input {} to process : {}", is_yarn_ ? "files" : "paths", files.size()));
    if (is_yarn_) {
      line("mapreduce.JobSubmitter", fmt::format("number of splits:{}", run_.info.maps));
      line("mapreduce.JobSubmitter", "Submitting tokens for job: job_" + id_);
      line("impl.YarnClientImpl", "Submitted application application_" + id_);
    }
    client("Running job: job_" + id_);
  }

  std::string task_id(TaskId id) const {
    return fmt::format("{}_{}_{:06}", id_, id < run_.work.maps ? 'm' : 'r', run_.work.tasks[id].number);
  }

  // Hadoop leaves what an attempt prints in a log on its node. Here its end is shown, unless it was just
  // shown.
  void write_failures_before(SimTime time) {
    for (; !failed_.empty() && failed_.begin()->first < time; failed_.erase(failed_.begin())) {
      const Attempt& attempt = *failed_.begin()->second;
      now_ = next_tick(failed_.begin()->first, client_poll);
      client(fmt::format("Task Id : attempt_{}_{}, Status : FAILED\nError: {}", task_id(*attempt.task),
                         attempt.number, printable(diagnostics_of(run_, attempt))));
      if (!attempt.failure) continue;
      const Failure& failure = run_.work.failures[*attempt.failure];
      if (std::exchange(last_log_, failure.log) == failure.log) continue;
      for (const std::string_view line : last_lines(failure.log, most_log_lines))
        text_ += fmt::format("  printed: {}\n", printable(line, 300));
    }
  }

  // The client prints what its poll finds, if that has changed. Hadoop 1 rounds down.
  void write_progress() {
    const std::vector<Progress>& reports = run_.timeline.progress;
    const auto percent = [this](double fraction) {
      return std::floor(fraction * 100 + (is_yarn_ ? 0.5 : 1e-6));
    };
    std::string last;
    for (std::size_t i = 0; i < reports.size(); ++i) {
      write_failures_before(reports[i].at);
      now_ = next_tick(reports[i].at, client_poll);
      if (i == 0 && is_yarn_) client(fmt::format("Job job_{} running in uber mode : false", id_));
      if (i > 0 && i + 1 < reports.size() && reports[i + 1].at < now_) continue;
      std::string report =
          fmt::format(" map {}% reduce {}%", percent(reports[i].map), percent(reports[i].reduce));
      if (report != last) client(report);
      last = std::move(report);
    }
  }

  void write_counters(const std::vector<CounterValue>& counters) {
    using enum CounterGroup;
    using Group = std::pair<CounterGroup, std::string_view>;
    const std::vector<Group> yarn_groups = {
        {file_system, "File System Counters"},         {job, "Job Counters "},
        {framework, "Map-Reduce Framework"},           {shuffle_errors, "Shuffle Errors"},
        {input_format, "File Input Format Counters "}, {output_format, "File Output Format Counters "}};
    const std::vector<Group> slot_groups = {
        yarn_groups[1], yarn_groups[4], yarn_groups[5], {file_system, "FileSystemCounters"}, yarn_groups[2]};
    for (const auto& [group, title] : is_yarn_ ? yarn_groups : slot_groups) {
      // Hadoop 3 sorts the later groups by their internal names, the job's own among them.
      if (is_yarn_ && group == shuffle_errors) write_user_counters_before("Shuffle Errors");
      if (is_yarn_ && group == input_format) write_user_counters_before("org.apache.hadoop");
      bool has_title = false;
      for (const auto& [counter, value] : counters) {
        if (info_of(counter).group != group) continue;
        if (!std::exchange(has_title, true)) indented(1, title);
        indented(2, fmt::format("{}={}", label_of(counter), value));
      }
    }
    write_user_counters_before(std::nullopt);
  }

  void write_user_counters_before(std::optional<std::string_view> group) {
    const std::vector<UserCounter>& counters = run_.user_counters;
    for (std::size_t& next = user_counters_written_;
         next < counters.size() && (!group || counters[next].group < *group); ++next) {
      if (next == 0 || counters[next - 1].group != counters[next].group)
        indented(1, printable(counters[next].group));
      indented(2, fmt::format("{}={}", printable(counters[next].name), counters[next].value));
    }
  }

  // Hadoop 1 has no label for some counters, and prints their names.
  std::string_view label_of(Counter counter) const {
    const CounterInfo& info = info_of(counter);
    const bool is_bare = info.group == CounterGroup::file_system || info.name.starts_with("SLOTS_") ||
                         counter == Counter::split_raw_bytes;
    return !is_yarn_ && is_bare ? info.name : info.label;
  }

  void indented(std::size_t depth, std::string_view message) {
    if (is_yarn_) {
      text_ += fmt::format("{}{}\n", std::string(depth, '\t'), message);
    } else {
      client(fmt::format("{}{}", std::string(2 * depth, ' '), message));
    }
  }

  const Recording& run_;
  bool is_yarn_;
  std::string id_;
  SimTime now_{};
  std::string text_;
  std::multimap<SimTime, const Attempt*> failed_;
  std::string last_log_;
  std::size_t user_counters_written_ = 0;
};

}  // namespace

std::string last_job_log(std::span<const Recording> jobs) {
  return JobLog(jobs.back(), jobs.front().info.created_ms, static_cast<int>(jobs.size())).write();
}

std::string job_log(std::span<const Recording> jobs) {
  std::string log;
  for (std::size_t count = 1; count <= jobs.size(); ++count) log += last_job_log(jobs.first(count));
  return log;
}

}  // namespace mrlab
