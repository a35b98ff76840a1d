// Java programs on the lasting HDFS, typed as learners type them.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <map>
#include <thread>

#include "recording/recording_file.h"
#include "simulation/record_run.h"
#include "support/process.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* counts = "one\t1\ntwo\t2\n";

class JavaCommands : public testing::Test {
 protected:
  void SetUp() override {
    scratch_.write("local.txt", "one two\ntwo\n");
    scratch_.write("WordCount.java", starter_source());
    ASSERT_EQ(typed("hdfs dfs -put local.txt input").status, 0);
  }
  static std::string starter_source() {
    return read_file(MRLAB_SOURCE_DIR "/assets/java-starter/src/main/java/WordCount.java");
  }
  std::unique_ptr<Process> start(const std::string& line) const {
    return std::make_unique<Process>(
        std::vector<std::string>{MRLAB_PROGRAM, "shell", "-c",
                                 "cd " + scratch_.path().string() + " && " + line},
        std::map<std::string, std::string>{{"MRLAB_HOME", scratch_.path() / "home"},
                                           {"SHELL", "/bin/bash"},
                                           {"JAR", MRLAB_PROGRAMS_JAR},
                                           {"LIBRARY", MRLAB_LIBRARY_JAR}});
  }
  Outcome typed(const std::string& line) const { return start(line)->wait(); }
  // What the line prints, and then the output that it leaves.
  std::string result_of(const std::string& line) const {
    const Outcome outcome = typed(line + " && hdfs dfs -cat 'output/part*' && hdfs dfs -rm -r output >&2");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  std::string refusal_of(const std::string& line) const {
    const Outcome outcome = typed(line);
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  }
  Scratch scratch_;
};

TEST_F(JavaCommands, TheStarterProjectBuildsWithMavenAndAnt) {
  for (const std::string build : {"mvn -q -B package", "ant"}) {
    EXPECT_EQ(result_of("rm -rf p && cp -rL $HADOOP_HOME/starter p && (cd p && " + build +
                        " >&2) && yarn jar p/target/wordcount.jar WordCount input output"),
              counts);
  }
}

TEST_F(JavaCommands, TakeManifestsClassPathsAndLibrariesInJars) {
  ASSERT_EQ(typed("javac -cp $HADOOP_HOME/share/hadoop/common/hadoop-common-3.4.2.jar -d classes "
                  "WordCount.java && jar cfe main.jar WordCount -C classes .")
                .status,
            0);
  EXPECT_EQ(result_of("hadoop jar main.jar input output"), counts);
  EXPECT_EQ(result_of("HADOOP_CLASSPATH=classes hadoop WordCount input output"), counts);
  EXPECT_EQ(result_of("mkdir lib && cp main.jar lib && jar cf outer.jar lib && hadoop jar outer.jar "
                      "WordCount input output"),
            counts);
  EXPECT_THAT(typed("HADOOP_CLASSPATH=mine hadoop classpath").out,
              AllOf(HasSubstr("hadoop-client-api"), testing::EndsWith(":mine\n")));
}

TEST_F(JavaCommands, CompileSourcesAsPeopleSaveThem) {
  std::string source = "\xEF\xBB\xBFpackage 词频;\r\n";
  for (const char letter : starter_source()) source += letter == '\n' ? "\r\n" : std::string(1, letter);
  scratch_.write("내 과제/WordCount (1).java", source);
  scratch_.write("내 과제/._WordCount (1).java", "\xFF");
  EXPECT_EQ(result_of("LC_ALL=C hadoop jar '내 과제/' 词频.WordCount input output"), counts);
  EXPECT_EQ(result_of("hadoop jar '내 과제' input output"), counts);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch_.path() / "home/cache"), {}), 1);
  EXPECT_THAT(read_recording(scratch_.path() / "home/runs/1.sqlite").at(0).info.reduce_source,
              AllOf(HasSubstr("sum += count.get()"), Not(HasSubstr("nextToken"))));
}

TEST_F(JavaCommands, NameWhatIsWrongWithAProgram) {
  scratch_.write("Pasted.java", "class\xC2\xA0Pasted {}\n");
  EXPECT_THAT(refusal_of("hadoop jar Pasted.java"),
              AllOf(HasSubstr("Pasted.java:1: error"), HasSubstr("[no-break-space]")));
  scratch_.write("Gbk.java", "class Gbk {}\n// \xB4\xCA\n");
  EXPECT_THAT(refusal_of("hadoop jar Gbk.java"), HasSubstr("line 2 is not UTF-8"));
  EXPECT_THAT(refusal_of("hadoop jar $JAR wordcount input output"),
              AllOf(HasSubstr("no class wordcount"), HasSubstr("programs.jar has Program, WordCount")));
  EXPECT_THAT(refusal_of("hadoop jar local.txt Main"), HasSubstr("Not a valid JAR"));
  EXPECT_THAT(
      refusal_of(
          R"(jar xf $JAR WordCount.class && printf '\143' | dd of=WordCount.class bs=1 seek=7 conv=notrunc && jar cf new.jar WordCount.class && hadoop jar new.jar WordCount)"),
      AllOf(HasSubstr("compiled for Java 55"), HasSubstr("javac --release")));
  EXPECT_THAT(refusal_of("hadoop jar $JAR WordCount missing output"),
              HasSubstr("InvalidInputException: Input path does not exist: hdfs://localhost:9000/user/"));
  EXPECT_THAT(refusal_of("hadoop jar $JAR WordCount input input"),
              HasSubstr("FileAlreadyExistsException: Output directory"));
  EXPECT_THAT(refusal_of(R"(hadoop jar $JAR WordCount 'D:\data' output)"), HasSubstr("Windows path"));
  EXPECT_THAT(refusal_of("hadoop jar $JAR WordCount -Dmapreduce.map.memory.mb=99999 input output"),
              HasSubstr("maximum-allocation-mb"));
  EXPECT_THAT(refusal_of("hadoop dfs -mkdir /a/b"),
              AllOf(HasSubstr("add -p"), HasSubstr("--cluster hadoop1")));
}

TEST_F(JavaCommands, SayWhatToInstall) {
  scratch_.write("jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
  std::filesystem::permissions(scratch_.write("jdk/bin/java", ""), std::filesystem::perms::owner_all);
  EXPECT_THAT(refusal_of("JAVA_HOME=jdk hadoop jar $JAR"),
              AllOf(HasSubstr("is Java 25.0.1"), HasSubstr("install a JDK from 17 to 22")));
  EXPECT_THAT(refusal_of("JAVA_HOME= PATH=$HADOOP_HOME/bin hadoop jar $JAR"),
              HasSubstr("default-jdk-headless"));
  const std::string copy = "mkdir -p bare/bin bare/share/mrlab && cp " MRLAB_PROGRAM
                           " bare/bin && cp -r " MRLAB_SOURCE_DIR "/scenarios bare/share/mrlab && ";
  EXPECT_THAT(refusal_of(copy + "bare/bin/mrlab hadoop jar $JAR"),
              HasSubstr("built without its Java bridge"));
  EXPECT_EQ(result_of("bare/bin/mrlab hadoop jar hadoop-mapreduce-examples.jar wordcount input output"),
            counts);
}

TEST_F(JavaCommands, AnyAddressLeadsToTheSimulatedCluster) {
  // A JVM that may open no socket and look up no name fails the program if it tries to.
  scratch_.write("Offline.java", R"(
    public class Offline {
      @SuppressWarnings("removal") public static void main(String[] arguments) throws Exception {
        System.setSecurityManager(new SecurityManager() {
          @Override public void checkPermission(java.security.Permission any) {}
          @Override public void checkConnect(String host, int port) { if (!host.equals("localhost") || port >= 0) Runtime.getRuntime().halt(9); }
        });
        Program.main(arguments);
      }
    })");
  for (const std::string framework : {"yarn", "local"}) {
    const Outcome outcome = typed(
        "HADOOP_OPTS=-Djava.security.manager=allow HADOOP_CLASSPATH=$JAR hadoop jar Offline.java Habits "
        "-Dframework=" +
        framework + " && hdfs dfs -cat /habits/_never-closed");
    EXPECT_EQ(outcome.out, std::string("appended\t1\n") + counts + "kept\n") << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("INFO Habits: logged"));
  }
}

TEST_F(JavaCommands, TextShowsASequenceFile) {
  EXPECT_EQ(typed("hadoop jar $JAR WordCount "
                  "-Dmapreduce.job.outputformat.class=org.apache.hadoop.mapreduce.lib.output."
                  "SequenceFileOutputFormat input output && hdfs dfs -text 'output/part*'")
                .out,
            counts);
}

TEST_F(JavaCommands, ARunRepeatsAfterItsFilesHaveGone) {
  scratch_.write("stop.txt", "one\n");
  ASSERT_EQ(typed("cp $LIBRARY l.zip && hdfs dfs -rm input && hdfs dfs -mkdir input && hdfs dfs -put "
                  "local.txt input/a.txt && echo x | hdfs dfs -put - input/b.txt && "
                  "hadoop jar $JAR Program Cached -files stop.txt -libjars l.zip && hdfs dfs -rm -r input "
                  "output && rm stop.txt l.zip")
                .status,
            0);
  const Workspace workspace(scratch_.path() / "home");
  const Recording first = read_recording(workspace.find("last")).at(0);
  const FinishedRun again = simulate(scenario_of(first, stored_contents(first, workspace)));
  EXPECT_EQ(output_files(again).at("part-r-00000"), "TWO\t2\n");
  EXPECT_EQ(output_files(simulate(scenario_of(again.last(), again.contents))), output_files(again));
}

TEST_F(JavaCommands, AFailedJobIsRecordedAndNoProcessIsLeft) {
  const std::string mark = std::to_string(::getpid());
  const auto processes = [&] {
    return typed(fmt::format("grep -las -e '600[.]{}' -e '{}/hom[e]/.*TaskJvm' /proc/[0-9]*/cmdline", mark,
                             scratch_.path().string()))
        .out;
  };
  const auto becomes = [](const auto& condition) {
    for (int tries = 0; tries < 600 && !condition(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return condition();
  };
  const std::string command = "hadoop jar $JAR Program Faulty -Dfault=child -Dmark=" + mark;
  EXPECT_THAT(refusal_of(command + " -Dmrlab.task.hang.seconds=3"), HasSubstr("endless loop"));
  EXPECT_EQ(nlohmann::json::parse(typed("mrlab runs show last --json").out)["status"], "failed");
  EXPECT_TRUE(becomes([&] { return processes().empty(); }));
  for (const int signal : {SIGINT, SIGKILL}) {
    const std::unique_ptr<Process> running = start("hdfs dfs -rm -r output && exec " + command);
    ASSERT_TRUE(becomes([&] { return std::ranges::count(processes(), '\n') == 2; }));
    ::kill(running->id(), signal);
    EXPECT_EQ(running->wait().status, 128 + signal);
    EXPECT_TRUE(becomes([&] { return processes().empty(); }));
  }
}

}  // namespace
}  // namespace mrlab::test
