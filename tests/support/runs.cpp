#include "support/runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/numbers.h"
#include "support/random_text.h"

namespace mrlab::test {

Scenario scenario_with(const std::map<std::string, std::string>& files,
                       const std::vector<std::string>& definitions) {
  Scenario scenario = load_scenario("wordcount");
  scenario.inputs.clear();
  for (const auto& [name, bytes] : files) scenario.inputs.push_back(Input::text(name, bytes));
  for (const std::string& definition : definitions) scenario.configuration.set(definition);
  return scenario;
}

Scenario random_scenario(Random& random) {
  Scenario scenario = load_scenario("wordcount", random.below(2) == 0 ? "hadoop1" : "hadoop3");
  scenario.seed = random.below(1000);
  scenario.api = random.below(2) == 0 ? Api::mapred : Api::mapreduce;
  scenario.use_combiner = random.below(2) == 0;
  scenario.cluster.nodes = 1 + random.below(12);
  scenario.cluster.racks = 1 + random.below(3);
  scenario.cluster.cores = 1 + random.below(3);
  scenario.cluster.disk_mb_per_second = random.pick(std::array{0.0005, 100.0});
  scenario.cluster.link_mbit_per_second = random.pick(std::array{0.002, 1000.0});
  scenario.cluster.uplink_mbit_per_second = random.pick(std::array{0.002, 1000.0});
  scenario.inputs.clear();
  for (int file = random.below(4); file >= 0; --file) {
    const auto size = static_cast<std::size_t>(random.below(1500));
    scenario.inputs.push_back(Input::text(fmt::format("file{}", file), random.below(3) == 0
                                                                           ? awkward_text(random, size)
                                                                           : random_words(random, size, 40)));
  }
  const auto choose = [&](std::string_view key, const std::vector<const char*>& values) {
    scenario.configuration.set(key, random.pick(values));
  };
  choose("dfs.blocksize", {"50", "300", "128m"});
  choose("dfs.replication", {"1", "2", "3", "5"});
  choose("mapreduce.job.reduces", {"0", "1", "2", "3", "7", "20"});
  choose("mapreduce.task.io.sort.mb", {"64b", "200b", "1k", "1"});
  choose("mapreduce.task.io.sort.factor", {"2", "3", "10"});
  choose("mapreduce.job.reduce.slowstart.completedmaps", {"0", "0.05", "1"});
  choose("mapreduce.reduce.memory.totalbytes", {"300", "2000", "800m"});
  choose("mapreduce.reduce.input.buffer.percent", {"0", "0.3", "1"});
  choose("mapreduce.reduce.shuffle.parallelcopies", {"1", "5"});
  choose("mapreduce.map.memory.mb", {"1024", "2048"});
  choose("yarn.app.mapreduce.am.job.reduce.rampup.limit", {"0.5", "1"});
  choose("yarn.nodemanager.resource.memory-mb", {"4096", "8192"});
  return scenario;
}

FinishedRun simulate(const Scenario& scenario, int threads, std::optional<Job> job) {
  Monitor monitor;
  // So little memory that larger tests go through the scratch file too.
  return Simulation(scenario, std::move(job))
      .run({std::filesystem::temp_directory_path(), Path(MRLAB_PROGRAM).parent_path() / "../test-cache",
            threads, 256 << 10},
           monitor);
}

std::map<std::string, std::string> output_files(const FinishedRun& run) {
  std::map<std::string, std::string> files;
  for (FileId file = 0; file < count_of(run.contents); ++file) {
    const FileUse& use = run.last().file_uses[file];
    if (use.role == FileRole::output) files[use.name] = run.contents[file]->read_all();
  }
  return files;
}

std::int64_t counter(const RunSummary& run, Counter which) {
  const auto found = std::ranges::find(run.counters, which, &CounterValue::counter);
  return found == run.counters.end() ? 0 : found->value;
}

}  // namespace mrlab::test
