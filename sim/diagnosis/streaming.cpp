// Mistakes of scripts.
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "diagnosis/case.h"

namespace mrlab::diagnosis {
namespace {

void examine_shebangs(Case& job) {
  const StreamingSpec& spec = *job.scenario.streaming;
  for (const std::string& command : {spec.mapper, spec.combiner, spec.reducer}) {
    if (command.empty()) continue;
    const std::string name = Path(split_command(command).front()).lexically_normal();
    const std::string script = job.side_file(name).value_or("");
    const std::string first = script.substr(0, script.find('\n'));
    if (!first.starts_with("#!") || !first.ends_with('\r')) continue;
    job.error(
        "streaming-crlf-shebang",
        "The script has Windows line ends, so the carriage return becomes part of its interpreter's name.",
        fmt::format("The first line of {} is {}.", name, in_quotes(first)),
        "Save it with LF line ends, or name the interpreter: 'python3 " + name + "'.");
  }
}

void examine_separator(Case& job) {
  const JobWork& work = job.job.work;
  std::set<std::string_view> lines;
  for (const Call& call : work.calls) {
    if (work.operations[call.operation].kind == OperationKind::map) lines.insert(call.value);
  }
  std::vector<std::string_view> keys;
  for (const Pair& pair : work.pairs) {
    if (work.operations[pair.operation].kind != OperationKind::map) continue;
    if (!pair.value.empty()) return;
    keys.push_back(pair.key);
  }
  // Lines that are passed on whole were never meant as pairs.
  const bool are_copies =
      std::ranges::all_of(keys, [&](std::string_view key) { return lines.contains(key); }) ||
      job.scenario.streaming->mapper.ends_with("cat");
  const std::string& reducer = job.job.info.reduce_source;
  if (work.reduces == 0 || are_copies || job.scenario.streaming->reducer.empty()) return;
  for (const std::string_view mark : {"\\t", ",", ";", "|", ":", " "}) {
    if (!std::ranges::all_of(keys,
                             [&](std::string_view key) { return key.find(mark) != std::string_view::npos; }))
      continue;
    const bool ends_in_number = std::ranges::all_of(keys, [&](std::string_view key) {
      return number_in(key.substr(key.rfind(mark) + mark.size())).has_value();
    });
    const bool is_split = reducer.find(fmt::format("split('{}'", mark)) != std::string::npos ||
                          reducer.find(fmt::format("split(\"{}\"", mark)) != std::string::npos;
    // A command such as `uniq -c` counts whole lines.
    if (!is_split && !(ends_in_number && reducer != job.scenario.streaming->reducer)) continue;
    job.error(
        "streaming-wrong-separator",
        "Streaming cuts a line at its first tab. Without one the whole line is the key, so one key's pairs "
        "can go to different reducers.",
        fmt::format("The mapper printed {}, which became a key with an empty value.",
                    in_quotes(keys.front())),
        fmt::format("Print a tab in place of {}, and split at the tab in the reducer.", in_quotes(mark)));
    return;
  }
}

// Every reducer wrote one line fewer than it had keys, and not the last key's.
void examine_last_keys(Case& job) {
  const JobWork& work = job.job.work;
  std::string evidence;
  std::int64_t written = 0;
  for (const Remark& remark : job.remarks) {
    if (remark.kind != "last-key" || !work.tasks[remark.task].has_finished()) continue;
    const Operation& reduce = work.operations_of(remark.task).back();
    if (reduce.records_out != reduce.calls - 1) return;
    written += reduce.records_out;
    const std::string name = part_name(Api::mapred, work.tasks[remark.task]);
    const auto part = std::ranges::find(job.job.file_uses, name, &FileUse::name);
    if (part == job.job.file_uses.end()) return;
    const auto file = static_cast<FileId>(part - job.job.file_uses.begin());
    const std::string last =
        lines_of(job.text_at(file, std::max<std::int64_t>(job.job.layout.files[file].size - 4096, 0))).back();
    const std::vector<std::string> fields = absl::StrSplit(last, absl::ByAnyChar("\t ,:"));
    if (last.starts_with(remark.facts[0] + "\t") || std::ranges::count(fields, remark.facts[0]) > 0) return;
    if (evidence.empty())
      evidence = fmt::format("{} was given {} and wrote {}. Its last key, {}, is missing.",
                             task_name(job.job, remark.task), counted(reduce.calls, "key"),
                             counted(reduce.records_out, "line"), in_quotes(remark.facts[0]));
  }
  if (written == 0) return;
  job.error("streaming-last-key-lost",
            "The reducer prints a key when the next one begins, and no key follows the last.", evidence,
            "After the loop over the input, print the key that is still pending.");
}

}  // namespace

void examine_streaming(Case& job) {
  if (!job.scenario.streaming || job.job.info.is_estimated()) return;
  if (job.job.work.failed_task()) examine_shebangs(job);
  examine_separator(job);
  if (job.job.info.status == Status::succeeded) examine_last_keys(job);
}

}  // namespace mrlab::diagnosis
