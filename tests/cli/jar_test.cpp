// Jobs on the lasting HDFS, typed as handouts have them.
#include <gmock/gmock.h>

#include "support/process.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class Jar : public testing::Test {
 protected:
  void SetUp() override {
    scratch_.write("a.txt", "dfs.one x\ndfs.two dfs.one\n");
    ASSERT_EQ(typed("hdfs dfs -mkdir input && hdfs dfs -put a.txt input").status, 0);
  }
  Outcome typed(const std::string& line) const {
    return Process({MRLAB_PROGRAM, "shell", "-c", "cd " + scratch_.path().string() + " && " + line},
                   {{"MRLAB_HOME", scratch_.path() / "home"},
                    {"SHELL", "/bin/sh"},
                    {"CODE", MRLAB_SOURCE_DIR "/scenarios/code"}})
        .wait();
  }
  Scratch scratch_;
};

TEST_F(Jar, TheExamplesRunWithoutTheirJar) {
  const std::string examples =
      "hadoop jar $HADOOP_HOME/share/hadoop/mapreduce/hadoop-mapreduce-examples-2.7.3.jar ";
  EXPECT_EQ(typed(examples + "grep input found 'dfs[a-z.]+' && hdfs dfs -cat 'found/*'").out,
            "2\tdfs.one\n1\tdfs.two\n");
  EXPECT_EQ(typed(examples + "wordcount input counts && hdfs dfs -cat counts/part-r-00000").out,
            "dfs.one\t2\ndfs.two\t1\nx\t1\n");
  const Outcome again = typed(examples + "wordcount input counts");
  EXPECT_EQ(again.status, 255);
  EXPECT_THAT(again.err, HasSubstr("already exists"));
  EXPECT_THAT(typed(MRLAB_PROGRAM " runs list").out,
              testing::AllOf(HasSubstr("grep"), HasSubstr("wordcount")));
}

TEST_F(Jar, AJarThatExistsIsNeverTakenForABuiltIn) {
  scratch_.write("hadoop-mapreduce-examples.jar", "PK");
  EXPECT_THAT(typed("hadoop jar hadoop-mapreduce-examples.jar wordcount input out").err,
              HasSubstr("Not a valid JAR"));
}

TEST_F(Jar, StreamingShipsFilesAndTakesSeveralInputs) {
  const Outcome outcome = typed(
      "hadoop jar /any/hadoop-streaming-3.4.2.jar -D mapred.reduce.tasks=2 -files $CODE/mapper.py -file "
      "$CODE/reducer.py "
      "-input input -input input/a.txt -output out -mapper mapper.py -combiner reducer.py -reducer 'python3 "
      "reducer.py' "
      "&& hdfs dfs -test -e out/part-00001 && hdfs dfs -cat 'out/part*' | sort");
  EXPECT_EQ(outcome.out, "dfs.one\t4\ndfs.two\t2\nx\t2\n") << outcome.err;
}

TEST_F(Jar, AScriptThatWasNotShippedIsNamed) {
  scratch_.write("map.sh", "cat");
  EXPECT_THAT(typed("mapred streaming -input input -output out -mapper 'sh map.sh'").err,
              HasSubstr("ship it with -files map.sh"));
}

TEST_F(Jar, StreamingRefusesByName) {
  for (const std::string option :
       {"-inputreader x", "-inputformat KeyValueTextInputFormat", "-archives a.zip"}) {
    const Outcome outcome = typed("mapred streaming -input input -output out -mapper cat " + option);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(option.substr(0, option.find(' '))));
  }
  EXPECT_EQ(typed("mapred streaming -input missing -output out -mapper cat").status, 5);
  EXPECT_EQ(typed("hdfs dfs -test -e out").status, 1);
}

}  // namespace
}  // namespace mrlab::test
