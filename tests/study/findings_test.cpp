// Findings on scripts, C++ and built-in jobs, and what `check` makes of them.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <array>
#include <tuple>

#include "scenario/scenario.h"
#include "study/desk.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr const char* mapper = R"(#!/usr/bin/env python3
import sys
for line in sys.stdin:
    if line.startswith("boat,") or not line.strip(): continue
    fields = line.strip().split(",")
    print(fields[0], float(fields[1]), sep="\t")
)";
constexpr const char* reducer = R"(#!/usr/bin/env python3
import sys
current, values = None, []
def flush(): print(current, sum(values), sep="\t")
for line in sys.stdin:
    key, value = line.strip().split("\t")
    if key != current and values: flush(); values = []
    current = key
    values.append(float(value))
if values: flush()
)";

class Findings : public Desk {
 protected:
  using Changes = std::vector<std::pair<std::string, std::string>>;

  Json stream(const Changes& changes, const std::string& options = "") const {
    scratch_.write("m.py", absl::StrReplaceAll(mapper, changes));
    scratch_.write("r.py", absl::StrReplaceAll(reducer, changes));
    scratch_.write("in/a", "boat,tons\ngull,0.1\ntern,5\n\ngull,0.2\ngull,9.3\nskua,0.7\n");
    scratch_.write("in/b", "boat,tons\ngull,0.7\ntern,1.1\n");
    typed(
        "hdfs dfs -rm -r in out; hdfs dfs -put in in && mapred streaming -files m.py,r.py -input in -output "
        "out -mapper m.py -reducer r.py " +
        options);
    return json_of("mrlab runs show last");
  }
  Ids checked() const { return ids_in(json_of("mrlab check last")); }
};

TEST_F(Findings, ScriptsThatAreRightGetNoneThoughTheirSumsRoundAndTheirLinesMove) {
  EXPECT_EQ(ids_in(stream({}, "-combiner r.py")), Ids());
  const Json report = json_of("mrlab check last");
  EXPECT_EQ(ids_in(report), Ids());
  EXPECT_EQ(report["repeats"].size(), 7);
  EXPECT_THAT(report["repeats"].dump(), HasSubstr(R"("equivalent","name":"with values in another order")"));
  EXPECT_THAT(report["repeats"].dump(), HasSubstr(R"("equivalent","name":"with 3 reducers")"));
  EXPECT_EQ(json_of("mrlab runs list").size(), 1);
}

TEST_F(Findings, NameTheMistakesOfScripts) {
  const std::vector<std::tuple<std::string, Changes, std::string>> mistakes = {
      {"streaming-crlf-shebang", {{"\n", "\r\n"}}, "python3\\r"},
      {"streaming-last-key-lost", {{"if values: flush()\n", ""}}, "“tern”, is missing"},
      {"streaming-wrong-separator", {{R"(]), sep="\t")", "])"}, {R"(split("\t"))", "split()"}}, "“gull 0.1”"},
      {"csv-header-row", {{R"(line.startswith("boat,") or )", ""}}, "“boat,tons”"},
      {"blank-or-short-line", {{" or not line.strip()", ""}}, "on line 4 of a"},
      {"task-failed", {{"sum(values)", "summ(values)"}}, "r.py:4: def flush()"},
  };
  for (const auto& [id, changes, evidence] : mistakes) {
    const Json run = stream(changes);
    EXPECT_EQ(ids_in(run), Ids{id});
    EXPECT_THAT(said("mrlab runs show last"), HasSubstr(evidence));
  }
  EXPECT_EQ(ids_in(stream({{"sum(values)", "sum(values) / len(values)"}}, "-combiner r.py")),
            Ids{"averaging-combiner"});
}

TEST_F(Findings, CheckNamesWhatTheAnswerDependsOn) {
  stream({{"sum(values)", "values[0]"}});
  const Json report = json_of("mrlab check last");
  ASSERT_EQ(ids_in(report), Ids{"depends-on-value-order"});
  const Json runs = report["findings"][0]["compare"];
  const Json key = json_of(fmt::format("mrlab compare {} {}", runs[0].get<std::string>(),
                                       runs[1].get<std::string>()))["output"]["keys"][0];
  EXPECT_EQ(key["key"], "gull");

  const Changes counts_keys = {{R"py(print(current, sum(values), sep="\t"))py", "keys.append(current)"},
                               {"current, values = None, []", "current, values, keys = None, [], []"},
                               {"if values: flush()\n", "flush(); print(len(keys))\n"}};
  stream(counts_keys);
  EXPECT_EQ(checked(), Ids{"depends-on-reducer-count"});
  stream(counts_keys, "-numReduceTasks 1");
  EXPECT_EQ(checked(), Ids());
  stream({{"import sys", "import os, sys"}, {"sum(values)", "os.environ['mapreduce_task_attempt_id'][-1]"}});
  EXPECT_EQ(checked(), Ids{"retry-changes-answer"});
}

TEST_F(Findings, RepeatsChangeNoneOfTheUsersFiles) {
  // The sandbox hides /tmp altogether.
  const TemporaryFolder visible("/var/tmp", "mrlab-test-");
  const std::string diary = visible.path() / "diary";
  stream(
      {{"import sys\nfor",
        fmt::format("import os, sys\nos.system('echo x >> {}; echo x | hdfs dfs -appendToFile - diary')\nfor",
                    diary)}});
  const std::string before = read_file(diary) + said("hdfs dfs -cat diary");
  EXPECT_EQ(before, "x\nx\nx\nx\nx\nx\n");
  EXPECT_EQ(checked(), Ids());
  EXPECT_EQ(read_file(diary) + said("hdfs dfs -cat diary"), before);
}

TEST_F(Findings, CppJobsAreDiagnosedToo) {
  scratch_.write("mean.cpp", R"(#include "runtime/job.h"
    using namespace mrlab;
    struct Tons : Mapper<Text, Double> {
      void map(Long, Text line, Output& output) { output.emit(line.substr(0, 4), std::stod(std::string(line.substr(5)))); }
    };
    struct Mean : Reducer<Text, Double, Text, Double> {
      void reduce(Text key, Values<Double> values, Output& output) {
        double sum = 0, count = 0;
        for (Double value : values) { sum += value; ++count; }
        output.emit(key, sum / count);
      }
    };
    void drive(Driver& driver) { driver.run(make_job<Tons, Mean, Mean>()); })");
  scratch_.write(
      "mean.toml",
      "[job]\nsource = 'mean.cpp'\n[[input]]\ntext = \"gull,1\\ngull,2\\n\"\n[[input]]\ntext = 'gull,9'");
  EXPECT_EQ(ids_in(json_of("mrlab run mean.toml")), Ids{"averaging-combiner"});
  EXPECT_EQ(ids_in(json_of("mrlab run mean.toml --no-combiner")), Ids());
  EXPECT_EQ(checked(), Ids());
  scratch_.write("headed", "boat,tons\ngull,1\ntern,2\n");
  EXPECT_EQ(ids_in(Json::parse(typed("mrlab run mean.toml --input headed --json").out)),
            Ids{"csv-header-row"});
}

TEST_F(Findings, TheBundledJobsGetNoErrorButForTheOneThatIsWrong) {
  for (const std::string& name : bundled_scenarios()) {
    if (name.starts_with("paper-") || name == "wordcount-1tb") continue;
    said("mrlab run " + name);
    EXPECT_EQ(checked(), name == "mean-wrong" ? Ids{"averaging-combiner"} : Ids()) << name;
  }
}

TEST_F(Findings, AdviceComesAtClassroomSizesAndGoesWithItsCause) {
  said("seq 400 | gzip > numbers.gz");
  const std::vector<std::array<std::string, 3>> cases = {
      {"skew", "skew", "-D mapreduce.job.reduces=1"},
      {"small-files", "small-files", "--input numbers.gz"},
      {"unsplittable-gzip", "wordcount --input numbers.gz -D dfs.blocksize=64", "-D dfs.blocksize=64k"},
      {"needless-spills", "spills", "-D mapreduce.task.io.sort.mb=1"},
      {"missing-combiner", "combiner-effect --no-combiner", "--input numbers.gz"},
      {"idle-reducers", "wordcount -D mapreduce.job.reduces=9", "-D mapreduce.job.reduces=1"},
      {"poor-locality", "locality -D yarn.scheduler.capacity.node-locality-delay=0 --nodes 20",
       "-D dfs.replication=20"},
  };
  for (const auto& [id, arguments, cure] : cases) {
    EXPECT_THAT(ids_in(json_of("mrlab run " + arguments), "advice"), Contains(id));
    EXPECT_THAT(ids_in(json_of(fmt::format("mrlab run {} {}", arguments, cure)), "advice"),
                testing::Not(Contains(id)));
  }
  EXPECT_EQ(json_of("mrlab run wordcount")["findings"], Json::array());
}

TEST_F(Findings, NameUtf16InAnyJobThatPassesItOn) {
  for (const char* encoding : {"UTF-16", "UTF-16LE", "UTF-16BE"}) {
    typed(std::string(R"(printf 'one two\r\ntwo\r\n' | iconv -t )") + encoding + " > wide.txt");
    for (const char* scenario : {"wordcount", "sort", "streaming"}) {
      EXPECT_EQ(json_of(std::string("mrlab run --input wide.txt ") + scenario)["findings"][0]["id"],
                "utf16-input")
          << encoding << scenario;
    }
  }
}

}  // namespace
}  // namespace mrlab::test
