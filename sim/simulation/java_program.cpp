#include "simulation/java_program.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "analysis/trouble.h"
#include "base/environment.h"
#include "base/finding.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "filesystem/paths.h"
#include "java/compile.h"
#include "java/java_job.h"
#include "java/site_settings.h"
#include "process/side_files.h"
#include "recording/counting.h"
#include "simulation/java_files.h"
#include "simulation/programs.h"

namespace mrlab {
namespace {

using java::Kind;
using SideFileMap = std::map<std::string, ContentPtr>;

// From here on, a job is worth the optimising compiler and a JVM for each core.
constexpr std::int64_t large_input_bytes = 4 << 20;

// As in Driver.java.
enum class Naming : std::uint8_t { given, first_argument, perhaps_first_argument };

std::optional<NodeId> node_named(std::string_view name, const Topology& topology) {
  int number = 0;
  std::from_chars(name.data() + std::min<std::size_t>(name.size(), 4), name.data() + name.size(), number);
  return number >= 1 && number <= topology.nodes() && name == node_name(number - 1)
             ? std::optional(number - 1)
             : std::nullopt;
}

}  // namespace

struct JavaProcesses {
  JavaProcesses(const JobChain& chain, const SideFileMap& files, const JavaShell* shell)
      : scratch(std::filesystem::absolute(chain.host().scratch_folder), "java-"),
        side_files(scratch.path(), files),
        working_folder(side_files),
        scratch_files(shell != nullptr
                          ? nullptr
                          : std::make_unique<FileSystem>(chain.scenario(), chain.scenario().java->user)),
        file_system(shell != nullptr ? shell->files : *scratch_files),
        service(file_system, chain.scenario(), scratch.path()),
        site{installation,      service, chain.monitor(), scratch.path(), scratch.path() / "conf",
             file_system.user()},
        task_jvms(site) {}

  java::Installation installation;
  TemporaryFolder scratch;
  SideFiles side_files;
  SideFiles::Folder working_folder;
  std::unique_ptr<FileSystem> scratch_files;
  FileSystem& file_system;
  java::FileService service;
  java::Site site;
  java::TaskJvms task_jvms;
  std::optional<java::Jvm> driver;
  int runs = 0;
  int jobs_submitted = 0;
};

namespace {

class JavaProgram {
 public:
  JavaProgram(JobChain& chain, JavaProcesses& processes, const JavaShell* shell, bool is_kept)
      : chain_(chain),
        scenario_(chain.scenario()),
        spec_(*scenario_.java),
        shell_(shell),
        is_kept_(is_kept),
        processes_(processes),
        sources_(java::sources_of(spec_.file, processes.side_files.files())),
        file_system_(processes.file_system),
        service_(processes.service),
        files_(chain, file_system_, service_, shell == nullptr) {
    java::write_site_files(scenario_.configuration, processes.site.settings_folder);
  }

  FinishedRun run() {
    if (processes_.runs == 0)
      processes_.task_jvms.start_ahead(
          java::task_options(scenario_.configuration.values(), true, seems_large()));
    Writer start = start_message();
    if (!processes_.driver) {
      processes_.driver.emplace(processes_.site,
                                java::Jvm::Request{driver_options(), "Driver",
                                                   shell_ != nullptr ? std::filesystem::current_path()
                                                                     : processes_.working_folder.path(),
                                                   shell_ != nullptr});
    }
    java::Jvm& driver = *processes_.driver;
    // In a terminal, the user can see a slow program and stop it.
    const JobSettings limits = JobSettings::from(scenario_.configuration);
    if (shell_ == nullptr) driver.set_patience({limits.hang_seconds, limits.task_output_limit});
    driver.main_lane().send(start.finish());
    std::optional<java::Message> message;
    try {
      while ((message = next_request(driver)) && message->kind == Kind::submit)
        serve_job(driver, message->body);
    } catch (const HopelessTask& failure) {
      throw ErrorWithDetail(fmt::format("the program's main() was stopped: {}", failure.what()),
                            driver.take_printed());
    }
    const int status = message ? static_cast<int>(message->body.number()) : driver.wait();
    FinishedRun run = files_.finish();
    run.exit_status = status;
    run.printed = driver.take_printed();
    std::ranges::move(driver.take_remarks(), std::back_inserter(run.remarks));
    if (!message) processes_.driver.reset();
    ++processes_.runs;
    return run;
  }

 private:
  // Whether an argument names much data. A wrong guess costs the start of a JVM.
  bool seems_large() const {
    return std::ranges::any_of(spec_.arguments, [this](const std::string& argument) {
      try {
        return file_system_.usage(file_system_.absolute(argument)).bytes >= large_input_bytes;
      } catch (const Error&) {
        return false;
      }
    });
  }

  std::vector<std::string> driver_options() const {
    std::vector<std::string> options = {"-XX:TieredStopAtLevel=1"};
    if (shell_ == nullptr) return options;
    const std::string own = variable_or("HADOOP_OPTS", "") + " " + variable_or("HADOOP_CLIENT_OPTS", "");
    std::ranges::copy(std::vector<std::string>(absl::StrSplit(own, ' ', absl::SkipEmpty())),
                      std::back_inserter(options));
    return options;
  }

  Writer start_message() {
    std::vector<std::string> libraries;
    for (const auto& [name, content] : processes_.side_files.files()) {
      if (name.ends_with(".jar") && name != spec_.file)
        libraries.push_back(processes_.working_folder.path() / name);
    }
    const std::vector<std::string> driver_path =
        java::expand_class_path(shell_ != nullptr ? variable_or("HADOOP_CLASSPATH", "") : "");
    Path jar = spec_.file.empty() ? "" : processes_.working_folder.path() / spec_.file;
    if (!sources_.empty()) {
      std::vector<std::string> class_path = libraries;
      class_path.insert(class_path.end(), driver_path.begin(), driver_path.end());
      chain_.monitor().begin("compiling", 1);
      jar = java::compile(processes_.installation, sources_, class_path, chain_.host().cache_folder,
                          chain_.monitor());
    }
    Naming naming =
        shell_ != nullptr && sources_.empty() ? Naming::first_argument : Naming::perhaps_first_argument;
    if (!spec_.main_class.empty()) naming = Naming::given;
    Writer start(Kind::start);
    start.number(static_cast<int>(is_kept_))
        .text(processes_.scratch.path().native())
        .text(cluster_id(scenario_.cluster.scheduler, chain_.start_ms()))
        .number(scenario_.cluster.nodes);
    start.text(jar.native()).text(spec_.file).texts(libraries).texts(driver_path);
    start.number(static_cast<int>(naming)).text(spec_.main_class).texts(spec_.arguments);
    return start;
  }

  std::optional<java::Message> next_request(java::Jvm& driver) const {
    chain_.monitor().begin("", 1);
    std::optional<java::Message> message = driver.main_lane().receive();
    chain_.monitor().throw_if_cancelled();
    if (message) java::Jvm::check_kind(*message, {Kind::submit, Kind::program_ended});
    return message;
  }

  // A job that mrlab refuses is an exception for the program, as one that a cluster refuses is.
  void serve_job(java::Jvm& driver, Reader submission) {
    try {
      run_job(driver, submission);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      driver.main_lane().send(Writer(Kind::refused).text(error.what()).finish());
      return;
    }
    chain_.monitor().begin("", 1);
    if (shell_ != nullptr) shell_->job_ended(chain_.jobs());
    const Recording& job = chain_.jobs().back();
    const std::optional<TaskId> failed = job.work.failed_task();
    Writer result(Kind::job_ended);
    const std::string failure =
        job.info.status == Status::succeeded ? "" : "the job failed " + explain_job_failure(job);
    result.text(failed ? fmt::format("{} failed: {}", task_name(job, *failed), job.work.failures.back().cause)
                       : failure);
    result.number(job.info.created_ms)
        .number(job.info.created_ms +
                std::chrono::duration_cast<std::chrono::milliseconds>(job.info.duration).count());
    driver.main_lane().send(result.counts(counts_for_program(job)).finish());
  }

  void run_job(java::Jvm& driver, Reader& submission) {
    java::JavaJob job{++processes_.jobs_submitted, processes_.runs, submission.settings(), {}, false};
    JobLabel label{std::string(submission.text()), {}, {}, false};
    const std::string output(submission.text());
    label.api = submission.number() != 0 ? Api::mapreduce : Api::mapred;
    const std::vector<std::string> classes = submission.texts();
    for (std::size_t role = 0; role < label.sources.size(); ++role)
      label.sources[role] = source_of(classes.at(role));
    label.has_combiner = !classes.at(1).empty();
    job.limits = chain_.settings_of_next(java::engine_configuration(job.settings));
    for (const auto& [name, path] : submission.settings()) files_.keep_shipped(name, path);
    files_.note_opened();
    const std::vector<Split> splits = read_splits(submission, job);
    job.written.resize(splits.size() + job.limits.reduces);

    FileId first_written = 0;
    std::vector<std::string> committed;
    const auto commit = [&](JobResult& result, JobSettings& settings) {
      driver.main_lane().send(Writer(Kind::tasks_ended).number(result.work.failed_task() ? 0 : 1).finish());
      if (const std::optional<java::Message> message = driver.main_lane().receive())
        java::Jvm::check_kind(*message, {Kind::committed});
      files_.note_opened();
      take_files(job, result);
      std::ranges::move(driver.take_remarks(), std::back_inserter(result.remarks));
      for (const std::vector<PartFile>& parts : result.files) {
        for (const PartFile& part : parts) committed.push_back(part.name);
      }
      settings.write_success_marker = !output.empty() && file_system_.status(child_of(output, "_SUCCESS"));
      if (settings.write_success_marker)
        chain_.hdfs().forget(committed.emplace_back(child_of(output, "_SUCCESS")));
      first_written = count_of(chain_.hdfs().layout().files);
    };
    chain_.run({label, java::attempts_of(job, processes_.task_jvms), job.limits, job.settings, splits, output,
                commit});
    if (chain_.jobs().back().info.status != Status::succeeded) files_.remove_unplayed(committed);
    files_.note_played(first_written, output);
  }

  void take_files(const java::JavaJob& job, JobResult& result) {
    for (TaskId task = 0; task < count_of(job.written); ++task) {
      if (!result.work.tasks[task].has_finished()) continue;
      for (const java::FileService::Trail& trail : job.written[task]) {
        if (const std::string path = service_.path_of(trail); !path.empty())
          result.files[task].push_back(files_.part_file(path));
      }
    }
  }

  std::vector<Split> read_splits(Reader& submission, java::JavaJob& job) {
    const std::string split_file(submission.text());
    std::vector<Split> splits;
    std::int64_t bytes = 0;
    while (!submission.is_at_end()) {
      if (splits.size() == limits::maps)
        fail("the job has over {} splits, which is the limit; use larger blocks or fewer files",
             with_commas(limits::maps));
      java::JavaJob::StagedSplit staged{submission.number(), submission.number(), false, false};
      Split& split = splits.emplace_back();
      split.serialized_size = staged.size;
      for (const std::string& host : submission.texts()) {
        if (const std::optional<NodeId> node = node_named(host, scenario_.cluster.topology()))
          split.hosts.push_back(*node);
      }
      staged.has_offsets = submission.number() != 0;
      split.description = submission.text();
      const std::int64_t ranges = submission.number();
      bool has_file = false;
      for (std::int64_t index = 0; index < ranges; ++index)
        bytes += read_range(submission, split, has_file, job);
      if (has_file) split.description = ranges == 1 ? "" : counted(ranges, "piece") + " of files";
      if (!has_file) split.file = files_.know(split_file);
      // How long a task without a file will take is anyone's guess.
      job.is_large |= ranges == 0;
      staged.spans_files = has_file && ranges > 1;
      job.splits.push_back(staged);
    }
    job.is_large |= bytes >= large_input_bytes;
    return splits;
  }

  // Returns its length. A range of a local file, or one beyond its file, is not the cluster's to know of.
  std::int64_t read_range(Reader& submission, Split& split, bool& has_file, java::JavaJob& job) {
    const bool is_in_hdfs = submission.number() != 0;
    const std::string path = resolve_path("/", submission.text());
    const std::int64_t start = submission.number();
    const std::int64_t length = submission.number();
    if (!job.input_files.contains(path)) {
      const std::optional<FileStatus> status =
          is_in_hdfs ? service_.volume_of(path).status(path) : std::nullopt;
      if (!status || status->is_folder) return length;
      job.input_files[path] = files_.know(path);
    }
    const FileId id = job.input_files.at(path);
    const HdfsFile& file = chain_.hdfs().layout().files[id];
    const std::int64_t offset = std::clamp<std::int64_t>(start, 0, file.size);
    const std::int64_t end = offset + std::clamp<std::int64_t>(length, 0, file.size - offset);
    if (!std::exchange(has_file, true)) {
      split.file = id;
      split.offset = offset;
      split.length = end - offset;
    } else if (end > offset) {
      for (BlockId block = file.block_at(offset); block <= file.block_at(end - 1); ++block)
        split.further_blocks.push_back(block);
    }
    return end - offset;
  }

  // A class's members if its source is at hand, and else its name.
  std::string source_of(const std::string& java_class) const {
    if (java_class.empty()) return "";
    const std::string outer = java_class.substr(0, java_class.find('$')).substr(java_class.rfind('.') + 1);
    const std::string simple = java_class.substr(java_class.find_last_of(".$") + 1);
    for (const auto& [name, content] : sources_) {
      const std::string text = content->read_all();
      if (const std::string members = members_of(text, outer); members != text)
        return simple == outer ? members : members_of(members, simple);
    }
    return "// " + java_class + "\n";
  }

  JobChain& chain_;
  const Scenario& scenario_;
  const JavaSpec& spec_;
  const JavaShell* shell_;
  bool is_kept_;
  JavaProcesses& processes_;
  SideFileMap sources_;
  FileSystem& file_system_;
  java::FileService& service_;
  JavaFiles files_;
};

}  // namespace

FinishedRun run_java_program(JobChain& chain, const std::map<std::string, ContentPtr>& side_files,
                             const JavaShell* shell, KeptJvms* kept) {
  // They are given back only after a run that has ended well enough to leave them in a known state.
  KeptJvms processes = kept != nullptr ? std::exchange(*kept, nullptr) : nullptr;
  if (processes) {
    for (const FileStatus& entry : processes->file_system.list("/"))
      processes->file_system.remove(entry.path, true);
  } else {
    processes = std::make_shared<JavaProcesses>(chain, side_files, shell);
  }
  FinishedRun run = JavaProgram(chain, *processes, shell, kept != nullptr).run();
  if (kept != nullptr) *kept = processes;
  return run;
}

}  // namespace mrlab
