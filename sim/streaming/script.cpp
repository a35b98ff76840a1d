#include "streaming/script.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "hdfs/hdfs.h"
#include "mapreduce/line_reader.h"
#include "runtime/job.h"
#include "streaming/streaming.h"

namespace mrlab {
namespace {

// Hadoop's own buffer and the pipe take this much input whether or not the script reads it.
constexpr std::int64_t input_absorbed = (128 + 64) << 10;
constexpr std::size_t longest_error_line = 16 << 10;
constexpr std::size_t most_counters = 120;

// Every property of the job and the task, with `_` for what is not a letter or a digit.
std::map<std::string, std::string> environment_of(const ScriptSetting& setting, const TaskEnvironment& task) {
  Settings properties = setting.properties;
  const auto set = [&](std::initializer_list<const char*> names, const auto& value) {
    for (const char* name : names) properties[name] = fmt::format("{}", value);
  };
  const std::string task_id = fmt::format("0_0001_{}_{:06}", task.is_map ? 'm' : 'r', task.number);
  set({"mapreduce.job.id", "mapred.job.id"}, "job_0_0001");
  set({"mapreduce.task.id", "mapred.tip.id"}, "task_" + task_id);
  set({"mapreduce.task.attempt.id", "mapred.task.id"}, fmt::format("attempt_{}_{}", task_id, task.attempt));
  set({"mapreduce.task.partition", "mapred.task.partition"}, task.number);
  set({"mapreduce.task.ismap", "mapred.task.is.map"}, task.is_map);
  set({"mapreduce.job.maps", "mapred.map.tasks"}, task.maps);
  set({"mapreduce.job.reduces", "mapred.reduce.tasks"}, task.reduces);
  if (task.is_map) {
    set({"mapreduce.map.input.file", "map.input.file"}, hdfs_uri(task.input_path));
    set({"mapreduce.map.input.start", "map.input.start"}, task.input_offset);
    set({"mapreduce.map.input.length", "map.input.length"}, task.input_length);
  }
  // Many containers set PYTHONUNBUFFERED. A real task would not inherit it, and it makes scripts far slower.
  std::map<std::string, std::string> variables = {{"PYTHONHASHSEED", "0"}, {"PYTHONUNBUFFERED", ""}};
  for (const auto& [property, value] : properties) {
    std::string name = property;
    std::ranges::replace_if(name, [](char letter) { return !absl::ascii_isalnum(letter); }, '_');
    variables[name] = value;
  }
  for (const std::string& variable : setting.environment)
    variables[variable.substr(0, variable.find('='))] = variable.substr(variable.find('=') + 1);
  return variables;
}

void add_line(std::string_view line, std::string_view separator, int key_fields, PairBatch& out) {
  std::size_t at = line.find(separator);
  for (int field = 1; field < key_fields && at != std::string_view::npos; ++field)
    at = line.find(separator, at + separator.size());
  Emitter<Text, Text>(out).emit(line.substr(0, at),
                                at == std::string_view::npos ? "" : line.substr(at + separator.size()));
}

}  // namespace

Script::Script(const ScriptSetting& setting, const std::string& command, TaskEnvironment& task)
    : setting_(setting), task_(task), folder_(*setting.files), process_(request_for(command)) {}

// A traceback names the task's folder, which differs in every run and is gone by the time anyone reads it.
Script::~Script() {
  const std::string folder = std::filesystem::absolute(folder_.path()).string();
  absl::StrReplaceAll({{folder + "/./", ""}, {folder + "/", ""}}, &task_.log);
}

ChildProcess::Request Script::request_for(const std::string& command) {
  std::vector<std::string> words = split_command(command);
  for (const std::string& word : words) {
    const Path path = Path(word).lexically_normal();
    if (std::error_code ignored; path.is_relative() && !path.empty() &&
                                 !setting_.files->files().contains(*path.begin()) &&
                                 std::filesystem::is_regular_file(path, ignored))
      append_to_log(task_.log,
                    fmt::format("mrlab: the task does not have {0}; ship it with -files {0}\n", word));
  }
  const auto shipped = setting_.files->files().find(Path(words.front()).lexically_normal());
  if (shipped != setting_.files->files().end()) {
    words.front() = "./" + shipped->first;
    std::string start(std::min<std::int64_t>(shipped->second->size(), 256), '\0');
    shipped->second->read_at(0, start);
    // It fails in Hadoop too, but with no word of why.
    if (start.starts_with("#!") && start.substr(0, start.find('\n')).ends_with('\r')) {
      append_to_log(
          task_.log,
          fmt::format("mrlab: the #! line of {} ends in a carriage return; save it with LF line ends\n",
                      shipped->first));
    }
  }
  return {std::move(words),
          folder_.path(),
          environment_of(setting_, task_),
          setting_.settings.hang_seconds,
          setting_.settings.task_output_limit,
          task_.monitor,
          [this](std::string_view bytes) { take_output(bytes); },
          [this](std::string_view bytes) { take_error(bytes); }};
}

void Script::take_output(std::string_view bytes) {
  output_ += bytes;
  if (output_.size() < Spool::piece_size) return;
  pieces_.emplace_back(*task_.spool, output_);
  output_.clear();
}

// Text goes to the log at once, so that it is there if the script then hangs. Only a report waits for its
// line end.
void Script::take_error(std::string_view bytes) {
  constexpr std::string_view prefix = "reporter:";
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(piece.size());
    error_line_ += piece;
    const bool may_be_report = error_line_.starts_with(prefix) || prefix.starts_with(error_line_);
    if (!may_be_report || piece.ends_with('\n') || error_line_.size() > longest_error_line)
      take_error_line(std::exchange(error_line_, {}));
  }
}

void Script::take_error_line(std::string_view line) {
  constexpr std::string_view counter = "reporter:counter:";
  if (!line.starts_with(counter)) {
    append_to_log(task_.log, line);
    return;
  }
  const std::string report(absl::StripAsciiWhitespace(std::string(line.substr(counter.size()))));
  const std::vector<Text> fields = split(report, ',');
  std::int64_t amount = 0;
  if (fields.size() != 3 || fields[2].starts_with(' ') ||
      !absl::SimpleAtoi(std::string(fields[2]), &amount)) {
    append_to_log(task_.log, fmt::format("Cannot parse counter line: {}", line));
    return;
  }
  std::int64_t& total = task_.counts[{std::string(fields[0]), std::string(fields[1])}];
  total = static_cast<std::int64_t>(static_cast<std::uint64_t>(total) + amount);
  if (task_.counts.size() > most_counters)
    throw std::runtime_error(fmt::format("Too many counters: {} max={}", task_.counts.size(), most_counters));
}

void Script::finish(std::string_view separator, int key_fields, PairBatch& out) {
  const int status = process_.finish();
  take_error_line(std::exchange(error_line_, {}));
  if (status != 0 && setting_.settings.non_zero_exit_fails) {
    throw std::runtime_error(
        fmt::format("PipeMapRed.waitOutputThreads(): subprocess failed with code {}", status));
  }
  if (process_.has_dropped_input() && process_.bytes_offered() > input_absorbed) {
    throw std::runtime_error("Broken pipe: the script ended without reading all its input");
  }

  if (!output_.empty()) pieces_.emplace_back(*task_.spool, output_);
  const ContentPtr printed = content_of_pieces(task_.spool, std::move(pieces_));
  const HdfsFile file{"the script's output", printed->size(), printed->size(), 0};
  LineReader reader(*printed, file, {0, 0, file.size, {}, 0}, 1);
  out.set_source(PairBatch::whole_task);
  for (auto lines = reader.next_batch(); !lines.empty(); lines = reader.next_batch()) {
    task_.monitor->throw_if_cancelled();
    for (const InputRecord& line : lines) {
      if (line.offset > 0) add_line(line.text, separator, key_fields, out);
    }
  }
}

}  // namespace mrlab
