#include <gmock/gmock.h>

#include <set>

#include "history/as_real_job.h"
#include "study/check.h"
#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

std::set<std::string> ids_of(const Recording& job) {
  std::set<std::string> ids;
  for (const Finding& finding : job.findings) ids.insert(finding.id);
  return ids;
}

std::set<std::string> advice_from_history(const Scenario& scenario) {
  const Recording simulated = simulate(scenario).last();
  std::set<std::string> ids =
      ids_of(history::recording_of(as_real_job(simulated, scenario.configuration.values())));
  EXPECT_EQ(ids, ids_of(simulated)) << scenario.name;
  return ids;
}

TEST(RealAdvice, CountersGiveTheAdviceThatTheRecordsWould) {
  using testing::Contains;
  EXPECT_THAT(advice_from_history(load_scenario("wordcount")), testing::IsEmpty());
  EXPECT_THAT(advice_from_history(load_scenario("skew")), Contains("skew"));
  EXPECT_THAT(advice_from_history(load_scenario("small-files")), Contains("small-files"));
  EXPECT_THAT(advice_from_history(load_scenario("spills")), Contains("needless-spills"));
  EXPECT_THAT(advice_from_history(scenario_with({{"a", "a"}}, {"mapred.reduce.tasks=3"})),
              Contains("idle-reducers"));

  Random random(1, "advice");
  Scenario plain = scenario_with({{"a", random_words(random, 5'000, 10)}});
  plain.use_combiner = false;
  EXPECT_THAT(advice_from_history(plain), Contains("missing-combiner"));
  EXPECT_THAT(advice_from_history(scenario_with({{"a.gz", gzip(random_words(random, 6'000'000, 100'000))}},
                                                {"dfs.blocksize=256k"})),
              Contains("unsplittable-gzip"));

  Scenario crowded = scenario_with(
      {{"a", random_words(random, 40'000, 1'000)}},
      {"dfs.blocksize=4k", "dfs.replication=1", "yarn.scheduler.capacity.node-locality-delay=0"});
  crowded.cluster.nodes = 30;
  crowded.cluster.racks = 1;
  EXPECT_THAT(advice_from_history(crowded), Contains("poor-locality"));
}

TEST(RealAdvice, CheckRepeatsARunFromTheClusterInTheSimulator) {
  FinishedRun run = simulate(load_scenario("mean-wrong"));
  Recording real = history::recording_of(as_real_job(run.last(), {}));
  real.info.origin = Origin::hadoop;
  real.info.recipe = run.last().info.recipe;
  real.layout = run.last().layout;
  real.file_uses = run.last().file_uses;
  run.jobs = {real};
  const Scratch scratch;
  Monitor monitor;
  EXPECT_THAT(check_run(run, Workspace(scratch.path()), false, monitor).findings,
              testing::Contains(testing::Field(&Finding::severity, Severity::error)));
}

}  // namespace
}  // namespace mrlab::test
