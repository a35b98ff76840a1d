#include "history/import.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "java/installation.h"
#include "process/child_process.h"
#include "scenario/site_files.h"

namespace mrlab::history {
namespace {

constexpr std::int64_t largest_history = std::int64_t{512} << 20;
constexpr std::int64_t largest_log = std::int64_t{64} << 20;
// A licence may stand before a history's first line.
constexpr std::int64_t head_size = 8 << 10;
constexpr int longest_silence_seconds = 60;

std::string head_of(const Path& file) {
  const ContentPtr content = content_of_file(file);
  std::string head(std::min(content->size(), head_size), '\0');
  content->read_at(0, head);
  return head;
}

std::string events_of_binary(const Path& file, const Monitor& monitor) {
  std::vector<std::string> command = java::Installation().client_command({}, "HistoryToJson");
  command.push_back(std::filesystem::absolute(file));
  std::string events;
  std::string error;
  const int status = ChildProcess({command,
                                   ".",
                                   {{"LC_ALL", "C.UTF-8"}},
                                   longest_silence_seconds,
                                   4 * largest_history,
                                   &monitor,
                                   [&](std::string_view bytes) { events += bytes; },
                                   [&](std::string_view bytes) { append_to_log(error, bytes); }})
                         .finish();
  if (status != 0)
    fail("its binary events are damaged ({})", error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  return events;
}

// A finished job's is job_ID_conf.xml, and a running one's has its master's number too.
void read_configuration_beside(const Path& history, RealJob& job) {
  for (const std::string& stem : {std::string(base_name(job.id)), history.stem().string()}) {
    const Path file = history.parent_path() / (stem + "_conf.xml");
    if (std::error_code too_long; !std::filesystem::exists(file, too_long)) continue;
    read_hadoop_xml(file, job.configuration);
    return;
  }
  job.flaws.emplace_back("Its _conf.xml was not beside it, so its settings are not known.");
}

std::vector<RealJob> read_by_kind(const Path& file, const Monitor& monitor) {
  const std::string head = head_of(file);
  const auto has = [&](const char* pattern) { return RE2::PartialMatch(head, RE2(pattern, RE2::Latin1)); };
  if (has(R"(^Meta VERSION=")"))
    fail("it is a history of Hadoop 1, which mrlab does not read; import the job's console log");
  if (has(R"(^\x1f\x8b)")) fail("it is packed with gzip; unpack it first");
  const bool is_binary = head.starts_with("Avro-Binary");
  const bool has_events = is_binary || has(R"((?m)^\W*Avro-Json\s*$|^\W*"type":\s*"[A-Z_]+",\s*"event")");
  const bool is_json = has(R"(^(\xEF\xBB\xBF)?\s*\{\s*")");
  if (!has_events && has("<configuration"))
    fail("it is a job's configuration; name the .jhist file beside it");
  const std::int64_t limit = has_events || is_json ? largest_history : largest_log;
  if (File::open(file).version().size > limit) fail("it is over {}, which is the limit", byte_size(limit));
  if (!has_events) return is_json ? read_rumen_trace(read_file(file)) : read_console_log(read_file(file));
  std::vector<RealJob> jobs;
  jobs.push_back(read_events(is_binary ? events_of_binary(file, monitor) : read_file(file)));
  read_configuration_beside(file, jobs.back());
  return jobs;
}

template <class Read>
auto naming(const Path& file, const Read& read) {
  File::open(file);
  try {
    return read();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    fail("cannot import {}: {}", file.string(), error.what());
  }
}

}  // namespace

bool is_recording_file(const Path& file) { return head_of(file).starts_with("SQLite format 3"); }

std::vector<RealJob> read_real_jobs(const Path& file, const Monitor& monitor) {
  return naming(file, [&] { return read_by_kind(file, monitor); });
}

std::vector<ImportedRun> import_real_jobs(const Workspace& workspace, const Path& file, Monitor& monitor) {
  monitor.begin("", 1);
  std::vector<Recording> recordings;
  for (RealJob& job : read_real_jobs(file, monitor))
    recordings.push_back(naming(file, [&] { return recording_of(std::move(job)); }));
  std::vector<ImportedRun> runs;
  for (Recording& recording : recordings) {
    PendingRun pending(workspace);
    recording.file_uses.front().content_hash = pending.add_content(content_of_bytes(""), monitor);
    pending.write({&recording, 1}, monitor);
    runs.push_back({pending.commit(), recording});
  }
  return runs;
}

}  // namespace mrlab::history
