#include "cli/jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>

#include "base/platform.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/java_commands.h"
#include "cli/report.h"
#include "diagnosis/diagnose.h"
#include "filesystem/file_system.h"
#include "filesystem/paths.h"
#include "java/installation.h"
#include "mapreduce/splits.h"

namespace mrlab::cli {
namespace {

using Arguments = std::deque<std::string>;

std::string take(Arguments& arguments, std::string_view after = {}) {
  if (arguments.empty()) fail("{} needs a value", after);
  std::string first = std::move(arguments.front());
  arguments.pop_front();
  return first;
}

// Commas within a glob's braces do not separate.
std::vector<std::string> comma_list(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
    letter == ',' && depth == 0 ? void(items.emplace_back()) : void(items.back() += letter);
  }
  return items;
}

// A job on the lasting HDFS, from its arguments to its output there.
class Submission {
 public:
  Submission(Scenario site, const std::string& job)
      : scenario(std::move(site)), file_system_(workspace_, scenario) {
    scenario.name = scenario.title = job;
    if (job == "streaming") {
      scenario.use_streaming({});
    } else {
      scenario.use_built_in(job);
    }
  }

  // Takes `option` and its value if it is one that any Hadoop job has.
  bool take_generic_option(const std::string& option, Arguments& rest) {
    if (option.starts_with("-D") || option == "-jobconf") {
      scenario.configuration.set(option.starts_with("-D") && option.size() > 2 ? option.substr(2)
                                                                               : take(rest, option));
    } else if (option == "-files" || option == "-cacheFile") {
      for (const std::string& file : comma_list(take(rest, option))) ship(file);
    } else {
      return false;
    }
    return true;
  }

  // A local path or an hdfs:// one, perhaps with "#name" after it.
  void ship(const std::string& reference) {
    const std::size_t mark = reference.rfind('#');
    std::string path = reference.substr(0, mark);
    if (path.starts_with("file://")) path.erase(0, 7);
    Input file = Input::local(path);
    file.name = mark == std::string::npos ? (Path(path) / "").parent_path().filename().string()
                                          : reference.substr(mark + 1);
    if (path.starts_with("hdfs://")) file.content = file_system_.open(file_system_.absolute(path));
    scenario.side_files.push_back(std::move(file));
  }

  // Returns whether the job succeeded. As in Hadoop, the output is checked first.
  bool run(const std::vector<std::string>& inputs, const std::string& output) {
    scenario.output_path = file_system_.absolute(output);
    if (file_system_.status(scenario.output_path))
      throw ErrorWithDetail(fmt::format("Output directory {} already exists", hdfs_uri(scenario.output_path)),
                            "", {output_exists(scenario.output_path)});
    file_system_.check_may_create(scenario.output_path);
    for (const std::string& list : inputs) {
      for (const std::string& pattern : comma_list(list)) add_input(file_system_.absolute(pattern));
    }
    scenario.title = fmt::format("{} on {}", scenario.name, inputs.front());
    const SavedRun run = run_and_log(Simulation(scenario), workspace_, {platform::core_count(), {}});
    const bool has_succeeded = run.last().info.status == Status::succeeded;
    // A failed job leaves its output folder behind, which a learner must delete.
    file_system_.create_folder_with(scenario.output_path,
                                    has_succeeded ? output_files(run) : std::vector<FileSystem::NewFile>());
    print_farewell(run);
    return has_succeeded;
  }

  Scenario scenario;

 private:
  void add_input(const std::string& pattern) {
    std::vector<FileStatus> matches = file_system_.glob(pattern);
    std::erase_if(matches, [](const FileStatus& match) { return is_hidden_name(base_name(match.path)); });
    if (matches.empty() && pattern.find_first_of("*?[{") != std::string::npos)
      fail("Input Pattern {} matches 0 files", hdfs_uri(pattern));
    if (matches.empty())
      throw ErrorWithDetail(fmt::format("Input path does not exist: {}", hdfs_uri(pattern)), "",
                            {input_missing(pattern)});
    const bool is_recursive = JobSettings::from(scenario.configuration).input_recursive;
    for (const FileStatus& match : matches) add_entry(match, true, is_recursive);
  }

  void add_entry(const FileStatus& entry, bool is_named, bool is_recursive) {
    Input input{entry.path, entry.is_folder ? nullptr : file_system_.open(entry.path)};
    input.placed = {entry.block_size, entry.is_folder ? Replicas() : file_system_.replicas(entry.path),
                    is_named};
    scenario.inputs.push_back(std::move(input));
    if (!entry.is_folder || !(is_named || is_recursive)) return;
    for (const FileStatus& child : file_system_.list_as_namenode(entry.path)) {
      if (!is_hidden_name(base_name(child.path))) add_entry(child, false, is_recursive);
    }
  }

  std::vector<FileSystem::NewFile> output_files(const FinishedRun& run) const {
    const Recording& job = run.last();
    std::vector<FileSystem::NewFile> files;
    for (FileId id = 0; id < std::ssize(job.file_uses); ++id) {
      if (job.file_uses[id].role != FileRole::output) continue;
      const HdfsFile& file = job.layout.files[id];
      files.push_back({job.file_uses[id].name,
                       run.contents[id],
                       file.block_size,
                       JobSettings::from(scenario.configuration).replication,
                       {}});
      for (std::int64_t offset = 0; offset < file.size; offset += file.block_size)
        files.back().replicas.push_back(job.layout.blocks[file.block_at(offset)].replicas);
    }
    return files;
  }

  Workspace workspace_ = Workspace::from_environment();
  FileSystem file_system_;
};

void print_error(std::string_view start, const Error& error) {
  const auto* detailed = dynamic_cast<const ErrorWithDetail*>(&error);
  fmt::print(stderr, "{}{}\n{}", start, printable(error.what()),
             detailed != nullptr ? text_of(detailed->findings) : "");
}

struct StreamingPaths {
  std::vector<std::string> inputs;
  std::string output;
};

StreamingPaths read_streaming_options(Arguments arguments, Submission& submission) {
  StreamingPaths paths;
  StreamingSpec& spec = *submission.scenario.streaming;
  const auto only = [](const std::string& option, std::string_view known) {
    return [=](const std::string& value) {
      if (value.substr(value.rfind('.') + 1) != known)
        fail("mrlab does not support {} {}; only {}", option, value, known);
    };
  };
  const std::map<std::string, std::function<void(const std::string&)>> options = {
      {"-input", [&](const std::string& value) { paths.inputs.push_back(value); }},
      {"-output", [&](const std::string& value) { paths.output = value; }},
      {"-mapper", [&](const std::string& value) { spec.mapper = value; }},
      {"-combiner", [&](const std::string& value) { spec.combiner = value; }},
      {"-reducer", [&](const std::string& value) { spec.reducer = value; }},
      {"-partitioner", [&](const std::string& value) { spec.partitioner = value; }},
      {"-cmdenv", [&](const std::string& value) { spec.environment.push_back(value); }},
      {"-numReduceTasks",
       [&](const std::string& value) {
         submission.scenario.configuration.set("mapreduce.job.reduces", value);
       }},
      {"-file", [&](const std::string& value) { submission.ship(value); }},
      {"-inputformat", only("-inputformat", "TextInputFormat")},
      {"-outputformat", only("-outputformat", "TextOutputFormat")},
      {"-io", only("-io", "text")},
  };
  while (!arguments.empty()) {
    const std::string option = take(arguments);
    if (submission.take_generic_option(option, arguments)) continue;
    if (!option.starts_with('-'))
      fail("Found an unexpected argument on the command line: {}", in_quotes(option));
    if (!options.contains(option)) fail("mrlab does not support the Streaming option {}", option);
    options.at(option)(take(arguments, option));
    // These two also take several values in a row.
    while ((option == "-input" || option == "-file") && !arguments.empty() &&
           !arguments.front().starts_with('-'))
      options.at(option)(take(arguments));
  }
  if (paths.inputs.empty() || paths.output.empty())
    fail("Required argument: {}", paths.inputs.empty() ? "-input" : "-output");
  spec.check();
  return paths;
}

int run_example(const Scenario& site, Arguments arguments) {
  const std::string name = arguments.empty() ? "" : take(arguments);
  if (name != "wordcount" && name != "grep")
    fail("without its Java bridge, mrlab has only wordcount and grep of Hadoop's examples, and not {}",
         in_quotes(name));
  Submission submission(site, name);
  std::vector<std::string> words;
  while (!arguments.empty()) {
    const std::string word = take(arguments);
    if (words.empty() && submission.take_generic_option(word, arguments)) continue;
    if (words.empty() && word.starts_with('-')) fail("mrlab does not support the option {}", word);
    words.push_back(word);
  }
  if (words.size() < (name == "grep" ? 3 : 2)) {
    fmt::print(stderr, "Usage: {}\n",
               name == "grep" ? "grep <inDir> <outDir> <regex> [<group>]" : "wordcount <in> [<in>...] <out>");
    return 2;
  }
  if (name == "grep") {
    submission.scenario.configuration.set("mapreduce.mapper.regex", words[2]);
    if (words.size() > 3)
      submission.scenario.configuration.set("mapreduce.mapper.regexmapper..group", words[3]);
    words.resize(2);
  }
  return submission.run({words.begin(), words.end() - 1}, words.back()) ? 0 : 1;
}

}  // namespace

int run_streaming(const Scenario& site, std::vector<std::string> arguments) {
  // Hadoop's statuses: 1 for bad arguments or a failed job, 5 for a job that could not be launched.
  int status = 1;
  try {
    Submission submission(site, "streaming");
    const StreamingPaths paths = read_streaming_options({arguments.begin(), arguments.end()}, submission);
    status = 5;
    if (submission.run(paths.inputs, paths.output)) return 0;
    status = 1;
    fmt::print(stderr, "Job not successful!\n");
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    print_error(status == 5 ? "Error Launching job : " : "", error);
  }
  fmt::print(stderr, "Streaming Command Failed!\n");
  return status;
}

int run_jar(const Scenario& site, std::vector<std::string> arguments) {
  if (arguments.empty()) fail("usage: hadoop jar FILE.jar|FILE.java|FOLDER [MAIN_CLASS] [ARGUMENTS]");
  const Path jar = arguments.front();
  arguments.erase(arguments.begin());
  const auto is_like = [name = jar.filename().string()](std::string_view start) {
    return name.starts_with(start) && name.ends_with(".jar");
  };
  if (is_like("hadoop-streaming") ||
      (is_like("hadoop-") && jar.filename().string().ends_with("-streaming.jar")))
    return run_streaming(site, std::move(arguments));
  if (std::filesystem::exists(jar)) return run_java(site, jar, std::move(arguments));
  const bool is_example = is_like("hadoop-mapreduce-examples") || is_like("hadoop-examples");
  const bool is_built_in =
      !arguments.empty() && (arguments.front() == "wordcount" || arguments.front() == "grep");
  if (is_example && !is_built_in && java::is_bridge_built())
    return run_java(site, java::examples_jar(), std::move(arguments));
  try {
    if (!is_example) fail("JAR does not exist or is not a normal file: {}", jar.string());
    return run_example(site, {arguments.begin(), arguments.end()});
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    print_error("", error);
    return 255;
  }
}

}  // namespace mrlab::cli
