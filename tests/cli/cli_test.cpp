#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <csignal>
#include <list>
#include <map>
#include <set>
#include <thread>
#include <tuple>

#include "support/process.h"
#include "support/random_text.h"

namespace mrlab::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Cli : public testing::Test {
 protected:
  std::map<std::string, std::string> environment() const {
    return {{"MRLAB_HOME", at("home")}, {"DISPLAY", ""}};
  }
  static Words command(Words arguments) {
    arguments.insert(arguments.begin(), MRLAB_PROGRAM);
    return arguments;
  }
  Outcome mrlab(const Words& arguments) const { return Process(command(arguments), environment()).wait(); }
  Json json(const Words& arguments) const { return Json::parse(mrlab(arguments).out); }
  std::string at(const std::string& name) const { return scratch_.path() / name; }
  std::string large_input() const {
    Random random(1, "large");
    return scratch_.write("large.txt", random_words(random, 12'000'000, 1'000'000));
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch_.path()))
      names.insert(entry.path());
    return names;
  }

  void expect_refusal(const Outcome& outcome, const std::string& cause) const {
    EXPECT_EQ(outcome.status, 1) << cause;
    // On a slow machine, lines of progress come before the one of the message.
    EXPECT_THAT(outcome.err, testing::MatchesRegex("([a-z ]+ [0-9]+%\n)*mrlab: [^\n]*\n"));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(files(), files_before_) << cause;
  }

  Scratch scratch_;
  std::set<std::string> files_before_;
};

TEST_F(Cli, RunPrintsTheResultAndTheLogApart) {
  const Outcome outcome = mrlab({"run", "wordcount"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "Bye\t1\nGoodbye\t1\nHadoop\t2\nHello\t2\nWorld\t2\n");
  EXPECT_THAT(outcome.err, HasSubstr("\t\tMap output records=8\n"));
}

TEST_F(Cli, RunsOnTheUsersOwnFiles) {
  scratch_.write("my books/하나.txt", "b a\n");
  scratch_.write("my books/.git/config", "hidden words");
  scratch_.write("my books/_notes", "hidden words");
  const Path twin = scratch_.write("other/하나.txt", "a c\n");
  const Json run = json({"run", "--input", at("my books"), "wordcount", "--input", twin, "--output",
                         at("new/out/"), "-Dmapred.reduce.tasks=2", "--no-combiner", "--nodes", "7",
                         "--cluster", "hadoop1", "--name", "my run", "--json"});
  EXPECT_EQ(read_file(at("new/out/part-r-00000")), "a\t2\nc\t1\n");
  EXPECT_EQ(read_file(at("new/out/part-r-00001")), "b\t1\n");
  EXPECT_EQ(read_file(at("new/out/_SUCCESS")), "");
  EXPECT_EQ(run["status"], "succeeded");
  EXPECT_EQ(run["counters"]["COMBINE_INPUT_RECORDS"], 0);
  EXPECT_EQ(run["counters"]["TOTAL_LAUNCHED_MAPS"], 2);
  EXPECT_GT(run["seconds"], 5);
  EXPECT_EQ(run["findings"], Json::array());

  for (const std::string& name : Words{run["id"], "my run", "last", at("home/runs/1.sqlite")})
    EXPECT_EQ(json({"runs", "show", name, "--json"}), run);
  EXPECT_EQ(json({"runs", "list", "--json"}), Json::array({run}));
  EXPECT_THAT(mrlab({"runs", "list"}).out, HasSubstr("my run\n"));
  EXPECT_THAT(mrlab({"runs", "show", "last"}).out, HasSubstr("cluster hadoop1, 7 nodes in 2 racks"));
  EXPECT_EQ(mrlab({"runs", "rm", "my run"}).status, 0);
  EXPECT_EQ(json({"runs", "list", "--json"}), Json::array());
}

TEST_F(Cli, ReadsSubfoldersOnlyWhenAsked) {
  scratch_.write("in/top", "a\n");
  scratch_.write("in/sub/deep", "b\n");
  const std::string key = "-Dmapreduce.input.fileinputformat.input.dir.";
  EXPECT_THAT(mrlab({"run", "wordcount", "--input", at("in")}).err, HasSubstr("holds a folder, “sub”"));
  EXPECT_EQ(mrlab({"run", "wordcount", "--input", at("in"), key + "recursive=true"}).out, "a\t1\nb\t1\n");
  EXPECT_EQ(mrlab({"run", "wordcount", "--input", at("in"), key + "nonrecursive.ignore.subdirs=true"}).out,
            "a\t1\n");
}

TEST_F(Cli, TracePrintsAKeysPath) {
  mrlab({"run", "wordcount"});
  const Json path = json({"trace", "last", "World", "--json"});
  ASSERT_EQ(path["inputs"].size(), 2);
  EXPECT_EQ(path["inputs"][1]["file"], "/user/student/input/file01.txt");
  EXPECT_EQ(path["inputs"][1]["offset"], 12);
  EXPECT_EQ(path["outputs"][0]["value"], "2");
  EXPECT_THAT(mrlab({"trace", "last", "World"}).out, HasSubstr("folds “World” [1, 1] into (World, 2)"));
  EXPECT_THAT(mrlab({"trace", "last", "world"}).err, HasSubstr("no pair in this run has the key “world”"));

  mrlab({"run", "wordcount", "--input", large_input(), "--follow", "wc", "--json"});
  EXPECT_EQ(json({"trace", "last", "wc", "--json"})["complete"], true);
  EXPECT_THAT(mrlab({"trace", "last", "lb"}).err, HasSubstr("run it again with --follow lb"));
}

TEST_F(Cli, AMistakeGetsOneLineAndLeavesNothing) {
  mrlab({"run", "wordcount"});
  const std::string large = large_input();
  scratch_.write("taken/file", "mine");
  scratch_.write("cut.gz", gzip(read_file(large)).substr(0, 900'000));
  scratch_.write("_hidden", "x");
  std::filesystem::create_symlink("loop", at("loop"));
  files_before_ = files();

  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{"--input", at("missing")}, "Input path does not exist"},
      {{"--input", at("loop")}, "Too many levels of symbolic links"},
      {{"--input", "/dev/null"}, "neither a file nor a folder"},
      {{"--input", at("_hidden")}, "passes over files whose name starts with _"},
      {{"--input", at("cut.gz")}, "cannot unpack “cut.gz”: it is cut short"},
      {{"--input", large, "-D", "dfs.blocksize=4"}, "raise dfs.blocksize"},
      {{"--input", large, "-D", "dfs.blocksize=40"}, "map tasks, and the limit is 100,000"},
      {{"-D", "mapreduce.job.reduces=many"}, "mapreduce.job.reduces must be a whole number"},
      {{"-D", "mapreduce.task.io.sort.mb=0"}, "mapreduce.task.io.sort.mb must be"},
      {{"-D", "no\nsuch=1"}, "has no setting “no\\nsuch”"},
      {{"--nodes", "0"}, "--nodes must be a whole number from 1"},
      {{"--seed", "-1"}, "--seed must be"},
      {{"--cluster", "hadoop2"}, "bundled: hadoop1, hadoop3"},
      {{"--name", "12"}, "cannot be named"},
      {{"--frobnicate"}, "--frobnicate"},
  };
  for (auto [arguments, cause] : mistakes) {
    arguments.insert(arguments.begin(), {"run", "wordcount", "--output", at("deep/out")});
    expect_refusal(mrlab(arguments), cause);
  }
  expect_refusal(mrlab({"run", "wordcount", "--output", at("taken")}), "already exists");
  expect_refusal(mrlab({"run", "wordcount", "--output", at("taken/file/out")}), "Not a directory");
  expect_refusal(mrlab({"run", "wordcont"}), "the nearest is wordcount");
  expect_refusal(mrlab({"rnu"}), "there is no command “rnu”");
  expect_refusal(mrlab({"runs", "show", "9"}), "there is no run “9”");
  expect_refusal(mrlab({"runs", "rm", large}), "not one of the runs");
}

TEST_F(Cli, AnUnreadableInputIsNamed) {
  const Path secret = scratch_.write("secret.txt", "x");
  std::filesystem::permissions(secret, std::filesystem::perms::none);
  files_before_ = files();
  Words words = command({"run", "wordcount", "--input", secret});
  if (::geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--bounding-set=-dac_override,-dac_read_search"});
  expect_refusal(Process(words, environment()).wait(), "secret.txt: Permission denied");
}

TEST_F(Cli, AFailedWriteLeavesNothing) {
  mrlab({"run", "wordcount"});
  const std::string large = large_input();
  files_before_ = files();
  for (const auto& [limit, input] : {std::pair<std::string, std::string>("--fsize=1000000", large),
                                     {"--fsize=30000", MRLAB_SOURCE_DIR "/LICENSE"}}) {
    Words words = command({"run", "wordcount", "--input", input, "--output", at("out")});
    words.insert(words.begin(), {"prlimit", limit});
    expect_refusal(Process(words, environment()).wait(), "cannot write");
  }
}

TEST_F(Cli, AStoppedRunIsWholeOrAbsent) {
  const std::string large = large_input();
  const auto wait_for_staging = [&] {
    std::error_code not_yet;
    while (std::filesystem::is_empty(at("home/staging"), not_yet) || not_yet) std::this_thread::yield();
  };
  {
    Process interrupted(command({"run", "wordcount", "--input", large, "--output", at("out")}),
                        environment());
    wait_for_staging();
    ::kill(interrupted.id(), SIGINT);
    EXPECT_EQ(interrupted.wait().status, 130);
    EXPECT_EQ(files(), (std::set{large, at("home"), at("home/staging")}));
  }
  for (int delay_ms = 0; delay_ms < 300; delay_ms += 25) {
    const Process killed(command({"run", "wordcount", "--input", large, "--json"}), environment());
    std::this_thread::sleep_for(std::chrono::milliseconds(delay_ms));
  }
  EXPECT_EQ(mrlab({"run", "wordcount"}).status, 0);
  EXPECT_TRUE(std::filesystem::is_empty(at("home/staging")));
  EXPECT_EQ(mrlab({"runs", "list"}).err, "");
  for (const Json& run : json({"runs", "list", "--json"}))
    EXPECT_EQ(mrlab({"runs", "show", run["id"]}).status, 0);
}

TEST_F(Cli, RunsMadeAtOnceAllGetTheirOwnId) {
  std::list<Process> processes;
  for (int i = 0; i < 10; ++i) processes.emplace_back(command({"run", "locality", "--json"}), environment());
  std::set<std::string> ids;
  for (Process& process : processes) {
    const Outcome outcome = process.wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ids.insert(Json::parse(outcome.out)["id"]);
  }
  EXPECT_EQ(ids.size(), 10);
}

TEST_F(Cli, BreaksTheClusterFromTheCommandLine) {
  const Outcome calm = mrlab({"run", "wordcount"});
  EXPECT_EQ(mrlab({"run", "wordcount", "--kill", "rack1@5", "--slow", "node3=2@1"}).out, calm.out);
  EXPECT_GT(json({"runs", "show", "last", "--json"})["seconds"],
            json({"runs", "show", "1", "--json"})["seconds"]);
  EXPECT_THAT(mrlab({"runs", "show", "last"}).out,
              testing::AllOf(HasSubstr("Node2 dies"), HasSubstr("2 times as long")));

  const Outcome lost = mrlab({"run", "wordcount", "-D", "dfs.replication=1", "--nodes", "2", "--kill",
                              "node1@0", "--kill", "node2@0"});
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.err, HasSubstr("mrlab: the job failed because no node"));

  files_before_ = files();
  for (const auto& [option, value, cause] : {std::tuple("--kill", "node2", "NODE@SECONDS"),
                                             {"--kill", "node9@1", "no node9"},
                                             {"--kill", "2@1", "a name such as node2"},
                                             {"--kill", "node2@nan", "the time must be"},
                                             {"--slow", "node2=0.5", "how many times slower"},
                                             {"--stands-for", "huge", "1 TB"},
                                             {"--stands-for", "10", "more than the 10 bytes"}}) {
    expect_refusal(mrlab({"run", "wordcount", option, value}), cause);
  }
}

TEST_F(Cli, SaysWhatIsEstimated) {
  const Outcome outcome = mrlab({"run", "wordcount", "--stands-for", "1GB"});
  EXPECT_EQ(outcome.out, mrlab({"run", "wordcount", "--name", "real"}).out);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("stands for 1 GB"), HasSubstr(" (estimated)\n")));
  EXPECT_EQ(json({"runs", "show", "1", "--json"})["estimated"], true);
  EXPECT_EQ(json({"runs", "show", "real", "--json"})["estimated"], false);
  EXPECT_THAT(mrlab({"trace", "1", "Hello"}).err, HasSubstr("--stands-for none"));
}

TEST_F(Cli, ADamagedRunHidesNoOtherAndLosesNoFiles) {
  for (const char* scenario : {"wordcount", "spills", "locality"}) mrlab({"run", scenario});
  scratch_.write("home/runs/2.sqlite", "broken");
  EXPECT_EQ(json({"runs", "list", "--json"}).size(), 2);
  EXPECT_THAT(mrlab({"runs", "list"}).err, HasSubstr("2.sqlite"));
  EXPECT_EQ(mrlab({"runs", "rm", "wordcount"}).status, 0);
  EXPECT_THAT(read_file(at("home/store/small.sqlite")), HasSubstr("rain on the roof"));
}

TEST_F(Cli, TheWindowWithoutADisplaySaysSo) {
  mrlab({"run", "wordcount"});
  files_before_ = files();
  expect_refusal(mrlab({"view", "last"}), "there is no display");
}

}  // namespace
}  // namespace mrlab::test
