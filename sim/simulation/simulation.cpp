#include "simulation/simulation.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/environment.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/splits.h"
#include "recording/counting.h"
#include "scheduler/schedule.h"
#include "simulation/upload.h"

namespace mrlab {
namespace {

UserCounts counts_for_program(const Recording& job) {
  UserCounts counts;
  for (const auto& [counter, value] : job.counters) counts[{"", std::string(name_of(counter))}] = value;
  for (const UserCounter& counter : job.user_counters) counts[{counter.group, counter.name}] = counter.value;
  return counts;
}

}  // namespace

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
  const Program program =
      job_ ? [this](const ProgramState& state) { return state.finished_jobs.empty() ? job_ : std::nullopt; }
           : program_of(scenario_, side_files_, host, monitor);
  Hdfs hdfs = hdfs_;
  ProgramState state{scenario_.configuration.values(), {}};
  FinishedRun run;
  std::int64_t start_ms = now_ms();
  while (run.jobs.empty() || run.last().info.status == Status::succeeded) {
    const std::optional<Job> job = program(state);
    if (!job) break;
    if (run.jobs.size() == limits::jobs)
      fail("{} runs over {} jobs, which is the limit", scenario_.job, limits::jobs);
    Recording& recording = run.jobs.emplace_back(run_job(*job, hdfs, host, monitor));
    recording.info.created_ms = std::exchange(
        start_ms, start_ms + std::chrono::ceil<std::chrono::seconds>(recording.info.duration).count() * 1000);
    state.finished_jobs.push_back(counts_for_program(recording));
  }
  if (run.jobs.empty()) fail("{} runs no job; its drive() must call driver.run()", scenario_.job);
  run.contents = hdfs.contents();
  return run;
}

// A program names its own files from the home folder. They exist only within the run.
std::string Simulation::path_for(const std::string& name) {
  const std::string path = (Path(hdfs_home) / name / "").lexically_normal().parent_path();
  if (path == "/") fail("a job cannot read or write {}", in_quotes(name));
  return path;
}

Recording Simulation::run_job(const Job& job, Hdfs& hdfs, const Host& host, Monitor& monitor) const {
  Configuration configuration = scenario_.configuration;
  configuration.allow_any_own_key();
  for (const auto& [key, value] : job.settings) configuration.set(key, value);
  const JobSettings settings = JobSettings::from(configuration);
  settings.check();
  check_job_fits(scenario_.cluster, settings);

  const std::string output = job.output.empty() ? scenario_.output_path : path_for(job.output);
  if (hdfs.exists(output)) fail("Output directory {} already exists", hdfs_uri(output));
  std::vector<std::string> inputs = job.inputs.empty() ? input_paths_ : job.inputs;
  for (std::string& input : inputs) input = path_for(input);
  std::vector<Split> splits =
      compute_splits(hdfs.layout(), list_input(hdfs, inputs, settings), settings, scenario_.api);
  hdfs.make_folder(output);

  JobResult result = execute_job({*job.code, job.keys, settings, configuration.values(), scenario_.api,
                                  scenario_.use_combiner, std::move(splits), scenario_.followed_keys},
                                 hdfs, host, monitor);
  Recording recording;
  recording.timeline =
      schedule_job({scenario_.cluster, settings, result, output, static_cast<std::uint64_t>(scenario_.seed)},
                   hdfs, monitor);
  recording.work = std::move(result.work);
  recording.layout = hdfs.layout();
  for (const HdfsFile& file : recording.layout.files)
    recording.file_uses.push_back(use_of(count_of(recording.file_uses), file));
  recording.info = describe(job, settings, recording);
  recording.counters = job_counters(recording);
  recording.user_counters = user_counters(recording.work);
  return recording;
}

FileUse Simulation::use_of(FileId id, const HdfsFile& file) const {
  const std::string name(base_name(file.path));
  if (id >= count_of(given_contents())) {
    return {file.path.starts_with(scenario_.output_path + "/") ? FileRole::output : FileRole::intermediate,
            name,
            {}};
  }
  if (file.path.starts_with(side_file_folder))
    return {FileRole::side_file, file.path.substr(side_file_folder.size()), {}};
  const std::size_t in_input = file.path.starts_with(fmt::format("{}/input", hdfs_home))
                                   ? file.path.find('/', hdfs_home.size() + 1)
                                   : std::string::npos;
  return {FileRole::input, in_input == std::string::npos ? name : file.path.substr(in_input + 1), {}};
}

RunInfo Simulation::describe(const Job& job, const JobSettings& settings, const Recording& recording) const {
  return {.name = scenario_.name,
          .status = recording.work.failed_task() ? Status::failed : Status::succeeded,
          .duration = recording.timeline.end,
          .title = scenario_.title,
          .description = scenario_.description,
          .seed = scenario_.seed,
          .recipe = recipe_of(scenario_),
          .job = job.name.empty() ? scenario_.job : job.name,
          .map_source = job.sources[0],
          .combine_source = job.sources[1],
          .reduce_source = job.sources[2],
          .api = scenario_.api,
          .has_combiner = job.code->has_combiner(),
          .uses_combiner = job.code->has_combiner() && scenario_.use_combiner,
          .maps = recording.work.maps,
          .reduces = recording.work.reduces,
          .has_every_record = recording.work.has_every_record,
          .sort_buffer_size = settings.sort_buffer_size,
          .spill_threshold = settings.spill_threshold(),
          .sort_factor = settings.sort_factor,
          .shuffle_merge_threshold = settings.shuffle_merge_threshold(),
          .cluster = scenario_.cluster.name,
          .scheduler = scenario_.cluster.scheduler,
          .nodes = scenario_.cluster.nodes,
          .racks = scenario_.cluster.topology().racks(),
          .node_memory_mb = settings.node_memory_mb,
          .min_allocation_mb = settings.min_allocation_mb,
          .map_slots = settings.map_slots,
          .reduce_slots = settings.reduce_slots};
}

Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents) {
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
