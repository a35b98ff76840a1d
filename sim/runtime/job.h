#pragma once

#include <iterator>
#include <memory>
#include <type_traits>

#include "mapreduce/group_reader.h"
#include "mapreduce/job_code.h"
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
  Iterator begin() const { return Iterator(groups_); }
  std::default_sentinel_t end() const { return {}; }

 private:
  GroupReader& groups_;
};

// Derive from this and write `void map(Long offset, Text line, Output& output)`. Each task has its own
// object.
template <class Key, class Value>
struct Mapper {
  using Output = Emitter<Key, Value>;
  // The HDFS path of the file being mapped.
  Text input_path;
};

// Derive from this and write `void reduce(Key key, Values<Value> values, Output& output)`.
template <class Key, class Value, class OutputKey = Key, class OutputValue = Value>
struct Reducer {
  using InputKey = Key;
  using InputValue = Value;
  using Input = Emitter<Key, Value>;
  using Output = Emitter<OutputKey, OutputValue>;
};

namespace detail {

template <class M>
class TypedMapFunction : public MapFunction {
 public:
  explicit TypedMapFunction(std::string_view input_path) { mapper_.input_path = input_path; }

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
void reduce_groups(GroupReader& groups, PairBatch& out) {
  R reducer;
  typename R::Output output(out);
  while (groups.next_group()) {
    reducer.reduce(Writable<typename R::InputKey>::read(groups.key()), Values<typename R::InputValue>(groups),
                   output);
  }
}

template <class M, class R, class C>
class TypedJob : public JobCode {
  static_assert(std::is_same_v<typename M::Output, typename R::Input>,
                "the reducer must take the key and value types that the mapper emits");

 public:
  Types map_output_types() const override { return M::Output::types(); }
  Types output_types() const override { return R::Output::types(); }
  bool has_combiner() const override { return !std::is_void_v<C>; }

  std::unique_ptr<MapFunction> start_map(std::string_view input_path) const override {
    return std::make_unique<TypedMapFunction<M>>(input_path);
  }
  void combine([[maybe_unused]] GroupReader& groups, [[maybe_unused]] PairBatch& out) const override {
    if constexpr (!std::is_void_v<C>) {
      static_assert(std::is_same_v<typename M::Output, typename C::Input> &&
                        std::is_same_v<typename M::Output, typename C::Output>,
                    "a combiner must take and emit the key and value types that the mapper emits");
      reduce_groups<C>(groups, out);
    }
  }
  void reduce(GroupReader& groups, PairBatch& out) const override { reduce_groups<R>(groups, out); }
};

}  // namespace detail

using Job = std::shared_ptr<const JobCode>;

template <class TheMapper, class TheReducer, class TheCombiner = void>
Job make_job() {
  return std::make_shared<detail::TypedJob<TheMapper, TheReducer, TheCombiner>>();
}

}  // namespace mrlab
