#include "scale/key_census.h"

#include <absl/container/flat_hash_map.h>
#include <xxhash.h>

#include <bit>
#include <mutex>
#include <utility>

namespace mrlab {
namespace {

constexpr int stretches = 64;

struct Seen {
  std::int64_t count = 0;
  std::uint32_t size = 0;
  std::uint64_t where = 0;  // in one map, a bit for each stretch; over all maps, the number of runs of those
};
using SeenByHash = absl::flat_hash_map<std::uint64_t, Seen>;

std::uint64_t join_neighbours(std::uint64_t bits) {
  std::uint64_t joined = 0;
  for (; bits != 0; bits &= bits - 1) joined |= std::uint64_t{1} << (std::countr_zero(bits) / 2);
  return joined;
}

// Stands between a map's code and the engine.
class CountingSink : public MapSink {
 public:
  CountingSink(MapSink& engine, SeenByHash& seen)
      : engine_(engine), seen_(seen), batch_([this](const PairBatch& batch) { pass_on(batch); }) {}

  void map(std::span<const InputRecord> records, const Emit& emit) override {
    engine_.map(records, [&](PairBatch& out) { run(emit, out); });
  }
  void map_for_task(const Emit& emit) override {
    engine_.map_for_task([&](PairBatch& out) { run(emit, out); });
  }
  void end_input(std::int64_t bytes) override { engine_.end_input(bytes); }
  bool is_watching() const override { return engine_.is_watching(); }

 private:
  void run(const Emit& emit, PairBatch& out) {
    out_ = &out;
    batch_.set_source(PairBatch::whole_task);
    emit(batch_);
    batch_.flush();
  }

  void pass_on(const PairBatch& batch) {
    for (const PairBatch::Entry& entry : batch.entries()) {
      count(batch.key(entry));
      out_->set_source(entry.source);
      out_->set_partition(entry.partition);
      out_->add(batch.key(entry), batch.value(entry));
    }
  }

  // The number of pairs is not known beforehand, so the stretches double in length whenever all are used.
  void count(Bytes key) {
    if (pairs_ == stretches * stretch_length_) {
      stretch_length_ *= 2;
      for (auto& [hash, seen] : seen_) seen.where = join_neighbours(seen.where);
    }
    Seen& seen = seen_[XXH3_64bits(key.data(), key.size())];
    ++seen.count;
    seen.size = static_cast<std::uint32_t>(key.size());
    seen.where |= std::uint64_t{1} << (pairs_++ / stretch_length_);
  }

  MapSink& engine_;
  SeenByHash& seen_;
  PairBatch batch_;
  PairBatch* out_ = nullptr;
  std::int64_t pairs_ = 0;
  std::int64_t stretch_length_ = 1;
};

}  // namespace

struct KeyCensus::Totals {
  std::mutex mutex;
  SeenByHash seen;
};

namespace {

class WatchedMap : public AttemptCode {
 public:
  WatchedMap(std::unique_ptr<AttemptCode> code, KeyCensus::Totals& totals)
      : code_(std::move(code)), totals_(totals) {}

  const KeyRules& keys() const override { return code_->keys(); }
  PairTexts map_output_texts() override { return code_->map_output_texts(); }
  PairTexts output_texts() override { return code_->output_texts(); }
  GroupTotals combine(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    return code_->combine(records, observer, out);
  }
  GroupTotals reduce(RecordStream& records, GroupObserver* observer, PairBatch& out) override {
    return code_->reduce(records, observer, out);
  }
  void write(const PairBatch& pairs) override { code_->write(pairs); }

  void map(MapSink& sink) override {
    CountingSink counting(sink, seen_);
    code_->map(counting);
  }

  TaskOutput finish() override {
    TaskOutput output = code_->finish();
    const std::scoped_lock lock(totals_.mutex);
    for (const auto& [hash, seen] : seen_) {
      Seen& total = totals_.seen[hash];
      total = {total.count + seen.count, seen.size,
               total.where + std::popcount(seen.where & ~(seen.where << 1))};
    }
    return output;
  }

 private:
  std::unique_ptr<AttemptCode> code_;
  KeyCensus::Totals& totals_;
  SeenByHash seen_;
};

}  // namespace

KeyCensus::KeyCensus() : totals_(std::make_unique<Totals>()) {}
KeyCensus::~KeyCensus() = default;

StartAttempt KeyCensus::watch(StartAttempt start_attempt) {
  return [this,
          start_attempt = std::move(start_attempt)](TaskEnvironment& task) -> std::unique_ptr<AttemptCode> {
    std::unique_ptr<AttemptCode> code = start_attempt(task);
    if (!task.is_map || task.reduces == 0) return code;
    return std::make_unique<WatchedMap>(std::move(code), *totals_);
  };
}

KeyGrowth KeyCensus::growth() const {
  KeyGrowth::Sample sample;
  for (const auto& [hash, seen] : totals_->seen) {
    sample.pairs += seen.count;
    ++sample.keys_by_count[seen.count];
    sample.keys_in_one_stretch += seen.where == 1 ? 1 : 0;
    sample.keys_in_two_stretches += seen.where == 2 ? 1 : 0;
    sample.key_bytes += seen.size;
    sample.single_key_bytes += seen.count == 1 ? seen.size : 0;
  }
  return KeyGrowth(std::move(sample));
}

}  // namespace mrlab
