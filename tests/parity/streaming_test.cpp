#include <array>

#include "parity/harness.h"

namespace mrlab::test {
namespace {

// Lines of fields that are words or numbers of several spellings. In a ragged table some are empty or
// missing.
std::string random_table(Random& random, std::string_view separator, bool is_ragged) {
  constexpr std::array fields = {"a",   "b",  "ab",  "B",   "é",    "1", "2",    "10",
                                 "010", "-3", "-20", "1.5", "1.50", "0", "-0.5", "7x"};
  std::string text;
  for (int line = 20 + random.below(60); line > 0; --line) {
    for (int field = is_ragged ? random.below(5) : 3 + random.below(2); field >= 0; --field)
      text.append(is_ragged && random.below(6) == 0 ? "" : random.pick(fields))
          .append(field > 0 ? separator : "\n");
  }
  return text;
}

TEST_F(Parity, StreamingScripts) {
  const auto script = [&](const char* name, const char* text) {
    return "/bin/sh " + scratch_.write(name, text).string();
  };
  const std::string words = script("words.sh", R"(awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }')");
  const std::string sum = script(
      "sum.sh",
      R"(awk -F '\t' 'NR > 1 && $1 "" != k { print k "\t" n; n = 0 } { k = $1 ""; n += $2 } END { if (NR) print k "\t" n }')");
  const std::string facts = script("facts.sh", R"(n=$(wc -l); echo "reporter:counter:g,ownLines,$n" >&2
printf '%s\r\n\n%s\tb\tc\rlast' "$MINE $mapreduce_task_partition $mapreduce_task_ismap" "${mapreduce_map_input_file##*/}")");
  const std::string totals =
      script("totals.sh", R"(awk '{ print "LongValueSum:s" $1 "\t" NF; print "LongValueMax:m\t" length($0)
print "LongValueMin:n\t" NF; print "DoubleValueSum:d\t0.25"; print "UniqValueCount:u\t" $1
print "StringValueMax:x\t" $1; print "StringValueMin:y\t" $1; print "ValueHistogram:h\t" $1 }')");
  const std::vector<StreamingSpec> jobs = {{words, "", sum, "", {}},
                                           {words, sum, sum, "", {}},
                                           {words, "", "NONE", "", {}},
                                           {words, "", "", "", {}},
                                           {"/bin/cat", "", "/usr/bin/wc", "", {}},
                                           {facts, "", facts, "", {"MINE=yes"}},
                                           {totals, "", "aggregate", "", {}},
                                           {"/usr/bin/head -n 2", "", "/usr/bin/uniq -c", "", {}},
                                           {"/bin/false", "", "", "", {}},
                                           {words, "", "/bin/false", "", {}}};
  std::vector<Case> cases;
  for (int index = 0; index < 30; ++index) {
    Case& next = cases.emplace_back(begin_case({"wordcount"}, 1 + random_.below(3)));
    next.streaming = jobs[index % jobs.size()];
    // Scripts inherit the locale, which differs between this process and Hadoop's.
    if (next.streaming->environment.empty()) next.streaming->environment = {"LC_ALL=C"};
    next.combiner = true;
    next.set("dfs.blocksize", 1024);
    next.files["a"] = random_words(random_, 1500, 30);
    if (next.streaming->mapper == "/bin/cat") next.files["b"] = awkward_text(random_, 600);
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 6);
}

TEST_F(Parity, StreamingKeyFields) {
  constexpr std::array orders = {"-k1,1", "-k2,2n",    "-k2,2nr -k1,1", "-k1,1r -k3",     "-n",
                                 "-r",    "-k1.2,2.1", "-k2n -k1,1nr",  "-nr -k1,1 -k2,2"};
  constexpr std::array partitions = {"-k1,1", "-k1,2", "-k2", "-k2,2 -k1,1", "-k1.2,1.2", "-k3,3"};
  std::vector<Case> cases;
  for (int index = 0; index < 54; ++index) {
    // Hadoop's comparator is no order for keys that lack a field or have the field -0, which the separators
    // "::" and "." bring about. Those are only partitioned.
    const bool is_ragged = index >= 36;
    Case& next = cases.emplace_back(begin_case({"wordcount"}, 1 + random_.below(4)));
    const std::string separator =
        is_ragged ? random_.pick(std::array{".", "::"}) : random_.pick(std::array{",", ";"});
    next.streaming = {"/bin/cat",
                      index % 5 == 0 ? "/bin/cat" : "",
                      index % 2 == 0 ? "/bin/cat" : "",
                      "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
                      {}};
    next.combiner = true;
    next.set("stream.map.output.field.separator", separator);
    next.set("stream.num.map.output.key.fields", is_ragged ? 1 + random_.below(4) : 3 + random_.below(2));
    next.set(index % 2 == 0 ? "map.output.key.field.separator" : "mapreduce.map.output.key.field.separator",
             separator);
    next.set("mapreduce.job.output.key.comparator.class",
             "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator");
    next.set("mapreduce.partition.keycomparator.options", is_ragged ? "" : orders[index % orders.size()]);
    next.set("mapreduce.partition.keypartitioner.options", random_.pick(partitions));
    // It also cuts a combiner's keys, which would then lack fields.
    if (index % 4 == 0 && (is_ragged || next.streaming->combiner.empty()))
      next.set("stream.reduce.output.field.separator", separator);
    next.files = {{"a", random_table(random_, separator, is_ragged)},
                  {"b", random_table(random_, separator, is_ragged)}};
    // Nor is it one for equal decimals that more text follows.
    if (const std::string_view order = orders[index % orders.size()];
        !is_ragged && (order == "-n" || order.starts_with("-k2n"))) {
      for (auto& [name, text] : next.files) std::erase(text, '.');
    }
  }
  expect_same_as_hadoop(cases);
  EXPECT_EQ(failed_on_both_, 0);
}

}  // namespace
}  // namespace mrlab::test
