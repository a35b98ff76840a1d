#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <tuple>

#include "scenario/cluster_fields.h"
#include "support/faults.h"
#include "support/process.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string mistake_in(std::string_view toml) {
  return error_of([&] { Simulation(parse_scenario(toml, "mine.toml")); });
}

TEST(Scenario, AMistakeGetsItsFileItsLineAndTheNearestName) {
  const std::vector<std::tuple<const char*, int, const char*>> mistakes = {
      {"titel = 'x'", 1, "nearest valid one here is title"},
      {"\n[cluster]\nnode = 4", 3, "nearest valid one here is nodes"},
      {"[clustre]\nnodes = 4", 1, "nearest valid one here is cluster"},
      {"[cluster]\nnodes = '4'", 2, "whole number from 1 to 10,000, not the text “4”"},
      {"[cluster]\nnodes = 0", 2, "not 0"},
      {"[cluster]\nnodes = 2.5", 2, "not 2.5"},
      {"[cluster]\ndisk_mb_per_second = nan", 2, "must be a number"},
      {"[cluster]\nbase = 'hadop1'", 2, "nearest is hadoop1"},
      {"[cluster]\nscheduler = 'slot'", 2, "nearest is slots"},
      {"cluster = 'hadoop1'", 1, "begun with [cluster]"},
      {"[job]\nname = 'word-count'", 2, "nearest is wordcount"},
      {"[job]\ncombiner = 'yes'", 2, "true or false"},
      {"follow = 'the'", 1, "a list of texts"},
      {"[[input]]\nname = 'a'", 1, "either text or path"},
      {"[[input]]\n\npath = 'no/such/file'", 3, "Input path does not exist"},
      {"[[input]]\nname = '../up'\ntext = ''", 1, "cannot be the name"},
      {"[settings]\n'dfs.blocksize' = 64\nmapreduce.job.reducers = 2", 3, "nearest is mapreduce.job.reduces"},
      {"[settings]\n'dfs.replication' = 'three'", 2, "whole number"},
      {"[settings]\n'dfs.replication' = [1]", 2, "one number"},
      {"[[fault]]\nnode = 'node1'", 1, "needs a kind"},
      {"[[fault]]\nkind = 'kil'", 2, "nearest is kill"},
      {"[[fault]]\nkind = 'kill'", 1, "one of node, rack and nodes"},
      {"[[fault]]\nkind = 'kill'\nnode = '2'", 3, "a name such as"},
      {"[[fault]]\nkind = 'kill'\nnode = 'node1'\nat = -1", 4, "at must be a number from 0"},
      {"[[fault]]\nkind = 'kill'\nnode = 'node1'\nfactor = 2", 4, "nearest valid one here"},
      {"[[fault]]\nkind = 'slow'\nnode = 'node1'", 1, "how many times slower"},
      {"[[fault]]\nkind = 'fail'\ntask = 'mapper'", 1, "needs a task"},
      {"stands_for = 'a lot'", 1, "1 TB"},
      {"seed = 1\nseed = 2", 2, "redefine"},
      {"title = \"open", 1, ""},
  };
  for (const auto& [toml, line, cause] : mistakes) {
    EXPECT_THAT(mistake_in(toml), AllOf(StartsWith(fmt::format("mine.toml:{}: ", line)), HasSubstr(cause)))
        << toml;
  }
}

TEST(Scenario, AFileSavedOnWindowsMeansTheSame) {
  const std::string clean = read_file(Path(MRLAB_SOURCE_DIR) / "scenarios/block-boundary.toml");
  const Scenario expected = parse_scenario(clean, "a.toml");
  const Scenario windows =
      parse_scenario("\xEF\xBB\xBF\r\n" + absl::StrReplaceAll(clean, {{"\n", "\r\n"}}), "a.toml");
  EXPECT_EQ(recipe_of(windows), recipe_of(expected));
  EXPECT_EQ(windows.inputs.at(0).content->read_all(), expected.inputs.at(0).content->read_all());
  EXPECT_THAT(mistake_in(std::string_view("\xFF\xFEs\0e\0", 6)), HasSubstr("save it as UTF-8"));
}

TEST(Scenario, ClustersBuildOnEachOther) {
  const Scratch scratch;
  scratch.write("lab.toml",
                "[cluster]\nbase = 'hadoop1'\nnodes = 9\ncores = 8\n[settings]\ndfs.replication = 2");
  const Path file = scratch.write("mine.toml", "[cluster]\nbase = 'lab.toml'\nnodes = 5");
  const Scenario scenario = load_scenario(file.string());
  EXPECT_EQ(std::tuple(scenario.cluster.name, scenario.cluster.scheduler, scenario.cluster.nodes,
                       scenario.cluster.cores),
            std::tuple("lab", Scheduler::slots, 5, 8));
  EXPECT_EQ(JobSettings::from(scenario.configuration).replication, 2);
  EXPECT_EQ(JobSettings::from(scenario.configuration).block_size, 64 << 20);

  const Scenario moved = load_scenario(file.string(), "hadoop3");
  EXPECT_EQ(std::tuple(moved.cluster.scheduler, moved.cluster.nodes), std::tuple(Scheduler::yarn, 5));
  scratch.write("lab.toml", "[cluster]\nbase = 'lab.toml'");
  EXPECT_THAT(error_of([&] { load_scenario(file.string()); }), HasSubstr("in a circle"));
}

TEST(Scenario, SavedAndRepeatedRunsAreTheSame) {
  Random random(1, "saving");
  const Scratch scratch;
  for (int round = 0; round < 40; ++round) {
    Scenario scenario = round % 2 == 0 ? random_scenario(random) : random_faulty_scenario(random);
    if (round % 8 == 0) scenario.stands_for = 20'000;
    scenario.title = "a \"title\"\nwith \\ 하둡";
    scenario.inputs.push_back(Input::text("file0", "the same name\r\n"));
    const FinishedRun run = simulate(scenario);
    const Path file = scratch.path() / "saved.toml";
    save_scenario(scenario_of(run.last(), run.contents), file);
    const FinishedRun again = simulate(load_scenario(file.string()));
    ASSERT_EQ(again.last().info.recipe, run.last().info.recipe);
    ASSERT_TRUE(again.last().work == run.last().work && again.last().timeline == run.last().timeline);
  }
}

TEST(BundledScenarios, EachShowsWhatItSays) {
  EXPECT_THAT(bundled_scenarios(), testing::IsSupersetOf({"block-boundary", "combiner-effect", "locality",
                                                          "small-files", "spills", "three-maps"}));
  EXPECT_EQ(bundled_scenarios().front(), "wordcount");
  EXPECT_TRUE(load_scenario("wordcount").configuration.values().empty());
  const auto run = [](const char* name) { return simulate(load_scenario(name)).last(); };

  const Recording three = run("three-maps");
  EXPECT_EQ(three.work.maps, 3);
  EXPECT_EQ(three.work.operations_of(2).front().records_in, 0);
  const Recording boundary = run("block-boundary");
  EXPECT_GT(counter(boundary, Counter::bytes_read), boundary.layout.files[0].size);
  const Recording spills = run("spills");
  EXPECT_EQ(std::ranges::count(spills.work.operations, OperationKind::spill, &Operation::kind), 4);
  EXPECT_GT(std::ranges::count(spills.work.operations, OperationKind::merge_pass, &Operation::kind), 0);
  const Recording locality = run("locality");
  for (const Counter kind : {Counter::data_local_maps, Counter::rack_local_maps, Counter::other_local_maps})
    EXPECT_GT(counter(locality, kind), 0);

  Scenario without = load_scenario("combiner-effect");
  without.use_combiner = false;
  EXPECT_GT(to_seconds(simulate(without).last().info.duration),
            to_seconds(run("combiner-effect").info.duration) + 3);
}

TEST(Docs, NameEverySettingAndClusterField) {
  const std::string page = read_file(Path(MRLAB_SOURCE_DIR) / "docs/scenarios.md");
  std::vector<std::string_view> names = modelled_keys();
  for (const auto& field : cluster_counts) names.push_back(field.key);
  for (const auto& field : cluster_measures) names.push_back(field.key);
  for (const std::string_view name : names)
    EXPECT_TRUE(page.find(fmt::format("`{}`", name)) != std::string::npos) << name;
}

}  // namespace
}  // namespace mrlab::test
