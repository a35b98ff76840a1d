// Runs seeded random jobs on real Hadoop and on mrlab, and compares part files and counters.
// MRLAB_PARITY_SEED chooses other cases.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>

#include "mapreduce/codec.h"
#include "parity/jobs.h"
#include "support/process.h"
#include "support/random_text.h"
#include "support/runs.h"

namespace mrlab::test {

struct Case {
  std::string job = "wordcount";
  Api api{};
  bool combiner = false;
  std::vector<std::string> settings;
  std::map<std::string, std::string> files;
  // Without its native library, Hadoop writes bzip2 with an encoder of its own, which makes other choices
  // than libbz2. These counters measure such data, so they can only be close.
  std::vector<Counter> bzip2_sizes;
  std::optional<StreamingSpec> streaming;

  void set(std::string_view key, const auto& value) { settings.push_back(fmt::format("{}={}", key, value)); }
  std::string describe() const {
    std::string text = fmt::format("oracle.job={}\noracle.api={}\noracle.combiner={}\n",
                                   streaming ? "streaming" : job, name_of(api), combiner);
    if (streaming) {
      text += fmt::format(
          "{0}mapper={1}\n{0}combiner={2}\n{0}reducer={3}\n{0}partitioner={4}\n{0}"
          "cmdenv={5}\n",
          "oracle.streaming.", streaming->mapper, streaming->combiner, streaming->reducer,
          streaming->partitioner, fmt::join(streaming->environment, ""));
    }
    for (const std::string& setting : settings) text += setting + "\n";
    return text;
  }
};

// Every counter that depends on the data alone, and that the local runner keeps apart for each job.
inline bool is_data_counter(Counter counter) {
  const CounterGroup group = info_of(counter).group;
  return group != CounterGroup::file_system && group != CounterGroup::job &&
         counter != Counter::cpu_milliseconds;
}

inline std::map<std::string, std::int64_t> hadoop_counters(const Path& file) {
  std::map<std::string, std::int64_t> counters;
  std::istringstream lines(read_file(file));
  std::string name;
  for (std::int64_t value = 0; lines >> name >> value;) {
    const std::optional<Counter> known = from_name<Counter>(name);
    if (known ? is_data_counter(*known) : name.starts_with("own")) counters[name] = value;
  }
  return counters;
}

// A part file as it is, or unpacked if it is bzip2.
inline std::string comparable(const std::string& name, std::string bytes) {
  if (codec_of(name) != Codec::bzip2) return bytes;
  std::string text;
  for_each_unpacked(*content_of_bytes(std::move(bytes)), Codec::bzip2, name,
                    [&](std::string_view piece) { text += piece; });
  return text;
}

// Empty when there is none.
inline std::string first_difference(std::string_view ours, std::string_view hadoops) {
  if (ours == hadoops) return "";
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(ours, hadoops).in1 - ours.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 60);
  return fmt::format("at byte {}: mrlab has {} and Hadoop {}", at, ours.substr(from, 160),
                     hadoops.substr(from, 160));
}

inline std::map<std::string, std::int64_t> data_counters(const Recording& job) {
  std::map<std::string, std::int64_t> counters;
  for (const auto& [counter, value] : job.counters) {
    if (is_data_counter(counter)) counters[std::string(name_of(counter))] = value;
  }
  for (const UserCounter& own : job.user_counters) counters[own.name] = own.value;
  return counters;
}

inline void expect_same_files(std::map<std::string, std::string> files, const Path& hadoops) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(hadoops)) {
    if (entry.is_directory()) continue;
    const auto file = files.extract(entry.path().lexically_relative(hadoops));
    EXPECT_EQ(file ? first_difference(comparable(file.key(), file.mapped()),
                                      comparable(file.key(), read_file(entry.path())))
                   : "missing",
              "")
        << entry.path();
  }
  EXPECT_TRUE(files.empty()) << "Hadoop did not write " << files.begin()->first;
}

class Parity : public testing::Test {
 protected:
  static std::uint64_t seed() {
    const char* chosen = std::getenv("MRLAB_PARITY_SEED");
    return chosen != nullptr ? std::stoull(chosen) : 1;
  }

  Case begin_case(const std::vector<const char*>& jobs, int reduces) {
    Case next;
    next.job = random_.pick(jobs);
    next.api = random_.below(2) == 0 ? Api::mapred : Api::mapreduce;
    next.combiner = random_.below(2) == 0;
    next.set("mapreduce.job.reduces", reduces);
    next.set("mapreduce.task.io.sort.mb", 1);
    next.set("mapreduce.task.io.sort.factor", random_.pick(std::array{2, 3, 4, 10}));
    return next;
  }

  void expect_same_as_hadoop(const std::vector<Case>& cases) {
    std::vector<std::string> command = {MRLAB_JAVA, "-XX:+UseSerialGC",     "-Xmx1g", "-Dfile.encoding=UTF-8",
                                        "-cp",      MRLAB_HADOOP_CLASSPATH, "Oracle"};
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Path folder = std::to_string(i);
      command.push_back(scratch_.write(folder / "settings", cases[i].describe()).parent_path());
      make_folders(scratch_.path() / folder / "input");
      for (const auto& [name, bytes] : cases[i].files) scratch_.write(folder / "input" / name, bytes);
    }
    const Outcome oracle = Process(command, {{"LC_ALL", "C.UTF-8"}}).wait();
    ASSERT_EQ(oracle.status, 0) << oracle.err;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      SCOPED_TRACE(fmt::format("case {}:\n{}", i, cases[i].describe()));
      compare(cases[i], scratch_.path() / std::to_string(i));
    }
  }

  void compare(const Case& given, const Path& folder) {
    Scenario scenario = scenario_with({}, given.settings);
    scenario.inputs = {Input::local(folder / "input")};
    scenario.api = given.api;
    scenario.use_combiner = given.combiner;
    if (given.streaming) scenario.use_streaming(*given.streaming);
    const std::optional<Job> job =
        given.streaming ? std::nullopt : std::optional(parity_jobs().at(given.job));
    std::map<std::string, std::int64_t> expected_counters = hadoop_counters(folder / "counters");
    if (expected_counters.empty()) {
      ++failed_on_both_;
      Status status = Status::failed;
      error_of([&] { status = simulate(scenario, 2, job).last().info.status; });
      EXPECT_EQ(status, Status::failed) << "the job failed on Hadoop";
      return;
    }

    const FinishedRun run = simulate(scenario, 2, job);
    std::map<std::string, std::int64_t> counters = data_counters(run.last());
    for (const Counter size : given.bzip2_sizes) {
      const std::string name(name_of(size));
      EXPECT_LE(std::abs(counters.at(name) - expected_counters.at(name)), expected_counters.at(name) / 50)
          << name;
      counters.erase(name);
      expected_counters.erase(name);
    }
    EXPECT_EQ(counters, expected_counters);
    expect_same_files(output_files(run), folder / "hadoop");
    note_coverage(run.last().work);
  }

  void expect_every_reduce_side_merge() const {
    for (const OperationKind kind : {OperationKind::memory_merge, OperationKind::disk_merge,
                                     OperationKind::memory_flush, OperationKind::merge_pass}) {
      EXPECT_TRUE(kinds_seen_.contains(kind)) << name_of(kind);
    }
  }

  void note_coverage(const JobWork& work) {
    for (const Operation& operation : work.operations) {
      kinds_seen_.insert(operation.kind);
      if (operation.cause) causes_seen_.insert(*operation.cause);
      if (operation.cause) most_spills_ = std::max(most_spills_, operation.number + 1);
    }
  }

  Random random_{seed(), testing::UnitTest::GetInstance()->current_test_info()->name()};
  Scratch scratch_;
  std::set<OperationKind> kinds_seen_;
  std::set<SpillCause> causes_seen_;
  int most_spills_ = 0;
  int failed_on_both_ = 0;
};

}  // namespace mrlab::test
