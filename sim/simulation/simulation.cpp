#include "simulation/simulation.h"

#include <fmt/core.h>

#include <chrono>

#include "base/numbers.h"
#include "base/utf8.h"
#include "mapreduce/splits.h"
#include "recording/counting.h"
#include "scheduler/schedule.h"
#include "simulation/upload.h"

namespace mrlab {

Simulation::Simulation(Scenario scenario, std::optional<BuiltInJob> job)
    : scenario_(std::move(scenario)),
      job_(job ? std::move(*job) : built_in_job(scenario_.job)),
      settings_(JobSettings::from(scenario_.configuration)),
      hdfs_(scenario_.cluster.topology(), scenario_.seed) {
  settings_.check();
  check_job_fits(scenario_.cluster, settings_);
  const std::vector<std::string> folders = upload_inputs(scenario_.inputs, settings_, hdfs_);
  splits_ = compute_splits(hdfs_.layout(), list_input(hdfs_, folders, settings_), settings_, scenario_.api);
  check_job_size(count_of(splits_), settings_.reduces);
}

std::vector<ContentPtr> Simulation::input_contents() const { return hdfs_.contents(); }

FinishedRun Simulation::run(const Host& host, Monitor& monitor) const {
  Hdfs hdfs = hdfs_;
  JobResult result = execute_job({*job_.job.code, job_.job.keys, settings_, scenario_.configuration.values(),
                                  scenario_.api, scenario_.use_combiner, splits_, scenario_.followed_keys},
                                 hdfs, host, monitor);
  Recording recording;
  recording.timeline =
      schedule_job({scenario_.cluster, settings_, result, fmt::format("{}/output", hdfs_home),
                    static_cast<std::uint64_t>(scenario_.seed)},
                   hdfs, monitor);
  recording.work = std::move(result.work);
  recording.layout = hdfs.layout();
  for (const HdfsFile& file : recording.layout.files) {
    const bool is_input = recording.file_uses.size() < hdfs_.contents().size();
    const std::string name = file.path.substr(file.path.find('/', hdfs_home.size() + 1) + 1);
    recording.file_uses.push_back({is_input ? FileRole::input : FileRole::output, name, {}});
  }
  recording.info = describe(recording);
  recording.counters = job_counters(recording);
  return {std::move(recording), hdfs.contents()};
}

RunInfo Simulation::describe(const Recording& recording) const {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return {.name = scenario_.name,
          .created_ms = std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
          .status = Status::succeeded,
          .duration = recording.timeline.end,
          .title = scenario_.title,
          .description = scenario_.description,
          .seed = scenario_.seed,
          .recipe = recipe_of(scenario_),
          .job = scenario_.job,
          .source = std::string(job_.source),
          .api = scenario_.api,
          .has_combiner = job_.job.code->has_combiner(),
          .uses_combiner = job_.job.code->has_combiner() && scenario_.use_combiner,
          .maps = recording.work.maps,
          .reduces = recording.work.reduces,
          .has_every_record = recording.work.has_every_record,
          .sort_buffer_size = settings_.sort_buffer_size,
          .spill_threshold = settings_.spill_threshold(),
          .sort_factor = settings_.sort_factor,
          .shuffle_merge_threshold = settings_.shuffle_merge_threshold(),
          .cluster = scenario_.cluster.name,
          .scheduler = scenario_.cluster.scheduler,
          .nodes = scenario_.cluster.nodes,
          .racks = scenario_.cluster.topology().racks(),
          .node_memory_mb = settings_.node_memory_mb,
          .min_allocation_mb = settings_.min_allocation_mb,
          .map_slots = settings_.map_slots,
          .reduce_slots = settings_.reduce_slots};
}

Scenario scenario_of(const Recording& recording, const std::vector<ContentPtr>& contents) {
  Scenario scenario = parse_scenario(recording.info.recipe, "the run's recipe");
  scenario.name = recording.info.name;
  // A recipe's inputs are the recording's own; one from elsewhere must not name files on this machine.
  scenario.inputs.clear();
  for (FileId file = 0; file < count_of(recording.file_uses); ++file) {
    const FileUse& use = recording.file_uses[file];
    if (use.role == FileRole::input) scenario.inputs.push_back({use.name, contents[file], {}, {}});
  }
  return scenario;
}

}  // namespace mrlab
