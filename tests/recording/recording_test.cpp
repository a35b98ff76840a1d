#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <tuple>

#include "analysis/job_log.h"
#include "analysis/key_path.h"
#include "analysis/narration.h"
#include "recording/counting.h"
#include "recording/recording_file.h"
#include "recording/schema.h"
#include "simulation/record_run.h"
#include "support/faults.h"
#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class RecordingFile : public testing::Test {
 protected:
  Path written(const Recording& recording) {
    std::filesystem::remove(file_);
    write_recording({&recording, 1}, file_, monitor_);
    return file_;
  }
  void execute(const std::string& sql) const {
    SQLite::Database(file_.string(), SQLite::OPEN_READWRITE).exec(sql);
  }
  std::string cause() const {
    return error_of([this] { read_recording(file_); });
  }

  Scratch scratch_;
  Path file_ = scratch_.path() / "run.sqlite";
  Monitor monitor_;
};

TEST_F(RecordingFile, ReadsBackWhole) {
  Random random(1, "round trip");
  for (int round = 0; round < 40; ++round) {
    Scenario scenario = round % 2 == 0 ? random_scenario(random) : random_faulty_scenario(random);
    if (round % 8 == 0) scenario.stands_for = 20'000;
    scenario.title = "'); DROP TABLE run; --";
    scenario.followed_keys = {"the"};
    const Recording recording = simulate(scenario).last();
    ASSERT_TRUE(read_recording(written(recording)).at(0) == recording) << recipe_of(scenario);
  }
}

// The file is the `grep` scenario, as the release with format 1 recorded it.
TEST_F(RecordingFile, TheFirstFormatOpensWhole) {
  const std::vector<Recording> jobs =
      read_recording(Path(MRLAB_SOURCE_DIR) / "tests/recording/format1.sqlite");
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(to_seconds(summary_of(jobs).info.duration), 23.272399966);
  EXPECT_EQ(parse_recipe(jobs[0].info.recipe).job, "grep");
  for (const Recording& job : jobs) {
    EXPECT_EQ(job_counters(job), job.counters);
    EXPECT_FALSE(job.work.pairs.empty());
  }
  write_recording(jobs, file_, monitor_);
  EXPECT_TRUE(read_recording(file_) == jobs);
}

TEST_F(RecordingFile, ChainsAndFailedJobsReadBackWhole) {
  Scenario failing = load_scenario("mean");
  failing.inputs.push_back(Input::text("bad.csv", "north,many\n"));
  for (const Scenario& scenario : {load_scenario("pagerank"), load_scenario("streaming"), failing}) {
    const FinishedRun run = simulate(scenario);
    std::filesystem::remove(file_);
    write_recording(run.jobs, file_, monitor_);
    EXPECT_TRUE(read_recording(file_) == run.jobs) << scenario.name;
  }
  EXPECT_EQ(read_summary(file_).info.status, Status::failed);
}

TEST_F(RecordingFile, ForeignDamagedAndNewerFilesAreNamedAsSuch) {
  const Recording recording = simulate(load_scenario("spills")).last();
  EXPECT_THAT(cause(), HasSubstr("No such file"));
  scratch_.write("run.sqlite", std::string(5000, 'x'));
  EXPECT_THAT(cause(), HasSubstr("not a database"));
  std::filesystem::resize_file(written(recording), 20'000);
  EXPECT_THAT(cause(), HasSubstr("malformed"));
  for (const auto& [damage, message] : std::vector<std::pair<const char*, const char*>>{
           {"PRAGMA application_id = 0", "not an mrlab recording"},
           {"PRAGMA user_version = 99", "use a newer mrlab"},
           {"DELETE FROM spans WHERE id = 1", "rows are missing from spans"},
           {"UPDATE pairs SET used_by = 9999 WHERE id = 0", "wrong pairs.used_by"},
           {"UPDATE spans SET phase = 'nap'", "unknown name, nap"}}) {
    written(recording);
    execute(damage);
    EXPECT_THAT(cause(), HasSubstr(message));
  }
}

// Whatever passes validation must be safe to replay.
class DamagedRecording : public RecordingFile, public testing::WithParamInterface<const char*> {};

TEST_P(DamagedRecording, ACellIsRefusedOrHarmless) {
  const Recording recording = simulate(load_scenario(GetParam())).last();
  std::vector<std::tuple<std::string, std::string, int>> cells;
  schema::for_each_table(recording, [&](const auto& table, const auto& rows) {
    std::apply(
        [&](const auto&... column) { (cells.emplace_back(table.name, column.name, count_of(rows)), ...); },
        table.columns);
  });
  Random random(1, "damage");
  int refused = 0;
  constexpr int rounds = 600;
  for (int round = 0; round < rounds; ++round) {
    const auto [table, column, rows] = random.pick(cells);
    written(recording);
    execute(fmt::format(
        "PRAGMA synchronous = OFF; UPDATE {0} SET {1} = {2} WHERE id = {3}", table, column,
        random.pick(std::array{"NULL", "-1", "0", "1", "7", "99999999", "'[]'", "'map'", "'reduce'"}),
        random.below(std::max(rows, 1))));
    try {
      const Replay replay(read_recording(file_).at(0));
      const KeyPath path(replay, "rain");
      for (StepId step = 0; step <= replay.last_step(); ++step) ASSERT_FALSE(narrate(replay, step).empty());
      ASSERT_FALSE(job_log({&replay.run(), 1}).empty());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, rounds / 5);
}

INSTANTIATE_TEST_SUITE_P(Scenarios, DamagedRecording, testing::Values("spills", "node-failure"));

TEST_F(RecordingFile, EveryColumnIsDocumentedAndTheExampleQueriesRun) {
  const std::string page = read_file(Path(MRLAB_SOURCE_DIR) / "docs/recording.md");
  const auto check = [&](const auto& table, const auto& /*rows*/) {
    const std::size_t start = page.find(fmt::format("### `{}`", table.name));
    ASSERT_NE(start, std::string::npos) << table.name;
    const std::string section = page.substr(start, page.find("\n#", start) - start);
    const auto has = [&](std::string_view name) {
      EXPECT_TRUE(section.find(fmt::format("`{}`", name)) != std::string::npos) << table.name << '.' << name;
    };
    std::apply([&](const auto&... column) { (has(column.name), ...); }, table.columns);
  };
  const Recording recording = simulate(load_scenario("locality")).last();
  check(schema::run, 0);
  schema::for_each_table(recording, check);

  const SQLite::Database database(written(recording).string());
  int queries = 0;
  for (std::size_t at = page.find("```sql\n"); at != std::string::npos;
       at = page.find("```sql\n", at + 1), ++queries) {
    EXPECT_TRUE(
        SQLite::Statement(database, page.substr(at + 7, page.find("```", at + 7) - at - 7)).executeStep());
  }
  EXPECT_GE(queries, 2);
}

class Store : public testing::Test {
 protected:
  RunId record(const Scenario& scenario) {
    Monitor monitor;
    return record_run(Simulation(scenario), workspace_, {}, monitor).id;
  }
  std::uintmax_t stored_bytes() const {
    std::uintmax_t bytes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(workspace_.home() / "store"))
      bytes += entry.file_size();
    return bytes;
  }

  Scratch scratch_;
  Workspace workspace_{scratch_.path() / "home"};
  Random random_{1, "store"};
};

TEST_F(Store, ARunRepeatsAfterItsInputIsDeleted) {
  Scenario scenario = load_scenario("wordcount");
  scratch_.write("in/large", random_words(random_, 400'000, 100));
  scratch_.write("in/empty", "");
  scenario.use_local_inputs({scratch_.write("in/small", "a b a\n").parent_path()});
  const Recording recording = read_recording(workspace_.file_of(record(scenario))).at(0);
  std::filesystem::remove_all(scratch_.path() / "in");

  const std::vector<ContentPtr> contents = stored_contents(recording, workspace_);
  const FinishedRun again = simulate(scenario_of(recording, contents));
  EXPECT_TRUE(again.last().work == recording.work && again.last().timeline == recording.timeline);
  EXPECT_EQ(output_files(again), output_files({{recording}, contents}));
}

TEST_F(Store, ContentsLieOnceAndGoWithTheirLastRun) {
  const Scenario scenario = scenario_with(
      {{"large", random_words(random_, 1'000'000, 9)}, {"small", random_words(random_, 200'000, 9)}});
  const RunId first = record(scenario);
  const std::uintmax_t once = stored_bytes();
  const RunId second = record(scenario);
  EXPECT_EQ(stored_bytes(), once);
  workspace_.remove(first);
  EXPECT_EQ(stored_bytes(), once);
  workspace_.remove(second);
  EXPECT_LT(stored_bytes(), 50'000);
  EXPECT_EQ(record(scenario), second + 1) << "an id must not be used twice";
}

TEST_F(Store, TheSameContentStoredTwiceAtOnceStaysReadable) {
  const ContentPtr content = content_of_bytes(random_words(random_, 400'000, 100));
  const Monitor monitor;
  const ContentStore store = workspace_.store();
  const std::array<Scratch, 2> stagings;
  ContentStore::Batch first(store, stagings[0].path());
  ContentStore::Batch second(store, stagings[1].path());
  const std::string hash = first.add(content, monitor);
  second.add(content, monitor);
  std::filesystem::last_write_time(stagings[1].path() / hash, {});
  first.commit();
  const ContentPtr stored = store.open({hash}).front();
  second.commit();
  EXPECT_EQ(stored->read_all(), content->read_all());
}

TEST_F(Store, AnInputThatChangesDuringTheRunFailsIt) {
  Scenario scenario = load_scenario("wordcount");
  scenario.use_local_inputs({scratch_.write("text", "before\n")});
  const Simulation simulation(scenario);
  scratch_.write("text", "afterwards\n");
  Monitor monitor;
  EXPECT_THAT(error_of([&] { record_run(simulation, workspace_, {}, monitor); }), HasSubstr("changed while"));
  EXPECT_TRUE(workspace_.run_ids().empty());
}

}  // namespace
}  // namespace mrlab::test
