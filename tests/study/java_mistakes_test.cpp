// Each mistake is made in a program that is right without it, and must be the only error found.
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include "study/desk.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;
using Changes = std::vector<std::pair<std::string, std::string>>;

struct Mistake {
  std::string id;  // empty for a program that is right
  Changes changes;
  std::string evidence = {};
  bool needs_check = false;
  std::string command = "hadoop jar Harvest.java input output";
};
std::ostream& operator<<(std::ostream& out, const Mistake& mistake) {
  return out << (mistake.id.empty() ? mistake.evidence : mistake.id);
}

std::pair<std::string, std::string> in_main(const std::string& code) {
  return {"job.setJarByClass", code + " job.setJarByClass"};
}
std::pair<std::string, std::string> member(const std::string& code) {
  return {"public static void main", code + " public static void main"};
}

std::vector<Mistake> mistakes() {
  const std::string combiner = "job.setCombinerClass(Packer.class);";
  const std::string total = "new Crates(total)";
  return {
      {"", {}, "right", true},
      {"", {in_main(combiner)}, "right with a combiner", true},
      {"",
       {{"to.write(key, new Crates(total))", "to.write(key, new Crates(total + seen++))"},
        {"Orchard, Crates> {\n    public void reduce", "Orchard, Crates> { int seen; public void reduce"},
        in_main("job.setNumReduceTasks(1);")},
       "right with its own one reducer",
       true},
      {"averaging-combiner",
       {in_main(combiner), {total, "new Crates(total / kept.size())"}},
       "“east” came out as"},
      {"csv-header-row", {{"offset.get() == 0 || ", ""}}, "“orchard,crates”"},
      {"blank-or-short-line", {{" || line.getLength() == 0", ""}}, "is blank"},
      {"gbk-input",
       {},
       "gbk.csv has the line",
       false,
       R"(printf 'a,b\n\xb6\xab,3\n\xce\xf7,4\n' | hdfs dfs -put - gbk.csv && hadoop jar Harvest.java gbk.csv output)"},
      {"utf16-input",
       {},
       "byte order mark",
       false,
       "iconv -t UTF-16 input/a.csv | hdfs dfs -put - wide && hadoop jar Harvest.java wide output"},
      {"map-output-type-mismatch",
       {{"setOutputValueClass(Crates", "setOutputValueClass(Text"}},
       "setMapOutputValueClass(Harvest.Crates.class)"},
      {"reduce-wrong-signature",
       {{"Iterable<Crates> all", "List<Crates> all"}},
       "reduce(Orchard, List, Context)"},
      {"misspelt-map", {{"void map(", "void Map("}}, "Map(LongWritable, Text, Context)"},
      {"static-field-set-in-driver",
       {member("static int least;"),
        in_main("least = 2;"),
        {R"(to.getConfiguration().getInt("least", 0))", "least"}},
       "“2” in main(), but “0”"},
      {"values-iterated-twice", {{"crates : kept", "crates : all"}}, "for (Crates crates : all) total"},
      {"cached-writable-references", {{"add(new Crates(crates.count))", "add(crates)"}}, "kept.add(crates)"},
      {"writable-without-no-arg-constructor", {{"public Crates() {}", ""}}, "public Crates() {}"},
      {"non-static-mapper-class", {{"static class Picker", "class Picker"}}, "Harvest.Picker"},
      {"combiner-changes-value-type",
       {in_main(combiner),
        {"Crates, Orchard, Crates>", "Crates, Orchard, LongWritable>"},
        {total, "new LongWritable(total)"}},
       "writes LongWritable values"},
      {"key-without-hashcode",
       {{"int hashCode", "int hash"}, in_main("job.setNumReduceTasks(3);")},
       "Harvest.Orchard has no hashCode()"},
      {"key-without-hashcode", {{"int hashCode", "int hash"}}, "Run with 3 reducers", true},
      {"wrong-input-key-type",
       {{"Mapper<LongWritable", "Mapper<Text"},
        {"LongWritable offset", "Text offset"},
        {"offset.get() == 0 || ", ""}},
       "declares its input key as Text"},
      {"declared-type-mismatch",
       {{"Mapper<LongWritable, Text", "Mapper<LongWritable, org.apache.hadoop.io.BytesWritable"},
        {"Text line", "org.apache.hadoop.io.BytesWritable line"}},
       "where it is given Text"},
      {"key-not-comparable",
       {{"implements WritableComparable<Orchard>", "implements Writable"}},
       "Harvest.Orchard cannot be compared"},
      {"not-a-writable", {{"Crates implements Writable", "Crates"}}, "not a Writable"},
      {"writable-without-tostring",
       {{"toString() {\n      return Long", "text() { return Long"}},
       "Harvest$Crates@"},
      {"readfields-mismatch",
       {{"out.writeLong(count)", "out.writeInt((int) count)"}},
       "Harvest.Crates.readFields()"},
      {"illegal-partition",
       {member(
            "public static class Lanes extends org.apache.hadoop.mapreduce.Partitioner<Orchard, Crates> { "
            "public int getPartition(Orchard key, Crates value, int lanes) { return key.name.length(); } }"),
        in_main("job.setPartitionerClass(Lanes.class); job.setNumReduceTasks(2);")},
       "must return 0 to 1"},
      {"numbers-in-text-keys", {{"new Orchard(fields[0])", "new Orchard(\"\" + count * 3)"}}, "comes before"},
      {"configuration-changed-after-job",
       {{R"(settings.setInt("least", 2);)", ""}, in_main(R"(settings.setInt("least", 2);)")},
       "least was set to “2”"},
      {"mixed-api-imports",
       {{"mapreduce.lib.input.FileInputFormat", "mapred.FileInputFormat"}},
       "org.apache.hadoop.mapred"},
      {"no-break-space", {{"long total", "long\xC2\xA0total"}}, "Harvest.java"},
      {"gbk-source", {{"A right program", "\xB4\xCA"}}, "line 19"},
      {"output-exists",
       {},
       "hdfs dfs -rm -r",
       false,
       "hdfs dfs -mkdir output && hadoop jar Harvest.java input output"},
      {"input-not-uploaded",
       {},
       "this machine has input",
       false,
       "hdfs dfs -rm -r input && hadoop jar Harvest.java input output"},
      {"options-without-toolrunner", {}, "“-D”", false, "hadoop jar Harvest.java -D least=1 input output"},
      {"main-class-named-twice",
       {},
       "Leave Harvest out",
       false,
       "javac -cp $(hadoop classpath) -d classes Harvest.java && jar cfe h.jar Harvest -C classes . && "
       "hadoop jar h.jar Harvest input output"},
      {"windows-path", {}, "Upload the files", false, R"(hadoop jar Harvest.java 'D:\data' output)"},
      {"task-failed", {{total, "new Crates(total / (kept.size() - 3))"}}, "on the key “west”"},
      {"depends-on-value-order", {{total, "kept.get(0)"}}, "The key “east”", true},
      {"combiner-changes-answer",
       {in_main(combiner), {total, "new Crates(kept.size())"}},
       "without the combiner",
       true},
      {"depends-on-splits",
       {{"offset.get() == 0", "seen++ == 0"},
        {"Orchard, Crates> {\n    public void map", "Orchard, Crates> { int seen; public void map"}},
       "with other splits",
       true},
      {"not-repeatable", {{total, "new Crates(System.nanoTime())"}}, "the second time", true},
  };
}

class JavaMistakes : public Desk, public testing::WithParamInterface<Mistake> {};

TEST_P(JavaMistakes, IsNamed) {
  const Mistake& mistake = GetParam();
  std::string source = read_file(MRLAB_SOURCE_DIR "/tests/study/Harvest.java");
  for (const auto& [right, wrong] : mistake.changes)
    ASSERT_EQ(absl::StrReplaceAll({{right, wrong}}, &source), 1) << right;
  scratch_.write("Harvest.java", source);
  scratch_.write("input/a.csv", "orchard,crates\neast,90\nwest,3\neast,30\n\nnorth,1\neast,60\nwest,7\n");
  scratch_.write("input/b.csv", "orchard,crates\neast,4\nwest,20\nsouth,2\n");
  std::string told = typed("hdfs dfs -put input input && " + mistake.command).err;
  if (mistake.needs_check) {
    EXPECT_THAT(told, testing::Not(HasSubstr("error [")));
    told = said("mrlab check last");
    EXPECT_THAT(told, HasSubstr(mistake.id.empty() ? "a retried task:" : "see:  mrlab compare 2 3"));
  }
  Ids found;
  re2::StringPiece rest(told);
  for (std::string id; RE2::FindAndConsume(&rest, R"(\nerror \[([\w-]+)\])", &id);) found.push_back(id);
  EXPECT_EQ(found, mistake.id.empty() ? Ids() : Ids{mistake.id}) << told;
  if (mistake.id.empty()) return;
  EXPECT_THAT(told, HasSubstr(mistake.evidence));
  EXPECT_THAT(read_file(MRLAB_SOURCE_DIR "/docs/diagnosis.md"), HasSubstr("`" + mistake.id + "`"));
}

INSTANTIATE_TEST_SUITE_P(Every, JavaMistakes, testing::ValuesIn(mistakes()));

}  // namespace
}  // namespace mrlab::test
