#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapreduce/job_code.h"
#include "mapreduce/key_rules.h"
#include "runtime/sort_key.h"
#include "runtime/writables.h"

namespace mrlab {

// One job of a program. Paths are in HDFS, from the user's home folder.
struct Job {
  std::shared_ptr<const JobCode> code;
  KeyRules keys;
  std::string name = {};
  std::vector<std::string> inputs = {};  // none means the run's input
  std::string output = {};               // empty means the run's output
  Settings settings = {};
  // For the mapper, the combiner and the reducer: its C++ name, and the code to show for it.
  std::array<std::string, 3> classes = {};
  std::array<std::string, 3> sources = {};

  Job& named(std::string text) {
    name = std::move(text);
    return *this;
  }
  Job& reading(std::string path) {
    inputs.push_back(std::move(path));
    return *this;
  }
  Job& writing(std::string path) {
    output = std::move(path);
    return *this;
  }
  Job& with(const std::string& key, std::string value) {
    settings[key] = std::move(value);
    return *this;
  }

  // `Key` is the type that the mapper emits.
  template <class Key>
  Job& sorted_by(SortKey (*order)(Key)) {
    keys.sort_key = projection(order);
    return *this;
  }
  template <class Key>
  Job& grouped_by(SortKey (*order)(Key)) {
    keys.group_key = projection(order);
    return *this;
  }
  template <class Key>
  Job& partitioned_by(int (*partition)(Key, int reduces)) {
    check_key_type(Writable<Key>::type);
    keys.partitioner = [partition](Bytes key, int reduces) {
      return partition(Writable<Key>::read(key), reduces);
    };
    return *this;
  }

 private:
  template <class Key>
  KeyRules::Projection projection(SortKey (*order)(Key)) const {
    check_key_type(Writable<Key>::type);
    return [order](Bytes key) { return order(Writable<Key>::read(key)).bytes(); };
  }
  void check_key_type(const WritableType* type) const;
};

// What a program is told: the run's settings, and the counters of its jobs so far.
struct ProgramState {
  Settings settings;
  // Hadoop's own counters are in the group "", under their enum names.
  std::vector<UserCounts> finished_jobs;
};

// A setting's value, or `fallback` if it is not set.
std::string setting_in(const Settings& settings, const std::string& key, std::string_view fallback);

// What a program's `drive` function runs its jobs with. The function is run again from the top for each job,
// and in each worker, so it must do the same every time.
class Driver {
 public:
  class Result {
   public:
    explicit Result(const UserCounts& counts) : counts_(counts) {}
    std::int64_t counter(const std::string& group, const std::string& name) const;
    // One of Hadoop's, such as "MAP_INPUT_RECORDS".
    std::int64_t counter(const std::string& name) const { return counter("", name); }

   private:
    const UserCounts& counts_;
  };

  // The job that `drive` runs after those in `state`, if any.
  static std::optional<Job> next_job(void (*drive)(Driver&), const ProgramState& state);

  Result run(Job job);
  std::string setting(const std::string& key, std::string_view fallback = "") const {
    return setting_in(state_.settings, key, fallback);
  }

 private:
  explicit Driver(const ProgramState& state) : state_(state) {}

  const ProgramState& state_;
  std::size_t jobs_run_ = 0;
};

}  // namespace mrlab
