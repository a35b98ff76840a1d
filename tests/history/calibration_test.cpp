// Here the simulator stands in for the real cluster, so that the right answers are known. tests/bench has the
// real one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "calibration/calibrate.h"
#include "calibration/least_squares.h"
#include "history/as_real_job.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

struct Job {
  std::size_t kilobytes;
  std::vector<std::string> definitions;
  bool combines = true;
};

Scenario on_odd_cluster(const Job& job) {
  Random random(job.kilobytes, "text");
  Scenario scenario =
      scenario_with({{"words.txt", random_words(random, job.kilobytes << 10, 5'000)}}, job.definitions);
  scenario.configuration.set("dfs.blocksize=100k");
  scenario.configuration.set("yarn.nodemanager.resource.memory-mb=4096");
  scenario.use_combiner = job.combines;
  ClusterSpec& cluster = scenario.cluster;
  cluster.nodes = cluster.cores = 2;
  cluster.racks = 1;
  cluster.request_delay_seconds = 1;
  cluster.master_start_seconds = 7;
  cluster.task_start_seconds = 4;
  cluster.job_commit_seconds = 3;
  cluster.record_ns = 20'000;
  return scenario;
}

Recording history_of(const Job& job) {
  const Scenario scenario = on_odd_cluster(job);
  Settings client = scenario.configuration.values();
  client.erase("yarn.nodemanager.resource.memory-mb");
  return history::recording_of(as_real_job(simulate(scenario).last(), client));
}

TEST(Calibration, FindsAClusterThatPredictsOtherJobs) {
  const std::vector jobs = {history_of({10, {}}), history_of({900, {"mapred.reduce.tasks=2"}}),
                            history_of({400, {"io.sort.mb=100k"}, false})};
  Monitor monitor;
  const Scenario base = parse_scenario("", "");
  const calibration::FittedCluster fitted = calibration::calibrate(jobs, base, {}, monitor);
  EXPECT_EQ(fitted.spec.nodes, 2);
  EXPECT_EQ(JobSettings::from(fitted.settings).node_memory_mb, 4096) << "only the waves of maps show this";
  EXPECT_NEAR(fitted.spec.master_start_seconds, 7, 0.7);
  EXPECT_NEAR(fitted.spec.job_commit_seconds, 3, 0.3);

  for (const Job& other : {Job{2000, {}}, Job{600, {"mapred.reduce.tasks=8"}}, Job{1200, {}, false}}) {
    const Recording real = history_of(other);
    const double seconds = to_seconds(real.info.duration);
    EXPECT_NEAR(calibration::predicted_seconds(real, fitted), seconds, 0.12 * seconds) << other.kilobytes;
    EXPECT_LT(calibration::predicted_seconds(real, {base.cluster, {}}), 0.5 * seconds);

    Scenario scenario = on_odd_cluster(other);
    scenario.cluster =
        parse_scenario(calibration::cluster_file_text(fitted, "fitted"), "fitted.toml").cluster;
    EXPECT_NEAR(to_seconds(simulate(scenario).last().info.duration), seconds, 0.12 * seconds)
        << other.kilobytes;
  }
}

TEST(Calibration, APredictionTakesNoTimeFromItsJob) {
  const Scenario scenario = on_odd_cluster({300, {}});
  history::RealJob job = as_real_job(simulate(scenario).last(), scenario.configuration.values());
  const double before = calibration::predicted_seconds(history::recording_of(job), {scenario.cluster, {}});
  job.end_ms += 100'000;
  for (history::RealAttempt& attempt : job.attempts) attempt.end_ms += 50'000;
  EXPECT_EQ(calibration::predicted_seconds(history::recording_of(job), {scenario.cluster, {}}), before);
}

TEST(Calibration, LeastSquaresFollowsACurvedValley) {
  const auto valley = [](const calibration::Vector& at) {
    return calibration::Vector{10 * (at[1] - at[0] * at[0]), 3 * (1 - at[0])};
  };
  const calibration::Minimum found = calibration::minimize(valley, {-1, 1}, 0.01);
  EXPECT_NEAR(found.point[0], 1, 0.02);
  EXPECT_NEAR(found.point[1], 1, 0.04);
}

TEST(Calibration, ARequestsDelayHoldsUpTheMapsAndThenTheReducers) {
  Scenario scenario = scenario_with({{"a", "a"}});
  const Timeline prompt = simulate(scenario).last().timeline;
  scenario.cluster.request_delay_seconds = 1;
  const Timeline delayed = simulate(scenario).last().timeline;
  for (const AttemptId id : {0, 1, 2})
    EXPECT_EQ(delayed.attempts[id].start - prompt.attempts[id].start, std::chrono::seconds(id));
}

// Alone on two cores, a start takes its seconds. Two at once need 2 x 1.5 x 4 core-seconds, and so take 6 s.
TEST(Calibration, StartingJvmsCompeteForCores) {
  for (const auto& [maps, seconds] : {std::pair(1, 4.0), {2, 6.0}}) {
    Scenario scenario = scenario_with(maps == 1 ? Settings{{"a", "a"}} : Settings{{"a", "a"}, {"b", "b"}});
    scenario.cluster.nodes = 1;
    scenario.cluster.cores = 2;
    scenario.cluster.start_cores = 1.5;
    scenario.cluster.task_start_seconds = 4;
    const Timeline timeline = simulate(scenario).last().timeline;
    const Span& start = *std::ranges::find(timeline.spans, 1, &Span::attempt);
    EXPECT_NEAR(to_seconds(start.end - start.start), seconds, 0.01);
  }
}

}  // namespace
}  // namespace mrlab::test
