// mrlab against a real HDFS and YARN. This must run within `on-loopback`.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <map>
#include <regex>
#include <thread>

#include "history/lab.h"
#include "support/random_text.h"
#include "support/readers_folder.h"

namespace mrlab::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 1800 && !holds(); ++tries) std::this_thread::sleep_for(100ms);
  return holds();
}

class RealCluster {
 public:
  static const RealCluster& shared() {
    static const RealCluster cluster;
    return cluster;
  }

  Path configuration() const { return folder_.path() / "conf"; }
  // Every path in its HDFS.
  std::string listing() const {
    fs::remove(folder_.path() / "listing");
    folder_.write("list", "");
    eventually([this] { return fs::exists(folder_.path() / "listing"); });
    return read_file(folder_.path() / "listing");
  }

 private:
  static constexpr std::string_view quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  RealCluster() {
    if (!eventually([this] { return fs::exists(configuration()); }))
      throw std::runtime_error(daemons_.wait().err);
  }

  Scratch folder_;
  Process daemons_{
      {MRLAB_JAVA, "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", MRLAB_YARN_CLASSPATH, "RealCluster",
       folder_.path(), fmt::format("mapreduce.admin.map.child.java.opts={}", quick_start),
       fmt::format("mapreduce.admin.reduce.child.java.opts={}", quick_start),
       fmt::format("yarn.app.mapreduce.am.admin-command-opts={}", quick_start),
       "yarn.app.mapreduce.am.resource.mb=1024", "fs.example.secret.key=hunter2-on-the-cluster"}};
};

// A loopback port of the test's own, which refuses connections or takes them and says nothing.
class DeadPort {
 public:
  explicit DeadPort(bool is_silent) {
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    socklen_t size = sizeof address;
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(::bind(socket_, any, size) | ::getsockname(socket_, any, &size) |
                  (is_silent ? ::listen(socket_, 8) : 0),
              0);
    port_ = ntohs(address.sin_port);
  }
  DeadPort(const DeadPort&) = delete;
  DeadPort& operator=(const DeadPort&) = delete;
  ~DeadPort() { ::close(socket_); }

  std::string address() const { return fmt::format("127.0.0.1:{}", port_); }
  bool was_called() const {
    pollfd waiting{socket_, POLLIN, 0};
    return ::poll(&waiting, 1, 0) > 0;
  }

 private:
  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
};

class OnHadoop : public HistoryLab {
 protected:
  OnHadoop() { environment_["HADOOP_CONF_DIR"] = cluster_.configuration(); }
  void TearDown() override { EXPECT_EQ(cluster_.listing(), listing_before_); }

  std::map<std::string, std::string> files_in(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(at(folder)))
      files[entry.path().filename()] = read_file(entry.path());
    return files;
  }

  // Returns the real run.
  Json expect_the_same(Words run) const {
    run.insert(run.end(), {"--json", "--output", at("simulated")});
    const Json simulated = json(run);
    run.back() = at("real");
    run.insert(run.end(), {"--on", "hadoop"});
    const Json real = json(run);
    EXPECT_EQ(real["origin"], "hadoop");
    EXPECT_EQ(files_in("real"), files_in("simulated"));
    EXPECT_GT(real["counters"].at("BYTES_WRITTEN"), 0);
    for (const char* name :
         {"MAP_INPUT_RECORDS", "MAP_OUTPUT_RECORDS", "MAP_OUTPUT_BYTES", "MAP_OUTPUT_MATERIALIZED_BYTES",
          "COMBINE_INPUT_RECORDS", "COMBINE_OUTPUT_RECORDS", "REDUCE_INPUT_GROUPS", "REDUCE_SHUFFLE_BYTES",
          "REDUCE_INPUT_RECORDS", "REDUCE_OUTPUT_RECORDS", "SPILLED_RECORDS", "SHUFFLED_MAPS",
          "MERGED_MAP_OUTPUTS", "BYTES_READ", "BYTES_WRITTEN", "HDFS_BYTES_WRITTEN"})
      EXPECT_EQ(real["counters"].at(name), simulated["counters"].at(name)) << name;
    EXPECT_THAT(mrlab({"compare", "1", "2"}).out, HasSubstr("The outputs are identical."));
    return real;
  }

  // A scenario whose main() has this body, with `conf` and `hdfs` at hand.
  std::string program(const std::string& body) const {
    scratch_.write("Main.java", fmt::format(R"(
        import org.apache.hadoop.conf.Configuration;
        import org.apache.hadoop.fs.*;
        import org.apache.hadoop.mapreduce.*;
        import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
        import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
        public class Main {{
          static Job copying(String from, String to) throws Exception {{
            Job job = Job.getInstance(new Configuration(), "copy to " + to);
            job.setNumReduceTasks(0);
            FileInputFormat.addInputPath(job, new Path(from));
            FileOutputFormat.setOutputPath(job, new Path(to));
            return job;
          }}
          public static void main(String[] arguments) throws Exception {{
            Configuration conf = new Configuration();
            FileSystem hdfs = FileSystem.get(conf);
            {}
          }}
        }})",
                                            body));
    return scratch_.write("main.toml", "[java]\nprogram = 'Main.java'\n[[input]]\ntext = 'one line'\n");
  }

  // A copy of the cluster's configuration, with one address changed.
  void redirect(const std::string& file, const std::string& key, const std::string& value) {
    fs::remove_all(at("conf"));
    fs::copy(cluster_.configuration(), at("conf"));
    scratch_.write("conf/" + file, std::regex_replace(read_file(cluster_.configuration() / file),
                                                      std::regex(key + "</name><value>[^<]*"),
                                                      key + "</name><value>" + value));
    environment_["HADOOP_CONF_DIR"] = at("conf");
  }

  const RealCluster& cluster_ = RealCluster::shared();
  std::string listing_before_ = cluster_.listing();
};

TEST_F(OnHadoop, AJavaJobWithSplitsAndSpillsGivesTheSameOutputAndCounters) {
  Random random(1, "real");
  const std::string input = scratch_.write("some words.txt", random_words(random, 2'500'000, 20'000));
  const Json real =
      expect_the_same({"run", "java", "--input", input, "-Ddfs.blocksize=1m", "-Dio.sort.mb=1"});
  EXPECT_EQ(real["findings"][0]["id"], "needless-spills");
  EXPECT_THAT(mrlab({"runs", "show", "2"}).out,
              testing::AllOf(HasSubstr("3 maps, 2 reducers"), HasSubstr("localhost in /default-rack")));
  EXPECT_THAT(read_file(at("home/runs/2.sqlite")), testing::Not(HasSubstr("hunter2")));
  const Json fit = json({"calibrate", "2", "--json"});
  EXPECT_THAT(fit["cluster"].get<std::string>(),
              HasSubstr(R"("yarn.nodemanager.resource.memory-mb" = "4096")"));
}

TEST_F(OnHadoop, TheCombinerCanBeSwitchedOff) {
  EXPECT_EQ(expect_the_same({"run", "java", "--no-combiner",
                             "-Dmapred.reduce.tasks=1"})["counters"]["COMBINE_INPUT_RECORDS"],
            0);
}

TEST_F(OnHadoop, AStreamingJobGivesTheSameOutputAndCounters) { expect_the_same({"run", "streaming"}); }

TEST_F(OnHadoop, AChainIsOneRunAndAJobThatIsLeftRunningIsAwaited) {
  const std::string chain =
      program(R"(copying("input", "middle").waitForCompletion(false); copying("middle", "end").submit();)");
  const Outcome outcome = mrlab({"run", chain, "--on", "hadoop"});
  EXPECT_EQ(outcome.out, "0\t0\tone line\n") << outcome.err;
  EXPECT_EQ(json({"runs", "show", "last", "--json"})["counters"]["TOTAL_LAUNCHED_MAPS"], 2);
}

TEST_F(OnHadoop, AFailedJobIsRecordedWithItsCause) {
  const std::string scenario =
      scratch_.write("fails.toml", "[streaming]\nmapper = 'false'\n[[input]]\ntext = 'a'\n");
  const Outcome outcome = mrlab({"run", scenario, "--on", "hadoop", "-Dmapreduce.map.maxattempts=1",
                                 "-Dmapred.map.tasks=1", "--output", at("out")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("mrlab: the job failed in map 0: .*subprocess failed with code 1"));
  EXPECT_EQ(json({"runs", "show", "last", "--json"})["status"], "failed");
  EXPECT_FALSE(fs::exists(at("out")));
}

TEST_F(OnHadoop, AJobWhoseMasterCannotStartIsRecordedToo) {
  const Outcome outcome =
      mrlab({"run", "java", "--on", "hadoop", "-Dyarn.app.mapreduce.am.command-opts=-Xwrong"});
  EXPECT_THAT(outcome.err, testing::ContainsRegex(
                               "mrlab: the job failed with this message: Application .* failed 2 times"));
  EXPECT_THAT(mrlab({"runs", "show", "last"}).out, HasSubstr("Unrecognized option: -Xwrong"));
}

TEST_F(OnHadoop, AProgramCannotLeaveItsFolder) {
  expect_refusal({"run", program(R"(hdfs.delete(new Path("/user"), true);)"), "--on", "hadoop"},
                 "/user is outside it");
  expect_refusal({"run", program(R"(copying("input", "/out").submit();)"), "--on", "hadoop"},
                 "/out is outside it");
  const DeadPort other(true);
  expect_refusal(
      {"run", program(fmt::format(R"(new Path("hdfs://{}/").getFileSystem(conf);)", other.address())), "--on",
       "hadoop"},
      "the program names hdfs://" + other.address());
  EXPECT_FALSE(other.was_called());
}

TEST_F(OnHadoop, AnInterruptKillsTheJobAndRemovesTheFolder) {
  const std::string mark = at("task");
  const std::string scenario = scratch_.write(
      "waits.toml",
      fmt::format("[streaming]\nmapper = \"sh -c 'echo $$ >{}; exec sleep 600'\"\n[[input]]\ntext = 'a'\n",
                  mark));
  Process run(command({"run", scenario, "--on", "hadoop"}), environment_);
  ASSERT_TRUE(eventually([&] { return fs::exists(mark) && read_file(mark).ends_with('\n'); }));
  EXPECT_THAT(cluster_.listing(), HasSubstr("/input/file01.txt"));
  ::kill(run.id(), SIGINT);
  EXPECT_EQ(run.wait().status, 130);
  EXPECT_TRUE(eventually([task = std::stoi(read_file(mark))] { return ::kill(task, 0) != 0; }));
  EXPECT_EQ(json({"runs", "list", "--json"}), Json::array());
}

// Hadoop's client alone would go on trying until this test's time was up.
TEST_F(OnHadoop, AnUnreachableClusterIsNamed) {
  for (const bool is_silent : {false, true}) {
    const DeadPort port(is_silent);
    const std::string cause =
        is_silent ? " (no answer within 4 seconds)" : " (java.net.ConnectException: Connection refused)";
    redirect("core-site.xml", "fs.defaultFS", "hdfs://" + port.address());
    expect_refusal({"run", "streaming", "--on", "hadoop"},
                   "cannot reach the NameNode at hdfs://" + port.address() + cause);
    redirect("yarn-site.xml", "yarn.resourcemanager.address", port.address());
    expect_refusal({"run", "streaming", "--on", "hadoop"},
                   "cannot reach the ResourceManager at " + port.address() + cause);
  }
}

TEST_F(OnHadoop, WithoutTheFlagNoClusterIsContacted) {
  const DeadPort port(true);
  redirect("core-site.xml", "fs.defaultFS", "hdfs://" + port.address());
  EXPECT_EQ(json({"run", "java", "--json"})["origin"], "simulation");
  EXPECT_EQ(json({"run", "java", "--json", "--cluster", at("conf")})["origin"], "simulation");
  EXPECT_FALSE(port.was_called());
}

TEST_F(OnHadoop, WhatOnlyASimulationCanDoIsRefused) {
  expect_refusal({"run", "wordcount", "--on", "hadoop"}, "wordcount is a C++ job");
  expect_refusal({"run", "java", "--on", "hadoop", "--kill", "node1@3"}, "faults are only simulated");
  expect_refusal({"run", "java", "--on", "hadoop", "--nodes", "3"}, "excludes");
  expect_refusal({"run", "java", "--on", "hadoop", "-Dio.sort.mb=64k"}, "must be whole megabytes");
  redirect("mapred-site.xml", "mapreduce.framework.name", "local");
  expect_refusal({"run", "streaming", "--on", "hadoop"}, "names no YARN");
  environment_["HADOOP_CONF_DIR"] = "";
  expect_refusal({"run", "java", "--on", "hadoop"}, "needs HADOOP_CONF_DIR");
}

TEST_F(OnHadoop, TheCommandsOfItsPageRun) {
  const ReadersFolder folder;
  std::string script = blocks_of(MRLAB_SOURCE_DIR "/docs/real-hadoop.md", "sh").at(0);
  const std::string example = "/etc/hadoop/conf";
  script.replace(script.find(example), example.size(), cluster_.configuration());
  const Outcome outcome = folder.typed(script);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("The outputs are identical."));
}

}  // namespace
}  // namespace mrlab::test
