// A pasted log has been through terminals, mail and web pages. So lines may be wrapped anywhere and have
// anything in front, and spaces count for nothing.
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "history/counter_lines.h"
#include "history/real_job.h"

namespace mrlab::history {
namespace {

// One thing that was logged: the rest of the line that has its time, and the lines up to the next such.
struct Message {
  std::int64_t ms = 0;
  bool is_hadoop1 = false;
  std::vector<std::string> lines;
};

// Hadoop 3's times are like 2024-05-01 10:00:00,123, and the older ones like 24/05/01 10:00:00.
std::int64_t time_of(const std::string& stamp) {
  static const RE2 pattern(R"((\d+)\D(\d+)\D(\d+)\D+(\d+):(\d+):(\d+)[,.]?(\d*))");
  std::array<int, 6> parts{};
  auto& [year, month, day, hour, minute, second] = parts;
  std::string ms;
  RE2::FullMatch(stamp, pattern, &year, &month, &day, &hour, &minute, &second, &ms);
  const absl::CivilSecond time(year < 100 ? 2000 + year : year, month, day, hour, minute, second);
  return absl::ToUnixMillis(absl::FromCivil(time, absl::LocalTimeZone())) + (ms.empty() ? 0 : std::stoi(ms));
}

// What stands before one line's time, such as "> " or a line number, stands before the next lines too.
std::string pattern_of_prefix(std::string prefix) {
  static const RE2 number(R"(\d+)");
  static const RE2 spaces(R"((?:\\\s)+)");
  absl::StripAsciiWhitespace(&prefix);
  prefix = RE2::QuoteMeta(prefix);
  RE2::GlobalReplace(&prefix, number, R"(\\d+)");
  RE2::GlobalReplace(&prefix, spaces, R"(\\s*)");
  return R"(^\s*)" + prefix;
}

std::vector<Message> messages_in(std::string_view raw) {
  static const RE2 colours(R"(\x1b\[[0-9;?]*[A-Za-z])");
  static const RE2 head(
      R"((.*?)((?:\d{4}-\d\d-\d\d|\d\d/\d\d/\d\d)[ T]+\d\d:\d\d:\d\d(?:[,.]\d{3})?)\s+(?:\[[^\]]*\]\s+)?)"
      R"((?:INFO|WARN|ERROR)\s+(?:\[[^\]]*\]\s+)?([\w$]+\.[\w.$]+)\s*(?:\([^)]*\)\s*-|:|-)(.*))");
  std::string text = absl::StrReplaceAll(replace_invalid_utf8(raw),
                                         {{"\u00A0", " "}, {"\u3000", " "}, {"\u200B", ""}, {"\uFEFF", ""}});
  RE2::GlobalReplace(&text, colours, "");
  std::vector<Message> messages;
  std::optional<RE2> prefix;
  for (const auto piece : absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    std::string line(piece);
    std::string before;
    std::string stamp;
    std::string logger;
    if (std::string rest; RE2::FullMatch(line, head, &before, &stamp, &logger, &rest)) {
      messages.push_back({time_of(stamp), logger.ends_with("mapred.JobClient"), {rest}});
      const std::string pattern = pattern_of_prefix(before);
      if (!prefix || prefix->pattern() != pattern) prefix.emplace(pattern, RE2::Quiet);
    } else if (!messages.empty()) {
      RE2::Replace(&line, *prefix, "");
      if (!squeezed(line).empty()) messages.back().lines.push_back(std::move(line));
    }
  }
  return messages;
}

class LogReader {
 public:
  void read(const Message& message) {
    std::string text;
    for (const std::string& line : message.lines) text += squeezed(line);
    static const RE2 running(R"(^Runningjob:(job_(?:local)?\d*_\d{4,}))");
    static const RE2 splits(R"(^numberofsplits:(\d{1,8}))");
    if (std::string id; RE2::PartialMatch(text, running, &id)) {
      begin_job(id, message);
    } else if (!RE2::PartialMatch(text, splits, &next_splits_) && !jobs_.empty()) {
      read_about_job(message, text);
    }
  }

  std::vector<RealJob> finish() {
    if (jobs_.empty())
      fail(
          "it is not a recording, a job's history, or a console log with a timed line that says \"Running "
          "job\"");
    end_job();
    return std::move(jobs_);
  }

 private:
  RealJob& job() { return jobs_.back(); }

  void begin_job(const std::string& id, const Message& message) {
    if (!jobs_.empty()) end_job();
    jobs_.emplace_back().origin = Origin::console_log;
    job().scheduler = message.is_hadoop1 ? Scheduler::slots : Scheduler::yarn;
    job().id = id;
    job().submit_ms = job().end_ms = message.ms;
    job().maps = std::exchange(next_splits_, 0);
  }

  void read_about_job(const Message& message, const std::string& text) {
    static const RE2 progress(R"(^map(\d{1,3})%reduce(\d{1,3})%)");
    static const RE2 success(R"(^(?:Jobcomplete:|Jobjob_\w+?completedsuccessfully))");
    static const RE2 failure(R"(^(?:JobFailed:|Jobnotsuccessful|Jobjob_\w+?failedwithstate))");
    static const RE2 counters(R"(^Counters:)");
    const bool is_running = job().status == Status::unfinished;
    const auto says = [&](const RE2& pattern) { return RE2::PartialMatch(text, pattern); };
    if (is_running && (says(progress) || says(success) || says(failure)))
      job().end_ms = std::max(job().end_ms, message.ms);
    int map = 0;
    int reduce = 0;
    if (is_running && RE2::PartialMatch(text, progress, &map, &reduce)) {
      job().progress.push_back({std::chrono::milliseconds(job().end_ms - job().submit_ms),
                                std::min(map, 100) / 100.0, std::min(reduce, 100) / 100.0});
    } else if (is_running && says(success)) {
      job().status = Status::succeeded;
    } else if (says(failure)) {
      job().status = Status::failed;
      if (job().diagnostics.empty())
        job().diagnostics = std::string(absl::StripAsciiWhitespace(message.lines.front()));
    } else if (!counters_ && says(counters)) {
      counters_.emplace();
      counters_->read(message.lines);
    } else if (counters_ && message.is_hadoop1) {
      counters_->read(message.lines);
    }
  }

  void end_job() {
    if (!counters_) return;
    job().counters = counters_->counters();
    if (counters_->found() != counters_->announced()) {
      job().flaws.push_back(fmt::format("The log announces {}, but has {}; it may be cut or garbled.",
                                        counted(counters_->announced(), "counter"), counters_->found()));
    }
    counters_.reset();
    std::map<Counter, std::int64_t> known = job().counters.known;
    const auto tasks = [&](Counter launched, Counter failed, Counter killed) {
      return static_cast<int>(
          std::clamp<std::int64_t>(known[launched] - known[failed] - known[killed], 0, 1 << 30));
    };
    using enum Counter;
    if (job().maps == 0) job().maps = tasks(launched_maps, failed_maps, killed_maps);
    job().reduces = tasks(launched_reduces, failed_reduces, killed_reduces);
  }

  std::vector<RealJob> jobs_;
  int next_splits_ = 0;
  std::optional<CounterLines> counters_;
};

}  // namespace

std::vector<RealJob> read_console_log(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail("it is UTF-16, as PowerShell writes; save it as UTF-8");
  LogReader reader;
  for (const Message& message : messages_in(text)) reader.read(message);
  return reader.finish();
}

}  // namespace mrlab::history
