// Labelling, handing out, comparing and sweeping runs.
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

#include "recording/recording_file.h"
#include "study/answers.h"
#include "study/critical_path.h"
#include "study/desk.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Documents : public Desk {
 protected:
  // Every row of every table, as SQLite itself reads them.
  std::map<std::string, std::string> tables_of(const std::string& file) const {
    const SQLite::Database database(scratch_.path() / file);
    std::map<std::string, std::string> tables;
    for (SQLite::Statement names(database, "SELECT name FROM sqlite_schema"); names.executeStep();) {
      std::string& text = tables[names.getColumn(0).getString()];
      for (SQLite::Statement rows(database, "SELECT * FROM " + names.getColumn(0).getString());
           rows.executeStep();) {
        for (int column = 0; column < rows.getColumnCount(); ++column)
          text += rows.getColumn(column).getString() + "|";
      }
    }
    return tables;
  }
};

TEST_F(Documents, AreNamedAnnotatedAndFound) {
  said(
      "mrlab run wordcount && mrlab run mean-wrong && mrlab runs name 1 '월요일 class' && mrlab runs note 1 "
      "\"it's; DROP TABLE run\"");
  EXPECT_EQ(json_of("mrlab runs show '월요일 class'")["note"], "it's; DROP TABLE run");
  EXPECT_EQ(json_of("mrlab runs list --search 'drop 월요일'").at(0)["id"], "1");
  EXPECT_EQ(json_of("mrlab runs list --search averaging").at(0)["id"], "2");
  EXPECT_EQ(json_of("mrlab runs list --search nothing"), Json::array());
  EXPECT_THAT(refusal_of("mrlab runs name 1 last"), HasSubstr("name"));
}

TEST_F(Documents, ExportedAndImportedARunIsEqualInEveryTable) {
  for (int id = 0;
       const std::string scenario : {"pagerank", "node-failure", "streaming", "java", "mean-wrong"}) {
    ++id;
    said(
        fmt::format("mrlab run {0} && mrlab runs note last seen && mrlab runs export last {0}.sqlite --code "
                    "--input && MRLAB_HOME=other mrlab runs import {0}.sqlite",
                    scenario));
    EXPECT_EQ(tables_of(fmt::format("home/runs/{}.sqlite", id)),
              tables_of(fmt::format("other/runs/{}.sqlite", id)))
        << scenario;
  }
  said("mrlab runs export 1 bare.sqlite && MRLAB_HOME=third mrlab runs import bare.sqlite");
  EXPECT_EQ(tables_of("home/runs/1.sqlite"), tables_of("third/runs/1.sqlite"));
  EXPECT_THAT(refusal_of("MRLAB_HOME=third mrlab check 1"), HasSubstr("without its input"));
  EXPECT_THAT(refusal_of("MRLAB_HOME=other mrlab check 3 </dev/null"), HasSubstr("add --trust"));
  EXPECT_THAT(said("MRLAB_HOME=other mrlab check 3 --trust"), HasSubstr("No error found"));
  said("mrlab runs import " MRLAB_SOURCE_DIR "/tests/recording/format1.sqlite");
  EXPECT_EQ(read_recording(scratch_.path() / "home/runs/6.sqlite"),
            read_recording(MRLAB_SOURCE_DIR "/tests/recording/format1.sqlite"));
}

TEST_F(Documents, AnExportHasCodeOnlyOnRequestAndEnvironmentValuesNever) {
  scratch_.write("m.py",
                 "import os, sys\nprint(os.environ['TOKEN'], file=sys.stderr)\nprint(sys.stdin.read())  # my "
                 "own trick\n");
  said(
      "echo hello | hdfs dfs -put - in && mapred streaming -files m.py -cmdenv TOKEN=first-secret -input in "
      "-output out -mapper 'python3 m.py'");
  EXPECT_THAT(read_file(scratch_.path() / "home/runs/1.sqlite"),
              AllOf(HasSubstr("first-secret"), HasSubstr("my own trick")));
  EXPECT_THAT(typed("mrlab runs export 1 bare.sqlite").err, HasSubstr("does not have the code"));
  EXPECT_THAT(typed("mrlab runs export 1 whole.sqlite --code --input").err, HasSubstr("has the code"));
  EXPECT_THAT(read_file(scratch_.path() / "bare.sqlite"),
              AllOf(Not(HasSubstr("-secret")), Not(HasSubstr("my own trick"))));
  EXPECT_THAT(read_file(scratch_.path() / "whole.sqlite"),
              AllOf(Not(HasSubstr("-secret")), HasSubstr("my own trick")));
  EXPECT_THAT(said("MRLAB_HOME=empty mrlab trace bare.sqlite hello"), HasSubstr("part-00000"));
  EXPECT_THAT(refusal_of("mrlab runs export 1 bare.sqlite"), HasSubstr("already exists"));
  said(
      "hadoop jar $HADOOP_HOME/starter/src -Dmapreduce.map.env=TOKEN=second-secret in counts && mrlab runs "
      "export 2 java.sqlite --code");
  EXPECT_THAT(read_file(scratch_.path() / "home/runs/2.sqlite"), HasSubstr("second-secret"));
  EXPECT_THAT(read_file(scratch_.path() / "java.sqlite"), Not(HasSubstr("second-secret")));
}

TEST_F(Documents, WhatIsNoRecordingIsRefusedByName) {
  said(
      "mrlab run wordcount && mrlab runs export 1 good.sqlite --input && head -c 9000 good.sqlite > "
      "cut.sqlite && cp good.sqlite newer.sqlite && cp good.sqlite forged.sqlite");
  const auto change = [&](const char* file, const char* sql) {
    SQLite::Database(scratch_.path() / file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(sql);
  };
  change("newer.sqlite", "PRAGMA user_version = 99");
  change("forged.sqlite", "UPDATE contents SET bytes = x'00'");
  change("other.sqlite", "CREATE TABLE pupils (name)");
  EXPECT_THAT(refusal_of("mrlab runs import cut.sqlite"), HasSubstr("malformed"));
  EXPECT_THAT(refusal_of("mrlab runs import newer.sqlite"), HasSubstr("use a newer mrlab"));
  EXPECT_THAT(refusal_of("mrlab runs import forged.sqlite"), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of("mrlab runs import other.sqlite"), HasSubstr("not an mrlab recording"));
  EXPECT_EQ(json_of("mrlab runs list").size(), 1);
}

TEST_F(Documents, TheManualsQueriesHaveAnswers) {
  said("mrlab run skew");
  const SQLite::Database database(scratch_.path() / "home/runs/1.sqlite");
  const std::string page = read_file(MRLAB_SOURCE_DIR "/docs/runs.md");
  int queries = 0;
  for (std::size_t start = 0; (start = page.find("\nSELECT", start + 1)) != std::string::npos; ++queries) {
    SQLite::Statement query(database, page.substr(start, page.find(';', start) - start));
    EXPECT_TRUE(query.executeStep()) << query.getQuery();
  }
  EXPECT_GE(queries, 4);
}

TEST_F(Documents, ATraceAndAPictureHaveEverySpanAndKeepNamesAsText) {
  scratch_.write("s.toml", "title = '<b>&\"'\n[job]\nname = 'top-n'\n[[input]]\ntext = 'a b a'");
  said("mrlab run s.toml && mrlab runs export 1 t.json && mrlab runs export 1 t.svg");
  std::size_t spans = 0;
  for (const Recording& job : read_recording(scratch_.path() / "home/runs/1.sqlite"))
    spans += job.timeline.spans.size();
  // Perfetto drops slices of one thread that overlap without nesting.
  std::map<std::pair<int, int>, std::vector<std::pair<double, double>>> threads;
  std::size_t slices = 0;
  for (const Json trace = Json::parse(read_file(scratch_.path() / "t.json"));
       const Json& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    ++slices;
    const double start = event["ts"];
    const double end = start + event["dur"].get<double>();
    auto& thread = threads[{event["pid"], event["tid"]}];
    for (const auto& [from, to] : thread)
      EXPECT_TRUE(end <= from || start >= to || (start >= from && end <= to)) << event;
    thread.emplace_back(start, end);
  }
  EXPECT_GE(slices, spans);
  scratch_.write("texts.py",
                 "import xml.etree.ElementTree as xml\nprint(*xml.parse('t.svg').getroot().itertext())");
  EXPECT_THAT(said("python3 texts.py"), HasSubstr("<b>&\""));
}

TEST_F(Documents, CompareSaysWhatTheCombinerDid) {
  said("mrlab run combiner-effect --no-combiner && mrlab run combiner-effect");
  const Json both = json_of("mrlab compare 1 2");
  EXPECT_EQ(both["settings"], Json::parse(R"({"job.combiner": ["false", "true"]})"));
  EXPECT_EQ(both["output"]["agreement"], "identical");
  const std::array<double, 2> bytes = both["counters"]["REDUCE_SHUFFLE_BYTES"];
  EXPECT_THAT(said("mrlab compare 1 2"),
              HasSubstr(fmt::format("The combiner cut shuffle bytes by {:.0f}%; the shuffle ended",
                                    100 - 100 * bytes[1] / bytes[0])));
  EXPECT_EQ(json_of("mrlab compare 1 1")["counters"], Json::object());
}

TEST_F(Documents, CompareFindsTheFirstStageAtWhichAKeyDiffers) {
  said(
      "echo 'a b' > words && mrlab run wordcount --input words && echo 'a b b' > words && mrlab run "
      "wordcount --input words && mrlab run mean-wrong --no-combiner && mrlab run mean-wrong");
  const Json words = json_of("mrlab compare 1 2");
  EXPECT_EQ(words["input"], Json::array({"words differs (4 bytes and 6 bytes)"}));
  EXPECT_EQ(words["output"]["keys"],
            Json::parse(R"([{"key": "b", "values": [["1"], ["2"]], "stage": "input"}])"));
  EXPECT_EQ(json_of("mrlab compare 3 4")["output"]["keys"][0]["stage"], "combine");
}

TEST(CriticalPath, CoversEveryRunWithoutAGap) {
  Random random(7, "critical path");
  for (int round = 0; round < 60; ++round) {
    const FinishedRun run =
        simulate(round < 3 ? load_scenario(std::array{"grep", "node-failure", "straggler"}[round])
                           : random_scenario(random));
    SimTime reached{};
    for (const PathStep& step : critical_path(RunView(run)))
      EXPECT_EQ(std::exchange(reached, step.end), step.start);
    EXPECT_EQ(reached, summary_of(run.jobs).info.duration);
  }
}

TEST(Answers, OnlyTheLastDigitsOfFractionsMayDiffer) {
  EXPECT_TRUE(is_same_but_for_rounding("a\t0.6000000000000001", "a\t0.6"));
  EXPECT_FALSE(is_same_but_for_rounding("a\t0.61", "a\t0.6"));
  EXPECT_FALSE(is_same_but_for_rounding("a\t10000000000000001", "a\t10000000000000002"));
  EXPECT_FALSE(is_same_but_for_rounding("a\t0.6", "b\t0.6"));
}

TEST_F(Documents, ASweepsPointsAreTheRunsThatTheyStandFor) {
  const Json points =
      json_of("mrlab sweep spills --vary buffer=128b,1 --vary 'reducers = 1, 3,' --csv t.csv --keep 2");
  ASSERT_EQ(points.size(), 4);
  const Json alone = json_of("mrlab run spills -D mapreduce.task.io.sort.mb=128b -D mapreduce.job.reduces=3");
  EXPECT_EQ(points[1]["counters"], alone["counters"]);
  EXPECT_EQ(json_of("mrlab runs show 1")["seconds"], alone["seconds"]);
  EXPECT_THAT(read_file(scratch_.path() / "t.csv"),
              HasSubstr(fmt::format("\r\n128b,3,succeeded,false,{},", alone["seconds"].get<double>())));
  EXPECT_THAT(refusal_of("mrlab sweep spills --vary reducer=1"), HasSubstr("the nearest is reducers"));
  EXPECT_THAT(refusal_of("mrlab sweep spills --vary seed=$(seq -s, 401)"), HasSubstr("the limit is 400"));
  EXPECT_THAT(said("mrlab sweep spills --vary mapreduce.map.memory.mb=1024,99999"),
              HasSubstr("maximum-allocation-mb"));
}

}  // namespace
}  // namespace mrlab::test
