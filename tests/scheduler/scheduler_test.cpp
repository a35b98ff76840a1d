#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "hdfs/placement.h"
#include "recording/validate.h"
#include "support/faults.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

void expect_within_capacity(const Recording& run) {
  const bool is_yarn = run.info.scheduler == Scheduler::yarn;
  for (const Attempt& starting : run.timeline.attempts) {
    int memory_mb = 0;
    int maps = 0;
    int reduces = 0;
    for (const Attempt& other : run.timeline.attempts) {
      if (other.node != starting.node || other.start > starting.start || other.end <= starting.start)
        continue;
      EXPECT_TRUE(&other == &starting || other.row != starting.row);
      memory_mb += other.memory_mb;
      ++(other.kind == TaskKind::reduce ? reduces : maps);
    }
    EXPECT_TRUE(is_yarn ? memory_mb <= run.info.node_memory_mb
                        : maps <= run.info.map_slots && reduces <= run.info.reduce_slots);
  }
  for (const Load& load : run.timeline.loads)
    EXPECT_TRUE(load.percent >= 0 && load.percent <= 100) << load.percent;
}

// From the transfers alone: in no stretch of time does a link carry more than it can.
void expect_links_within_capacity(const Recording& run) {
  const Topology topology = run.info.topology();
  std::map<DeviceId, std::vector<const Transfer*>> users;
  for (const Transfer& transfer : run.timeline.transfers) {
    for (NodeId from = transfer.source; const NodeId to : transfer.targets) {
      if (from != to) users[node_device(from, DeviceKind::link_out)].push_back(&transfer);
      if (from != to) users[node_device(to, DeviceKind::link_in)].push_back(&transfer);
      if (topology.locality(from, to) == Locality::off_rack) {
        users[rack_device(topology, topology.rack_of(from), DeviceKind::uplink_out)].push_back(&transfer);
      }
      from = to;
    }
  }
  for (auto& [device, transfers] : users) {
    std::ranges::sort(transfers, {}, &Transfer::end);
    for (const Transfer* first : transfers) {
      double bytes = 0;
      for (const Transfer* transfer : transfers) {
        if (transfer->start < first->start) continue;
        bytes += static_cast<double>(transfer->bytes);
        ASSERT_LE(bytes, run.timeline.devices[device].capacity * to_seconds(transfer->end - first->start) *
                             (1 + 1e-6));
      }
    }
  }
}

void expect_bytes_conserved(const Recording& run) {
  std::map<TransferKind, std::int64_t> moved;
  for (const Transfer& transfer : run.timeline.transfers) moved[transfer.kind] += transfer.bytes;
  std::map<FileRole, std::int64_t> stored;
  for (const Block& block : run.layout.blocks) stored[run.file_uses[block.file].role] += block.length;
  std::int64_t split = 0;
  for (const Split& each : run.work.splits) split += each.length;
  EXPECT_EQ(split, stored[FileRole::input]);
  EXPECT_EQ(moved[TransferKind::read], counter(run, Counter::bytes_read));
  EXPECT_GE(moved[TransferKind::read], split);
  EXPECT_EQ(moved[TransferKind::fetch], counter(run, Counter::materialized_bytes));
  EXPECT_EQ(moved[TransferKind::write], stored[FileRole::output]);
  EXPECT_EQ(moved[TransferKind::write], counter(run, Counter::bytes_written));
}

void expect_causes_before_effects(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::map<TaskId, const Attempt*> attempt_of;
  for (const Attempt& attempt : timeline.attempts) attempt_of[attempt.task.value_or(-1)] = &attempt;
  std::map<OperationId, SimTime> began;
  for (const Span& span : timeline.spans) began[span.operation.value_or(-1)] = span.start;

  for (const Transfer& transfer : timeline.transfers) {
    const Attempt& attempt = timeline.attempts[timeline.spans[transfer.span].attempt];
    const Task& task = run.work.tasks[*attempt.task];
    for (const TaskId map : transfer.maps) {
      EXPECT_GE(transfer.start, attempt_of[map]->end);
      EXPECT_EQ(transfer.source, attempt_of[map]->node);
      EXPECT_LE(transfer.end, began[*run.work.segment(map, task.number).merged_by]);
      EXPECT_LE(transfer.end, began[task.first_operation + task.operation_count - 1])
          << "reduce() began before the last fetch";
    }
    if (transfer.kind == TransferKind::read) {
      EXPECT_EQ(
          run.info.topology().locality(transfer.source, attempt.node),
          best_locality(run.info.topology(), run.layout.blocks[*transfer.block].replicas, attempt.node));
    }
    if (transfer.kind == TransferKind::write) {
      EXPECT_EQ(transfer.targets.front(), attempt.node);
    }
  }
  for (TaskId map = 0; map < run.work.maps; ++map) {
    EXPECT_EQ(attempt_of[map]->locality,
              best_locality(run.info.topology(), run.work.splits[map].hosts, attempt_of[map]->node));
  }
}

TEST(Scheduler, PropertiesHoldOnRandomScenarios) {
  Random random(1, "properties");
  std::set<std::optional<Locality>> localities;
  int saturated = 0;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const Scenario scenario = random_scenario(random);
    SCOPED_TRACE(recipe_of(scenario));
    const Recording with_backups = simulate(scenario).last();
    validate(with_backups);
    expect_within_capacity(with_backups);
    expect_links_within_capacity(with_backups);

    const Recording run = simulate(without_backups(scenario)).last();
    validate(run);
    expect_within_capacity(run);
    expect_links_within_capacity(run);
    expect_bytes_conserved(run);
    expect_causes_before_effects(run);
    for (const Attempt& attempt : run.timeline.attempts) localities.insert(attempt.locality);
    saturated += static_cast<int>(std::ranges::any_of(run.timeline.loads, [&](const Load& load) {
      return load.percent == 100 && run.timeline.devices[load.device].kind == DeviceKind::link_in;
    }));
  }
  EXPECT_EQ(localities.size(), 4);
  EXPECT_GT(saturated, 30);
}

Recording without_date(Recording run) {
  run.info.created_ms = 0;
  return run;
}

TEST(Scheduler, TheSameSeedGivesTheSameRecordingAtAnyThreadCount) {
  Random random(1, "threads");
  for (int round = 0; round < 40; ++round) {
    Scenario scenario = random_scenario(random);
    // Some are large enough to turn into a sample while their tasks race.
    if (round % 8 == 0) {
      scenario = scenario_with({{"big", random_words(random, 1'200'000, 3000)}},
                               {"dfs.blocksize=50k", "io.sort.mb=20k", "mapreduce.job.reduces=5"});
      scenario.followed_keys.assign(round % 16 / 8, "lb");
    }
    const Recording alone = without_date(simulate(scenario, 1).last());
    for (const int threads : {2, 7})
      ASSERT_TRUE(without_date(simulate(scenario, threads).last()) == alone) << recipe_of(scenario);
  }
}

TEST(Scheduler, FaultsLeaveContainersSlotsAndLinksWithinCapacity) {
  Random random(1, "capacity");
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    const Scenario scenario = random_faulty_scenario(random);
    SCOPED_TRACE(recipe_of(scenario));
    const Recording run = simulate(scenario).last();
    expect_within_capacity(run);
    if (!run.info.is_grouped) expect_links_within_capacity(run);
    ASSERT_TRUE(without_date(simulate(scenario, 3).last()) == without_date(run));
  }
}

TEST(Scheduler, AnotherSeedMovesTasksButNotTheOutput) {
  Scenario scenario = load_scenario("locality");
  const FinishedRun first = simulate(scenario);
  ++scenario.seed;
  const FinishedRun second = simulate(scenario);
  EXPECT_FALSE(first.last().timeline.attempts == second.last().timeline.attempts);
  EXPECT_EQ(output_files(first), output_files(second));
}

TEST(Scheduler, DelaySchedulingKeepsMostMapsLocal) {
  Scenario scenario = scenario_with({{"f", std::string(4000, '\n')}}, {"dfs.blocksize=10"});
  scenario.cluster.nodes = 20;
  EXPECT_GT(counter(simulate(scenario).last(), Counter::data_local_maps), 380);
}

TEST(Scheduler, ReducersWaitForSlowStart) {
  for (const char* cluster : {"hadoop3", "hadoop1"}) {
    const auto maps_done_at_first_reducer = [&](const char* fraction) {
      Scenario scenario = load_scenario("wordcount", cluster);
      scenario.inputs = {Input::text("f", std::string(2000, '\n'))};
      scenario.configuration.set("dfs.blocksize=10");
      scenario.configuration.set("mapreduce.job.reduce.slowstart.completedmaps", fraction);
      const std::vector<Attempt> attempts = simulate(scenario).last().timeline.attempts;
      const SimTime start = std::ranges::find(attempts, TaskKind::reduce, &Attempt::kind)->start;
      return std::ranges::count_if(attempts, [&](const Attempt& attempt) {
        return attempt.kind == TaskKind::map && attempt.end <= start;
      });
    };
    EXPECT_THAT(maps_done_at_first_reducer("0.05"), testing::AllOf(testing::Ge(10), testing::Lt(100)))
        << cluster;
    EXPECT_EQ(maps_done_at_first_reducer("1"), 200) << cluster;
  }
}

TEST(Scheduler, AReducerHasNoMoreConnectionsThanFetchers) {
  Scenario scenario = scenario_with(
      {{"f", std::string(600, '\n')}},
      {"dfs.blocksize=10", "mapred.reduce.parallel.copies=3", "mapred.reduce.slowstart.completed.maps=1"});
  scenario.cluster.nodes = 12;
  std::vector<Transfer> fetches = simulate(scenario).last().timeline.transfers;
  std::erase_if(fetches, [](const Transfer& transfer) { return transfer.kind != TransferKind::fetch; });
  std::ptrdiff_t most = 0;
  for (const Transfer& fetch : fetches) {
    most = std::max(most, std::ranges::count_if(fetches, [&](const Transfer& other) {
                      return other.start <= fetch.start && fetch.start < other.end;
                    }));
  }
  EXPECT_EQ(most, 3);
}

TEST(Scheduler, TasksThatShareACoreTakeLonger) {
  const auto map_time = [](int cores) {
    Scenario scenario = load_scenario("wordcount");
    scenario.cluster.nodes = 1;
    scenario.cluster.cores = cores;
    return static_cast<double>(counter(simulate(scenario).last(), Counter::millis_maps));
  };
  EXPECT_NEAR(map_time(1) / map_time(2), 1.9, 0.1);
}

TEST(Scheduler, ReducersNeverStarveTheMaps) {
  Scenario scenario =
      scenario_with({{"f", std::string(300, '\n')}},
                    {"dfs.blocksize=10", "mapreduce.job.reduces=12", "mapreduce.map.memory.mb=8192",
                     "mapred.reduce.slowstart.completed.maps=0"});
  EXPECT_EQ(counter(simulate(scenario).last(), Counter::launched_maps), 30);
  scenario.cluster.nodes = 1;
  EXPECT_THAT(error_of([&] { simulate(scenario); }),
              HasSubstr("mapreduce.map.memory.mb needs a container of 8192 MB"));
}

}  // namespace
}  // namespace mrlab::test
