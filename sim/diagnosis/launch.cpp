// Why a job could not be launched.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "diagnosis/case.h"

namespace mrlab {

Finding output_exists(const std::string& path) {
  return {"output-exists", Severity::error,
          "Hadoop never writes into a folder that exists, so that no result is overwritten.",
          fmt::format("{} is there already. Even a failed job leaves its output folder behind.", path),
          fmt::format("Name a new folder, or delete this one: hdfs dfs -rm -r {}", path)};
}

Finding input_missing(const std::string& path) {
  std::error_code ignored;
  const std::string name(base_name(path));
  std::string local;
  for (const std::string& place : {path, name}) {
    if (std::filesystem::exists(place, ignored)) local = place;
  }
  return {"input-not-uploaded", Severity::error, "A job reads HDFS, and not your own folders.",
          fmt::format("HDFS has no {}{}.", path, local.empty() ? "" : ", although this machine has " + local),
          fmt::format("Upload it first: hdfs dfs -put {} {}", local.empty() ? "FILES" : local, path)};
}

namespace diagnosis {

// The facts are the exception, the main class and its arguments.
std::optional<Finding> explain_main(const Remark& threw) {
  if (threw.facts.size() < 2) return std::nullopt;
  const std::string& cause = threw.facts[0];
  static const RE2 windows(
      R"(scheme "[A-Za-z]"|absolute URI: [A-Za-z]:|index \d+: [A-Za-z]:|Pathname .*/[A-Za-z]:)");
  if (RE2::PartialMatch(cause, windows)) {
    return Finding{"windows-path", Severity::error,
                   "The program names a Windows path, which a cluster does not have.", cause,
                   "Upload the files with hdfs dfs -put, and name them by their path in HDFS."};
  }
  static const RE2 exists(R"(Output directory hdfs://[^/]*(.*) already exists)");
  static const RE2 missing(
      R"(Input path does not exist: hdfs://[^/]*(.*?)(?: at \S+\)|, caused by.*|\n.*)?$)");
  std::string path;
  const bool is_output = RE2::PartialMatch(cause, exists, &path);
  if (!is_output && !RE2::PartialMatch(cause, missing, &path)) return std::nullopt;

  const std::string first = threw.facts.size() > 2 ? threw.facts[2] : "";
  const bool is_option =
      first.starts_with("-D") || first == "-files" || first == "-libjars" || first == "-conf";
  // With the options taken off, the path would be one of the last two arguments, in its right place.
  const auto is_at = [&](std::size_t index) {
    return index < threw.facts.size() && path.ends_with(threw.facts[index]);
  };
  const bool is_shifted = is_at(is_output ? 3 : 2);
  if (is_option && is_shifted) {
    return Finding{
        "options-without-toolrunner", Severity::error,
        "Only ToolRunner takes options such as -D off the arguments, and this program does not use it.",
        fmt::format("main() got {} as its first argument, and so took {} for its {}.", in_quotes(first), path,
                    is_output ? "output" : "input"),
        "Implement Tool, start it with ToolRunner.run(), and build the job on getConf()."};
  }
  if (is_shifted && (first == threw.facts[1] || first == short_class(threw.facts[1]))) {
    return Finding{
        "main-class-named-twice", Severity::error,
        "The jar's manifest names the main class, so a class on the command line is just an argument.",
        fmt::format("main() got {} as its first argument, and so took {} for its {}.", in_quotes(first), path,
                    is_output ? "output" : "input"),
        fmt::format("Leave {} out of the command. Do not delete {}.", first, path)};
  }
  return is_output ? output_exists(path) : input_missing(path);
}

}  // namespace diagnosis
}  // namespace mrlab
