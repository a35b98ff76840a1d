// Hadoop's own parser refuses a whole file over one field. This one takes what it can.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "history/json_fields.h"
#include "history/real_job.h"

namespace mrlab::history {
namespace {

RealCounters counters_in(const Json& counters) {
  RealCounters all;
  for (const Json& group : list_at(counters, "groups")) {
    const std::string group_name = text_at(group, "name");
    const bool is_hadoops =
        group_name.starts_with("org.apache.hadoop.mapred") || group_name == "Shuffle Errors";
    const std::string title(absl::StripAsciiWhitespace(text_at(group, "displayName")));
    for (const Json& count : list_at(group, "counts")) {
      const std::string name = text_at(count, "name");
      const std::optional<Counter> counter = is_hadoops ? from_name<Counter>(name) : std::nullopt;
      (counter ? all.known[*counter] : all.others[{is_hadoops ? title : group_name, name}]) =
          number_at(count, "value");
    }
  }
  return all;
}

// The plain fields of an event that is not valid JSON. One that is cut short is left out.
Json salvage(std::string_view line) {
  static const RE2 plain_field(R"re("(\w+)":\s*(?:\{"string":\s*)?("(?:[^"\\]|\\.)*"|-?\d+)\s*[,:}])re");
  re2::StringPiece rest(line.data(), line.size());
  Json fields = Json::object();
  for (std::string name, value; RE2::FindAndConsume(&rest, plain_field, &name, &value);)
    fields.emplace(name, Json::parse(value, nullptr, false));
  return fields;
}

class EventReader {
 public:
  void read_line(std::string_view line, int number) {
    const Json whole = Json::parse(line, nullptr, false);
    const Json& event = field(whole, "event");
    if (event.is_object() && !event.empty()) {
      read(text_at(whole, "type"), event.front());
    } else if (whole.is_discarded() && line.find("\"event\"") != std::string_view::npos) {
      const Json fields = salvage(line);
      read(text_at(fields, "type"), fields);
      if (damaged_lines_++ == 0) first_damaged_ = number;
    }
  }

  RealJob finish() {
    if (job_.id.empty() || job_.submit_ms == 0) fail("it has no JOB_SUBMITTED event");
    if (damaged_lines_ > 0) {
      job_.flaws.push_back(fmt::format("Only part of {} could be read, from line {} on.",
                                       counted(damaged_lines_, "damaged event"), first_damaged_));
    }
    if (job_.status == Status::unfinished) job_.end_ms = latest_ms_;
    for (auto& [id, attempt] : attempts_) job_.attempts.push_back(std::move(attempt));
    return std::move(job_);
  }

 private:
  void read(const std::string& type, const Json& event) {
    for (const char* key : {"launchTime", "startTime", "finishTime"})
      latest_ms_ = std::max(latest_ms_, time_at(event, key));
    if (type.starts_with("JOB_")) read_job_event(type, event);
    if (type.find("_ATTEMPT_") != std::string::npos) read_attempt_event(type, event);
    if (type == "AM_STARTED") start_master(event);
    if (type == "TASK_STARTED") {
      const std::optional<RealAttempt> task = attempt_named(text_at(event, "taskid"));
      if (task && task->kind == TaskKind::map)
        job_.split_hosts[task->task] =
            absl::StrSplit(text_at(event, "splitLocations"), ',', absl::SkipEmpty());
    }
  }

  void read_job_event(const std::string& type, const Json& event) {
    if (time_at(event, "submitTime") > 0) job_.submit_ms = time_at(event, "submitTime");
    if (time_at(event, "launchTime") > 0) job_.launch_ms = time_at(event, "launchTime");
    if (type == "JOB_SUBMITTED") {
      if (!job_.id.empty() && job_.id != text_at(event, "jobid")) fail("it has the events of several jobs");
      job_.id = text_at(event, "jobid");
      job_.name = text_at(event, "jobName");
    } else if (type == "JOB_INITED") {
      job_.maps = task_count_at(event, "totalMaps");
      job_.reduces = task_count_at(event, "totalReduces");
    } else if (time_at(event, "finishTime") > 0) {
      job_.status = type == "JOB_FINISHED" ? Status::succeeded : Status::failed;
      job_.end_ms = time_at(event, "finishTime");
      job_.counters = counters_in(field(event, "totalCounters"));
      job_.diagnostics = text_at(event, "diagnostics");
      if (type == "JOB_KILLED" && job_.diagnostics.empty()) job_.diagnostics = "It was killed.";
    }
  }

  // A later master writes the earlier ones' events again.
  void start_master(const Json& event) {
    int number = 1;
    RE2::PartialMatch(text_at(event, "applicationAttemptId"), R"(_(\d{1,6})$)", &number);
    attempts_[{TaskKind::master, 0, number}] = {.kind = TaskKind::master,
                                                .number = std::max(number - 1, 0),
                                                .host = text_at(event, "nodeManagerHost"),
                                                .start_ms = time_at(event, "startTime")};
  }

  void read_attempt_event(const std::string& type, const Json& event) {
    const std::optional<RealAttempt> named = attempt_named(text_at(event, "attemptId"));
    if (!named) return;
    RealAttempt& attempt =
        attempts_.try_emplace({named->kind, named->task, named->number}, *named).first->second;
    if (type.ends_with("_STARTED")) {
      static const std::map<std::string, Locality> localities = {
          {"NODE_LOCAL", Locality::node}, {"RACK_LOCAL", Locality::rack}, {"OFF_SWITCH", Locality::off_rack}};
      attempt.start_ms = time_at(event, "startTime");
      attempt.host = text_at(event, "trackerName");
      const auto locality = localities.find(text_at(event, "locality"));
      if (attempt.kind == TaskKind::map && locality != localities.end()) attempt.locality = locality->second;
    } else if (time_at(event, "finishTime") > 0) {
      end_attempt(type, event, attempt);
    }
  }

  static void end_attempt(const std::string& type, const Json& event, RealAttempt& attempt) {
    const bool had_succeeded = attempt.outcome == Outcome::succeeded;
    if (attempt.host.empty()) attempt.host = text_at(event, "hostname");
    if (attempt.rack.empty()) attempt.rack = text_at(event, "rackname");
    if (!type.ends_with("_FINISHED")) {
      attempt.outcome = type.ends_with("_KILLED") ? Outcome::killed : Outcome::failed;
      attempt.error = text_at(event, "error");
      (had_succeeded ? attempt.given_up_ms : attempt.end_ms) = time_at(event, "finishTime");
      return;
    }
    attempt.outcome = Outcome::succeeded;
    attempt.input_end_ms =
        time_at(event, attempt.kind == TaskKind::map ? "mapFinishTime" : "shuffleFinishTime");
    attempt.merge_end_ms = time_at(event, "sortFinishTime");
    attempt.end_ms = time_at(event, "finishTime");
    attempt.counters = counters_in(field(event, "counters"));
  }

  RealJob job_;
  std::map<std::tuple<TaskKind, int, int>, RealAttempt> attempts_;
  std::int64_t latest_ms_ = 0;
  int damaged_lines_ = 0;
  int first_damaged_ = 0;
};

}  // namespace

std::optional<RealAttempt> attempt_named(const std::string& id) {
  static const RE2 pattern(R"((?:attempt|task)_\w+_\d+_([mr])_(\d{1,8})(?:_(\d{1,8}))?)");
  std::string kind;
  std::string number;
  RealAttempt attempt;
  if (!RE2::FullMatch(id, pattern, &kind, &attempt.task, &number)) return std::nullopt;
  attempt.kind = kind == "m" ? TaskKind::map : TaskKind::reduce;
  attempt.number = number.empty() ? 0 : std::stoi(number);
  return attempt;
}

RealJob read_events(std::string_view text) {
  EventReader reader;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    reader.read_line(text.substr(0, end + 1), number);
    text.remove_prefix(end + 1);
  }
  return reader.finish();
}

}  // namespace mrlab::history
