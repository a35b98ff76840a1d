#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "support/random_text.h"
#include "support/readers_folder.h"

namespace mrlab::test {

// A command that writes. Its lines are for bash.
struct Writer {
  std::string name;
  std::string command;
  // Whether what it makes is there; if so, what succeeds only if that is whole.
  std::string is_made = "false";
  std::string is_whole = "true";
  // Before each try.
  std::string prepare = "rm -rf made made.*";
  bool writes_workspace = true;

  friend std::ostream& operator<<(std::ostream& out, const Writer& writer) { return out << writer.name; }
};

inline std::vector<Writer> all_writers() {
  const std::string in_hdfs = "hdfs dfs -test -e made";
  const std::string clear_hdfs = "hdfs dfs -rm -f -r made";
  const std::string has_counts = "hdfs dfs -cat 'made/part*' | cmp - counts/part-r-00000";
  const std::string clear = "rm -rf made made.*";
  const std::string has_copy = "hdfs dfs -cat made | cmp - other.txt";
  const std::string work =
      "rm -rf made; mrlab lesson start write-wordcount made --language python --student s1; cp code/* made";
  return {
      {"run", "mrlab run wordcount --input large.txt --output made", "test -e made", "diff -r made counts"},
      {"run_streaming", "mrlab run streaming --input large.txt --output made", "test -e made",
       "cmp made/part-00000 counts/part-r-00000"},
      {"run_java", "mrlab run java --input large.txt --output made -Dmapreduce.job.reduces=1", "test -e made",
       "diff -r made counts"},
      {"put", "hdfs dfs -put other.txt made", in_hdfs, has_copy, clear_hdfs},
      {"append", "hdfs dfs -appendToFile other.txt made", "hdfs dfs -test -s made", has_copy,
       clear_hdfs + "; hdfs dfs -touchz made"},
      {"remove", "hdfs dfs -rm made", in_hdfs, has_copy, "hdfs dfs -put -f other.txt made"},
      {"get", "hdfs dfs -get large.txt made", "test -e made", "cmp made large.txt", clear, false},
      {"streaming",
       "mapred streaming -input large.txt -output made -mapper $PWD/mapper.py -reducer $PWD/reducer.py",
       in_hdfs, has_counts, clear_hdfs},
      {"jar", "hadoop jar WordCount.java large.txt made", "hdfs dfs -test -e made/_SUCCESS", has_counts,
       clear_hdfs},
      {"note", "mrlab runs note last changed", "true", "mrlab runs show last",
       "mrlab run wordcount --input other.txt"},
      {"remove_run", "mrlab runs rm last", "true", "mrlab runs export last made.sqlite --input",
       clear + "; mrlab run wordcount --input other.txt"},
      {"export", "mrlab runs export 1 made.sqlite --input", "test -e made.sqlite",
       "mrlab runs import made.sqlite", clear, false},
      {"import", "mrlab runs import made.sqlite", "true", "mrlab runs export last made.2.sqlite --input",
       clear + "; mrlab run wordcount --input other.txt; mrlab runs export last made.sqlite --input; mrlab "
               "runs rm last"},
      {"import_history", "mrlab runs import " MRLAB_SOURCE_DIR "/tests/history/fixtures/count.jhist", "true",
       "mrlab runs show last"},
      {"calibrate", "mrlab calibrate last --output made.toml", "test -e made.toml",
       "mrlab run wordcount --cluster made.toml",
       clear + "; mrlab runs import " MRLAB_SOURCE_DIR "/tests/history/fixtures/count.jhist", false},
      {"sweep", "mrlab sweep wordcount --input large.txt --vary reducers=1,2 --csv made.csv --keep 2",
       "test -e made.csv", "test $(wc -l < made.csv) = 3"},
      {"check", "mrlab check last", "true", "mrlab runs show last", "mrlab run mean-wrong"},
      {"shell", "mrlab shell -c true", "true", "mrlab shell -c 'hdfs version'", "rm -rf home/hadoop"},
      {"start", "mrlab lesson start hdfs-shell made", "test -e made", "mrlab lesson check made", clear,
       false},
      {"lesson_check", "mrlab lesson check made", "true", "mrlab lesson list; cmp made/mapper.py mapper.py",
       work},
      {"submit", "mrlab lesson submit made", "ls made/*.zip", "python3 -m zipfile -t made/*.zip", work,
       false},
      {"new_lesson", "mrlab lesson new made --data sales.csv --solution code", "test -e made",
       "test -s made/lesson.toml -a -s made/solution/python/reducer.py", clear, false},
      {"handout", "mrlab lesson export counters made.zip", "test -e made.zip",
       "python3 -m zipfile -t made.zip", clear, false},
      {"autograder", "mrlab lesson autograder counters made.zip", "test -e made.zip",
       "python3 -m zipfile -t made.zip", clear, false},
      {"grade", "mrlab grade write-wordcount submissions --output made", "true",
       "mrlab grade write-wordcount submissions --output made; grep 'student-one,.*,10,10' made/marks.csv",
       clear, false},
  };
}

// A workspace with a run and HDFS files that must outlast whatever happens.
class Keepsakes : public testing::Test {
 protected:
  void SetUp() override {
    Random random(1, "hardship");
    folder_.write("large.txt", random_words(random, 600'000, 20'000));
    folder_.write("other.txt", random_words(random, 3'000'000, 20'000));
    ASSERT_TRUE(succeeds(
        "mrlab run wordcount --input large.txt --output counts; hdfs dfs -put large.txt sample.txt ."));
    // Exporting the run reads all its files.
    before_ = folder_.typed(survey).out;
    ASSERT_THAT(before_, testing::HasSubstr("Map input records"));
  }

  testing::AssertionResult succeeds(const std::string& script) const {
    const Outcome outcome = folder_.typed(script);
    if (outcome.status == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << script << " ended with " << outcome.status << ":\n" << outcome.err;
  }

  void expect_nothing_lost() const {
    const Outcome now = folder_.typed(survey);
    EXPECT_EQ(now.err, "");
    EXPECT_EQ(now.out, before_);
  }

  static constexpr const char* survey =
      "mrlab runs list >/dev/null; mrlab runs show 1; mrlab runs export 1 survey.sqlite --input &>/dev/null; "
      "rm survey.sqlite;"
      "hdfs dfs -cat large.txt sample.txt | cksum";

  ReadersFolder folder_;
  std::string before_;
};

}  // namespace mrlab::test
