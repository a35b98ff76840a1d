#pragma once

#include <iterator>
#include <memory>
#include <type_traits>

#include "mapreduce/group_reader.h"
#include "mapreduce/job_code.h"
#include "runtime/driver.h"
#include "runtime/words.h"
#include "runtime/writables.h"

// The typed API for writing a job in C++. docs/jobs.md has an example.
namespace mrlab {

// Where map() and reduce() send their pairs.
template <class Key, class Value>
class Emitter {
 public:
  explicit Emitter(PairBatch& batch) : batch_(batch) {}

  void emit(Key key, Value value) {
    char* start = batch_.reserve(Writable<Key>::most_bytes(key) + Writable<Value>::most_bytes(value));
    char* key_end = Writable<Key>::write(start, key);
    batch_.add(key_end, Writable<Value>::write(key_end, value));
  }

  static JobCode::Types types() { return {Writable<Key>::type, Writable<Value>::type}; }

 private:
  PairBatch& batch_;
};

// One key's values. As in Hadoop, they can be gone through only once.
template <class Value>
class Values {
 public:
  class Iterator {
   public:
    explicit Iterator(GroupReader& groups) : groups_(groups), has_value_(groups.next_value()) {}
    Value operator*() const { return Writable<Value>::read(groups_.value()); }
    void operator++() { has_value_ = groups_.next_value(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return !has_value_; }

   private:
    GroupReader& groups_;
    bool has_value_;
  };

  explicit Values(GroupReader& groups) : groups_(groups) {}
  Iterator begin() const {
    if (groups_.is_drained()) groups_.note_second_pass();
    return Iterator(groups_);
  }
  std::default_sentinel_t end() const { return {}; }
  // The current value's own key. Under a grouping order it changes as the values go by.
  template <class Key>
  Key key() const {
    return Writable<Key>::read(groups_.key_of_value());
  }

 private:
  GroupReader& groups_;
};

// The fields of a line, empty ones too.
std::vector<Text> split(Text line, char separator);
// For Int, Long and Double. Throws unless all of `text` is the number.
template <class Number>
Number parse(Text text);

// Where Hadoop's HashPartitioner would send a Text key.
int hash_partition(Text key, int reduces);

// What mappers and reducers can do. Either may also have `void setup()` and `void cleanup(Output& output)`.
struct TaskCode {
  void count(const std::string& group, const std::string& name, Long amount = 1) const {
    task->counts[{group, name}] += amount;
  }
  std::string setting(const std::string& key, Text fallback = "") const {
    return setting_in(*task->settings, key, fallback);
  }
  // The bytes of one of the scenario's side files, for a job that runs in a worker.
  static std::string side_file(const std::string& name);

  TaskEnvironment* task = nullptr;
};

// Derive from this and write `void map(Long offset, Text line, Output& output)`. Each task has its own
// object.
template <class Key, class Value>
struct Mapper : TaskCode {
  using Output = Emitter<Key, Value>;
  // The HDFS path of the file being mapped.
  Text input_path() const { return task->input_path; }
};

// Derive from this and write `void reduce(Key key, Values<Value> values, Output& output)`.
template <class Key, class Value, class OutputKey = Key, class OutputValue = Value>
struct Reducer : TaskCode {
  using InputKey = Key;
  using InputValue = Value;
  using Input = Emitter<Key, Value>;
  using Output = Emitter<OutputKey, OutputValue>;
};

namespace detail {

// The compiler spells the function as "... [with T = outer::Name; ...]" or "... [T = Name]".
template <class T>
std::string name_of_class() {
  std::string name = __PRETTY_FUNCTION__;
  name.erase(0, name.find("T = ") + 4);
  name.resize(name.find_first_of(";]<"));
  return std::is_void_v<T> ? "" : name.substr(name.rfind(':') + 1);
}

template <class Code>
void set_up(Code& code, TaskEnvironment& task) {
  code.task = &task;
  if constexpr (requires { code.setup(); }) code.setup();
}

template <class Code>
void clean_up([[maybe_unused]] Code& code, PairBatch& out) {
  out.set_source(PairBatch::whole_task);
  if constexpr (requires(typename Code::Output& output) { code.cleanup(output); }) {
    typename Code::Output output(out);
    code.cleanup(output);
  }
}

template <class M>
class TypedMapFunction : public MapFunction {
 public:
  explicit TypedMapFunction(TaskEnvironment& task) { set_up(mapper_, task); }

  void finish(PairBatch& out) override { clean_up(mapper_, out); }

  void map(std::span<const InputRecord> records, PairBatch& out) override {
    typename M::Output output(out);
    for (std::uint32_t index = 0; index < records.size(); ++index) {
      out.set_source(index);
      mapper_.map(records[index].offset, records[index].text, output);
    }
  }

 private:
  M mapper_;
};

template <class R>
void reduce_groups(TaskEnvironment& task, GroupReader& groups, PairBatch& out) {
  R reducer;
  set_up(reducer, task);
  typename R::Output output(out);
  while (groups.next_group()) {
    out.set_source(static_cast<std::uint32_t>(groups.groups() - 1));
    reducer.reduce(Writable<typename R::InputKey>::read(groups.key()), Values<typename R::InputValue>(groups),
                   output);
  }
  if (const auto& key = groups.second_pass_key())
    task.remarks.push_back({"values-twice", {Writable<typename R::InputKey>::type->text_of(*key), ""}});
  clean_up(reducer, out);
}

template <class M, class R, class C>
class TypedJob : public JobCode {
  static_assert(std::is_same_v<typename M::Output, typename R::Input>,
                "the reducer must take the key and value types that the mapper emits");

 public:
  Types map_output_types() const override { return M::Output::types(); }
  Types output_types() const override { return R::Output::types(); }
  bool has_combiner() const override { return !std::is_void_v<C>; }

  std::unique_ptr<MapFunction> start_map(TaskEnvironment& task) const override {
    return std::make_unique<TypedMapFunction<M>>(task);
  }
  void combine([[maybe_unused]] TaskEnvironment& task, [[maybe_unused]] GroupReader& groups,
               [[maybe_unused]] PairBatch& out) const override {
    if constexpr (!std::is_void_v<C>) {
      static_assert(std::is_same_v<typename M::Output, typename C::Input> &&
                        std::is_same_v<typename M::Output, typename C::Output>,
                    "a combiner must take and emit the key and value types that the mapper emits");
      reduce_groups<C>(task, groups, out);
    }
  }
  void reduce(TaskEnvironment& task, GroupReader& groups, PairBatch& out) const override {
    reduce_groups<R>(task, groups, out);
  }
};

}  // namespace detail

template <class TheMapper, class TheReducer, class TheCombiner = void>
Job make_job() {
  Job job{std::make_shared<detail::TypedJob<TheMapper, TheReducer, TheCombiner>>(),
          {TheMapper::Output::types().key}};
  job.classes = {detail::name_of_class<TheMapper>(), detail::name_of_class<TheCombiner>(),
                 detail::name_of_class<TheReducer>()};
  return job;
}

}  // namespace mrlab

// A learner's source file defines this, and runs its jobs in it.
extern "C" void drive(mrlab::Driver& driver);
