#include "history/on_hadoop.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/environment.h"
#include "base/numbers.h"
#include "base/text.h"
#include "history/cluster_program.h"
#include "history/import.h"
#include "simulation/upload.h"

namespace mrlab::history {
namespace {

namespace fs = std::filesystem;

std::vector<Path> files_below(const Path& folder) {
  std::vector<Path> files;
  std::error_code none;
  for (const auto& entry : fs::recursive_directory_iterator(folder, none)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

class RealRun {
 public:
  explicit RealRun(const Scenario& scenario) : scenario_(scenario), given_(Topology(1, 1), 0) {
    check_runs_on_cluster(scenario);
    cluster_configuration_folder();
    JobSettings settings = JobSettings::from(scenario.configuration);
    // Each file is to be one block, since the cluster's own blocks are not known.
    settings.block_size = whole_file;
    for (const std::string& path : upload_inputs(scenario.inputs, settings, given_)) {
      if (!path.starts_with(home_))
        fail("on a real cluster a run keeps to its own folder, so its input cannot go to {}", path);
      inputs_.push_back(path.substr(home_.size()));
    }
    side_files_ = upload_side_files(scenario.side_files, settings, given_);
  }

  const std::vector<ContentPtr>& given_contents() const { return given_.contents(); }

  FinishedRun run(const Host& host, const LogSink& log, Monitor& monitor) {
    visit_.emplace(host.scratch_folder, log);
    const SideFiles side_files(fs::absolute(host.scratch_folder), side_files_);
    const SideFiles::Folder working_folder(side_files);
    const ClusterVisit::Program program = program_for_cluster(
        scenario_, inputs_, side_files_, working_folder.path(), host.cache_folder, monitor);
    monitor.begin("", 1);
    copy_out(std::string(hdfs_home), visit_->upload_folder());
    FinishedRun run{.jobs = {}, .contents = given_.contents(), .exit_status = visit_->run(program, monitor)};

    std::string last_output;
    for (const std::string& id : visit_->notes("jobs")) {
      std::optional<RealJob> job = job_of(id, monitor);
      if (!job) continue;
      last_output = job->configuration["mapreduce.output.fileoutputformat.outputdir"];
      run.jobs.push_back(recording_of(std::move(*job)));
    }
    if (run.jobs.empty()) fail("the program's main() ended with status {} and ran no job", run.exit_status);
    add_files(last_output, run);
    run.findings = summary_of(run.jobs).findings;
    return run;
  }

 private:
  static constexpr std::int64_t whole_file = std::int64_t{1} << 50;

  void copy_out(const std::string& folder, const Path& target) const {
    make_folders(target);
    for (const Hdfs::Entry& entry : given_.list(folder)) {
      const Path path = target / base_name(entry.path);
      entry.file ? given_.contents()[*entry.file]->copy_to(File::create(path)) : copy_out(entry.path, path);
    }
  }

  // A finished history has a hyphen after the id, and that of a master that died has its number.
  std::optional<Path> history_of(const std::string& id) const {
    const std::vector<Path> files = files_below(visit_->history_folder());
    for (const char* next : {"-", "_"}) {
      for (const Path& file : std::views::reverse(files)) {
        if (file.extension() == ".jhist" && file.filename().string().starts_with(id + next)) return file;
      }
    }
    return std::nullopt;
  }

  // None for a job that the ResourceManager refused.
  std::optional<RealJob> job_of(const std::string& id, const Monitor& monitor) const {
    const std::optional<Path> history = history_of(id);
    const std::vector<std::string> diagnostics = visit_->notes(id + ".diagnostics");
    if (!history && diagnostics.empty()) return std::nullopt;
    RealJob job;
    if (history) {
      job = std::move(read_real_jobs(*history, monitor).front());
    } else {
      job.id = id;
      job.submit_ms = now_ms();
      job.flaws = {"Its master left no history, so its times are not known."};
    }
    job.origin = Origin::hadoop;
    if (job.status == Status::unfinished) {
      job.status = Status::failed;
      job.diagnostics = fmt::format("{}", fmt::join(diagnostics, "\n"));
    }
    for (const std::string& line : visit_->notes("nodes")) {
      const std::vector<std::string> fields = absl::StrSplit(line, '\t');
      job.hosts.push_back({fields.at(0), fields.at(1)});
      job.configuration["yarn.nodemanager.resource.memory-mb"] = fields.at(2);
    }
    return job;
  }

  // What the program left in `output`, or else its last job's.
  Path output_folder(const std::string& last_output) const {
    Path usual = visit_->download_folder() / "output";
    const std::string home = visit_->notes("folder").front() + "/home/";
    if (fs::exists(usual) || !last_output.starts_with(home)) return usual;
    return visit_->download_folder() / last_output.substr(last_output.find('/', home.size()) + 1);
  }

  void add_files(const std::string& last_output, FinishedRun& run) const {
    Hdfs all = given_;
    std::vector<FileUse> uses;
    for (const HdfsFile& file : all.layout().files) uses.push_back(use_of_given(file.path));
    const Path output = output_folder(last_output);
    for (const Path& file : files_below(visit_->download_folder())) {
      all.create(home_ + file.lexically_relative(visit_->download_folder()).string(), content_of_file(file),
                 whole_file, 1);
      const std::string name = file.lexically_relative(output);
      uses.push_back(name.starts_with("../") ? FileUse{FileRole::intermediate, file.filename(), {}}
                                             : FileUse{FileRole::output, name, {}});
    }
    const FileId split_file = all.create("/job.split", content_of_bytes(""), whole_file, 1);
    uses.push_back(run.jobs.front().file_uses.front());
    run.contents = all.contents();
    for (Recording& job : run.jobs) {
      job.layout = all.layout();
      for (Block& block : job.layout.blocks) block.replicas.clear();
      for (Split& split : job.work.splits) split.file = split_file;
      job.file_uses = uses;
      job.info.name = scenario_.name;
      job.info.title = scenario_.title;
      job.info.seed = scenario_.seed;
      job.info.recipe = recipe_of(scenario_);
    }
  }

  const Scenario& scenario_;
  const std::string home_ = fmt::format("{}/", hdfs_home);
  Hdfs given_;
  std::vector<std::string> inputs_;
  std::map<std::string, ContentPtr> side_files_;
  std::optional<ClusterVisit> visit_;  // its files are read until the run is recorded
};

}  // namespace

SavedRun run_on_hadoop(const Scenario& scenario, const Workspace& workspace, const RecordOptions& options,
                       const LogSink& log, Monitor& monitor) {
  RealRun real(scenario);
  SavedRun run = record_run(
      real.given_contents(), [&](const Host& host) { return real.run(host, log, monitor); }, workspace,
      options, monitor);
  // The downloaded files have gone with the scratch folder.
  run.contents = stored_contents(run.last(), workspace);
  return run;
}

}  // namespace mrlab::history
