#include "simulation/simulation.h"

#include <fmt/core.h>

#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "diagnosis/diagnose.h"
#include "mapreduce/splits.h"
#include "mapreduce/text_job.h"
#include "scheduler/schedule.h"
#include "simulation/upload.h"

namespace mrlab {
Simulation::Simulation(Scenario scenario, std::optional<Job> job)
    : scenario_(std::move(scenario)),
      job_(std::move(job)),
      hdfs_(scenario_.cluster.topology(), scenario_.seed) {
  const JobSettings settings = JobSettings::from(scenario_.configuration);
  settings.check();
  check_job_fits(scenario_.cluster, settings);
  input_paths_ = upload_inputs(scenario_.inputs, settings, hdfs_);
  side_files_ = upload_side_files(scenario_.side_files, settings, hdfs_);
}

FinishedRun Simulation::run(const Host& host, Monitor& monitor) const {
  FinishedRun run = run_jobs(host, monitor);
  run.findings = diagnose(scenario_, run.jobs, run.contents, std::exchange(run.remarks, {}));
  if (!run.jobs.empty()) run.findings = summary_of(run.jobs).findings;
  if (run.jobs.empty() && shell_ == nullptr) {
    throw ErrorWithDetail(
        fmt::format("the program's main() ended with status {} and ran no job", run.exit_status), run.printed,
        run.findings);
  }
  return run;
}

FinishedRun Simulation::run_jobs(const Host& host, Monitor& monitor) const {
  JobChain chain(scenario_, hdfs_, host, monitor);
  if (scenario_.java) return run_java_program(chain, side_files_, shell_, kept_jvms_);
  const Program program =
      job_ ? [this](const ProgramState& state) { return state.finished_jobs.empty() ? job_ : std::nullopt; }
           : program_of(scenario_, side_files_, host, monitor);
  ProgramState state{scenario_.configuration.values(), {}};
  while (chain.jobs().empty() || chain.jobs().back().info.status == Status::succeeded) {
    const std::optional<Job> job = program(state);
    if (!job) break;
    state.finished_jobs.push_back(counts_for_program(run_job(*job, chain)));
  }
  if (chain.jobs().empty()) fail("{} runs no job; its drive() must call driver.run()", scenario_.job);
  return chain.finish([this](FileId id, const HdfsFile& file) { return use_of(id, file); });
}

// A program names its own files from the home folder. They exist only within the run.
std::string Simulation::path_for(const std::string& name) {
  const std::string path = (Path(hdfs_home) / name / "").lexically_normal().parent_path();
  if (path == "/") fail("a job cannot read or write {}", in_quotes(name));
  return path;
}

const Recording& Simulation::run_job(const Job& job, JobChain& chain) const {
  Configuration configuration = scenario_.configuration;
  configuration.allow_any_own_key();
  for (const auto& [key, value] : job.settings) configuration.set(key, value);
  const JobSettings settings = chain.settings_of_next(configuration);

  Hdfs& hdfs = chain.hdfs();
  const std::string output = job.output.empty() ? scenario_.output_path : path_for(job.output);
  if (hdfs.exists(output)) fail("Output directory {} already exists", hdfs_uri(output));
  std::vector<std::string> inputs = job.inputs.empty() ? input_paths_ : job.inputs;
  for (std::string& input : inputs) input = path_for(input);
  const std::vector<Split> splits =
      compute_splits(hdfs.layout(), list_input(hdfs, inputs, settings), settings, scenario_.api);
  hdfs.make_folder(output);
  return chain.run({{job.name, job.sources, scenario_.api, job.code->has_combiner()},
                    attempts_of({*job.code, job.keys, settings, scenario_.api, hdfs, splits}),
                    settings,
                    configuration.values(),
                    splits,
                    output});
}

FileUse Simulation::use_of(FileId id, const HdfsFile& file) const {
  if (id < count_of(given_contents())) return use_of_given(file.path);
  return {file.path.starts_with(scenario_.output_path + "/") ? FileRole::output : FileRole::intermediate,
          std::string(base_name(file.path)),
          {}};
}

Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents) {
  if (recording.info.is_imported())
    fail("this run cannot be repeated: it is a real job, and its history has neither its code nor its input");
  Scenario scenario = parse_recipe(recording.info.recipe);
  scenario.name = recording.info.name;
  for (FileId file = 0; file < count_of(recording.file_uses); ++file) {
    const FileUse& use = recording.file_uses[file];
    if (use.role == FileRole::input) scenario.inputs.push_back({use.name, contents[file]});
    if (use.role == FileRole::side_file) scenario.side_files.push_back({use.name, contents[file]});
  }
  return scenario;
}

}  // namespace mrlab
