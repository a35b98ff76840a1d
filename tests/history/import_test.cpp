#include "history/import.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/narration.h"
#include "history/lab.h"
#include "recording/recording_file.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Recording from_events(const std::string& text) { return history::recording_of(history::read_events(text)); }

// Plays it to its end, where the counters must be the job's.
std::string story_of(const Recording& job) {
  const Replay replay(job);
  std::string story;
  for (StepId step = 0; step <= replay.last_step(); ++step) story += narrate(replay, step) + "\n";
  const Counts counts = replay.counts(replay.at_step(replay.last_step()));
  for (const auto& [counter, value] : job.counters) EXPECT_EQ(counts[counter], value) << name_of(counter);
  return story;
}

std::string event(const std::string& type, const Json& fields) {
  return Json{{"type", type}, {"event", {{"Any", fields}}}}.dump() + "\n";
}
std::string attempt_event(const std::string& type, const std::string& attempt, int second,
                          const std::string& host = "a") {
  return event(type, {{"attemptId", "attempt_1_0001_" + attempt},
                      {"trackerName", host},
                      {type.ends_with("STARTED") ? "startTime" : "finishTime", 1000 * (100 + second)}});
}
std::string submission() {
  return event("JOB_SUBMITTED", {{"jobid", "job_1_0001"}, {"submitTime", 100'000}});
}

class Import : public HistoryLab {
 protected:
  Recording imported(const Path& file) const {
    const Outcome outcome = mrlab({"runs", "import", file});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_recording(Workspace(at("home")).find("last")).front();
  }
  const std::string failed_ = read_file(fixture("failing.jhist"));
};

TEST_F(Import, ABinaryHistoryAgreesWithWhatTheClientPrinted) {
  const Recording job = imported(fixture("count.jhist"));
  const Recording log = imported(fixture("count.log"));
  EXPECT_EQ(job.counters, log.counters);
  EXPECT_EQ(job.user_counters, log.user_counters);
  EXPECT_EQ(std::tuple(job.info.name, job.info.job_id, job.info.maps, job.info.reduces),
            std::tuple("word count", log.info.job_id, 3, 2));
  // Hadoop named the file with these two times.
  EXPECT_EQ(job.info.duration, std::chrono::milliseconds(1798901125744 - 1798901109778));
  EXPECT_EQ(job.info.sort_buffer_size, 50 << 20);
  EXPECT_TRUE(job.info.uses_combiner);

  std::map<TaskKind, SimTime> busy;
  for (const Span& span : job.timeline.spans)
    busy[job.timeline.attempts[span.attempt].kind] += span.end - span.start;
  EXPECT_EQ(busy[TaskKind::map], std::chrono::milliseconds(counter(job, Counter::millis_maps)));
  EXPECT_EQ(busy[TaskKind::reduce], std::chrono::milliseconds(counter(job, Counter::millis_reduces)));
  EXPECT_THAT(story_of(job), AllOf(HasSubstr("which is localhost in /default-rack"),
                                   HasSubstr("When it spilled is not known")));
  EXPECT_THAT(story_of(log), HasSubstr("The client prints map 67%"));
}

TEST_F(Import, NothingIsInvented) {
  const Recording job = imported(fixture("count.jhist"));
  EXPECT_TRUE(job.work.operations.empty() && job.work.pairs.empty() && job.layout.blocks.empty() &&
              job.timeline.transfers.empty() && job.timeline.loads.empty());
  const Replay replay(job);
  const Attempt& first_map =
      *std::ranges::min_element(job.timeline.attempts, {}, [](const Attempt& one) { return one.end; });
  EXPECT_EQ(replay.counts(replay.at_time(first_map.end - SimTime(1)))[Counter::map_input_records], 0);
  EXPECT_GT(replay.counts(replay.at_time(first_map.end))[Counter::map_input_records], 0);
  expect_refusal({"trace", "last", "the"}, "records are not known");
  expect_refusal({"check", "last"}, "neither its code nor its input");
}

TEST_F(Import, AFailedJobHasItsAttemptsAndTheirCause) {
  const Recording job = imported(fixture("failing.jhist"));
  EXPECT_EQ(job.info.status, Status::failed);
  EXPECT_EQ(counter(job, Counter::failed_maps), 4);
  EXPECT_THAT(job.findings.at(0).evidence, HasSubstr("subprocess failed with code 1"));
  EXPECT_EQ(job.timeline.attempts.at(job.info.fatal_attempt.value()).number, 3);
  EXPECT_EQ(job.timeline.attempts.back().outcome, mrlab::Outcome::never_started);
  EXPECT_THAT(story_of(job),
              testing::ContainsRegex("as attempt 4.*failed in map 0: .*subprocess failed with code 1"));
}

TEST_F(Import, AHistoryThatIsCutAnywhereIsUnfinished) {
  const std::size_t first = failed_.find('\n', failed_.find(R"({"type":"JOB_SUBMITTED")"));
  for (std::size_t size = first; size < failed_.find(R"({"type":"JOB_FAILED")"); size += 37) {
    const Recording job = from_events(failed_.substr(0, size));
    ASSERT_EQ(job.info.status, Status::unfinished) << size;
    ASSERT_THAT(story_of(job), HasSubstr("What became of the job is not known")) << size;
  }
  const std::string binary = read_file(fixture("count.jhist"));
  const Recording job = imported(scratch_.write("half.jhist", binary.substr(0, binary.size() / 2)));
  EXPECT_EQ(std::pair(job.info.status, job.info.maps), std::pair(Status::unfinished, 3));
}

TEST_F(Import, IsLenient) {
  const Recording clean = imported(fixture("failing.jhist"));
  const std::string padded =
      absl::StrReplaceAll(failed_, {{"\n", "\r\n\r\n "}, {R"("taskType":)", R"("later":[1],"taskType":)"}});
  EXPECT_TRUE(imported(scratch_.write("padded", "\xEF\xBB\xBF<!-- a licence -->\n" + padded)) == clean);
  const Recording broken =
      imported(scratch_.write("broken.jhist", absl::StrReplaceAll(failed_, {{R"(,"httpPort")", ""}})));
  EXPECT_EQ(broken.timeline, clean.timeline);
  EXPECT_THAT(broken.info.description, HasSubstr("Only part of 4 damaged events"));
}

TEST_F(Import, AnyDamageGivesARunThatPlaysOrAnError) {
  Random random(1, "damage");
  int runs = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = failed_;
    for (int change = 0; change < 40; ++change)
      text[random.below(count_of(text))] = "0189\"{}:,-_\n\xFF"[random.below(13)];
    try {
      runs += static_cast<int>(!story_of(from_events(text)).empty());
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), Not(HasSubstr("it is damaged"))) << "it made a recording that is not valid";
    }
  }
  EXPECT_GT(runs, 200);
}

TEST_F(Import, BackupsLostResultsAndSecondMastersAreToldApart) {
  const auto master = [](int number, int second) {
    return event("AM_STARTED", {{"applicationAttemptId", fmt::format("appattempt_1_0001_00000{}", number)},
                                {"nodeManagerHost", "a"},
                                {"startTime", 1000 * (100 + second)}});
  };
  const Recording job = from_events(submission() + master(1, 1) + master(2, 3) +
                                    attempt_event("MAP_ATTEMPT_STARTED", "m_000000_0", 4) +
                                    attempt_event("MAP_ATTEMPT_STARTED", "m_000000_1", 6, "b") +
                                    attempt_event("MAP_ATTEMPT_FINISHED", "m_000000_1", 8) +
                                    attempt_event("MAP_ATTEMPT_KILLED", "m_000000_0", 9) +
                                    attempt_event("MAP_ATTEMPT_KILLED", "m_000000_1", 12) +
                                    attempt_event("MAP_ATTEMPT_STARTED", "m_000000_2", 13) +
                                    attempt_event("MAP_ATTEMPT_FINISHED", "m_000000_2", 15) +
                                    event("JOB_FINISHED", {{"finishTime", 116'000}}));
  const std::vector<Attempt>& attempts = job.timeline.attempts;
  ASSERT_EQ(attempts.size(), 5);
  EXPECT_EQ(std::pair(attempts[0].end, attempts[0].outcome),
            std::pair(from_seconds(3), mrlab::Outcome::unknown));
  EXPECT_EQ(std::tuple(attempts[3].purpose, attempts[3].node, attempts[3].end, attempts[3].given_up),
            std::tuple(Purpose::backup, 1, from_seconds(8), from_seconds(12)));
  EXPECT_EQ(std::pair(attempts[4].purpose, attempts[4].row), std::pair(Purpose::retry, 1));
  EXPECT_EQ(counter(job, Counter::killed_maps), 2);
  EXPECT_THAT(story_of(job), HasSubstr("as a backup"));
}

TEST_F(Import, SecretsStayOutOfTheRecordingAndItsExports) {
  std::string xml = "<configuration>";
  for (const auto& [key, value] :
       Settings{{"fs.s3a.secret.key", "hunter2-key"},
                {"innocent.name", "hunter2-anywhere"},
                {"mapreduce.reduce.java.opts", "-Ddb.password=hunter2-option -Xmx700m"},
                {"mapreduce.map.env", "API_TOKEN=hunter2-variable"},
                {"mapreduce.output.textoutputformat.separator", "${fs.s3a.secret.key}"}})
    xml += fmt::format("<property><name>{}</name><value>{}</value></property>", key, value);
  scratch_.write(from_events(failed_).info.job_id + "_conf.xml", xml + "</configuration>");
  const Recording job = imported(scratch_.write(
      "job.jhist", absl::StrReplaceAll(failed_, {{"subprocess failed",
                                                  "hunter2-key hunter2-option hunter2-variable failed"}})));
  EXPECT_EQ(job.real.settings, (std::vector<RealSetting>{{"mapreduce.reduce.java.opts", "-Xmx700m"}}));
  EXPECT_THAT(job.work.failures.at(0).cause, HasSubstr("(withheld) (withheld) (withheld) failed"));
  ASSERT_EQ(mrlab({"runs", "export", "last", at("export.sqlite")}).status, 0);
  for (const char* file : {"home/runs/1.sqlite", "export.sqlite"})
    EXPECT_THAT(read_file(at(file)), Not(HasSubstr("hunter2")));
  EXPECT_TRUE(imported(at("export.sqlite")) == job);
}

TEST_F(Import, ARumenTraceMakesARunOfEachJob) {
  const Json attempt = {{"attemptID", "attempt_1_0001_m_000000_0"},
                        {"hostName", "/east/a"},
                        {"startTime", 3000},
                        {"finishTime", 8000},
                        {"result", "SUCCESS"},
                        {"mapInputRecords", 7},
                        {"mapOutputBytes", -1}};
  const Json job = {
      {"jobID", "job_1_0001"}, {"submitTime", 1000},
      {"finishTime", 9000},    {"outcome", "SUCCESS"},
      {"totalMaps", 1},        {"mapTasks", Json::array({{{"attempts", Json::array({attempt})}}})}};
  const Recording last = imported(scratch_.write("trace.json", job.dump(2) + "\n" + job.dump()));
  EXPECT_EQ(json({"runs", "list", "--json"}).size(), 2);
  EXPECT_EQ(last.counters,
            (std::vector<CounterValue>{{Counter::launched_maps, 1}, {Counter::map_input_records, 7}}));
  EXPECT_THAT(story_of(last), AllOf(HasSubstr("which is a in /east"), HasSubstr("done after 5.0 s")));
  expect_refusal({"runs", "import", scratch_.write("cut.json", job.dump() + "{\"jobID\":")},
                 "job 2 in it is not valid JSON");
}

TEST_F(Import, ComparesWithASimulatedRunWhereBothAreKnown) {
  const Path assets = Path(MRLAB_SOURCE_DIR) / "assets";
  json({"run", "wordcount", "--json", "--input", assets / "harbour.txt", "--input", assets / "records.txt",
        "--input", assets / "valley.txt", "-Dmapred.reduce.tasks=2"});
  imported(fixture("count.jhist"));
  const Outcome outcome = mrlab({"compare", "1", "2"});
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("B is a real job"), HasSubstr("mapreduce.task.io.sort.mb: not set → 50"),
                    HasSubstr("The outputs cannot be compared"), HasSubstr("CPU_MILLISECONDS")));
  for (const char* absent :
       {"_RECORDS", "GC_TIME", "cluster.", "spill where", "  start  ", "  commit  ", "only in"})
    EXPECT_THAT(outcome.out, Not(HasSubstr(absent)));
  imported(fixture("count.log"));
  EXPECT_THAT(mrlab({"compare", "1", "3"}).out,
              AllOf(HasSubstr("B took 18."), Not(HasSubstr("last map")), Not(HasSubstr("each phase"))));
}

TEST_F(Import, CalibrateWritesAClusterAndRefusesWhatItCannotUse) {
  imported(fixture("count.jhist"));
  const Json fit =
      json({"calibrate", "1", "--output", at("lab.toml"), "--cores", "2", "--json"})["jobs"].at(0);
  EXPECT_NEAR(fit["simulated_seconds"].get<double>(), fit["seconds"].get<double>(), 1.5);
  EXPECT_EQ(json({"run", "wordcount", "--cluster", at("lab.toml"), "--json"})["status"], "succeeded");
  expect_refusal({"calibrate", "1", "--output", at("lab.toml")}, "already exists");
  expect_refusal({"calibrate", "2"}, "is a simulated run");
  imported(fixture("count.log"));
  expect_refusal({"calibrate", "last"}, "is a console log");
  imported(fixture("failing.jhist"));
  expect_refusal({"calibrate", "1", "last"}, "did not succeed");
}

TEST_F(Import, WhatCannotBeReadIsRefusedWithTheCause) {
  const std::string binary = read_file(fixture("count.jhist"));
  const std::map<std::string, std::string> files = {
      {"Running job", "some notes\n"},
      {"UTF-16", std::string("\xFF\xFE"
                             "2\0",
                             4)},
      {"Hadoop 1", "Meta VERSION=\"1\" .\n"},
      {"name the .jhist file", read_file(fixture("count_conf.xml"))},
      {"no JOB_SUBMITTED", "Avro-Json\n"},
      {"several jobs", failed_ + submission()},
      {"100,000 maps", "Avro-Json\n" + submission() + event("JOB_INITED", {{"totalMaps", 5'000'000'000}})},
      {"binary events are damaged", binary.substr(0, binary.find('\n', 20) + 1) + std::string(50, '\x7E')}};
  for (const auto& [cause, bytes] : files)
    expect_refusal({"runs", "import", scratch_.write("file", bytes)}, cause);
  std::filesystem::resize_file(scratch_.write("huge.jhist", "Avro-Json\n"), std::uintmax_t{1} << 30);
  expect_refusal({"runs", "import", at("huge.jhist")}, "over 512 MB");
  expect_refusal({"runs", "import", at("absent.jhist")}, "absent.jhist");
}

}  // namespace
}  // namespace mrlab::test
