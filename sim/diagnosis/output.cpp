// Results that are wrong although the job succeeded.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/numbers.h"
#include "base/text.h"
#include "diagnosis/case.h"

namespace mrlab::diagnosis {
namespace {

// What went into each call of a combiner or a reducer, where all of it is numbers.
class Averages {
 public:
  explicit Averages(const JobWork& work) : work_(work), calls_(work.calls.size()) {
    // A script's pairs are not linked to its calls, so they are matched by operation and key.
    std::map<std::pair<OperationId, std::string_view>, CallId> call_of;
    for (CallId id = 0; id < count_of(work.calls); ++id) {
      if (!is_map(work.calls[id].operation) && !work.calls[id].is_whole_task)
        call_of[{work.calls[id].operation, work.calls[id].key}] = id;
    }
    for (const Pair& pair : work.pairs) {
      const std::optional<double> value = number_in(pair.value);
      const auto maker = call_of.find({pair.operation, pair.key});
      Totals behind{1, value.value_or(0)};
      if (maker != call_of.end()) {
        note_output(maker->second, value);
        behind = calls_[maker->second].behind;
      }
      if (!pair.used_by) continue;
      CallFacts& user = calls_[*pair.used_by];
      user.is_mean &= value.has_value() && (maker == call_of.end() || calls_[maker->second].is_mean);
      user.given.add({1, value.value_or(0)});
      user.behind.add(behind);
    }
  }

  void report(Case& job) const {
    for (CallId id = 0; id < count_of(calls_); ++id) {
      const CallFacts& call = calls_[id];
      const bool is_reduce = work_.operations[work_.calls[id].operation].kind == OperationKind::reduce;
      // With fewer values, the mean of means could be a maximum or a sum by chance.
      if (!is_reduce || !call.is_mean || call.outputs != 1 || call.given.count < 2 ||
          is_near(call.output, call.behind.mean()) || !is_averaging_)
        continue;
      job.error(
          "averaging-combiner",
          "The combiner takes means, and the reducer then takes the mean of those as if each stood for "
          "equally many values.",
          fmt::format(
              "The key {} came out as {:g}, but the mean of its {} is {:g}. The reducer was given [{}].",
              in_quotes(work_.calls[id].key), call.output, counted(call.behind.count, "value"),
              call.behind.mean(), work_.calls[id].value),
          "Remove the combiner, or pass on a sum and a count, and divide only in the reducer.");
      return;
    }
  }

 private:
  struct Totals {
    std::int64_t count = 0;
    double sum = 0;

    void add(Totals more) {
      count += more.count;
      sum += more.sum;
    }
    double mean() const { return sum / static_cast<double>(count); }
  };
  struct CallFacts {
    Totals given;
    Totals behind;  // the map's own values
    bool is_mean = true;
    int outputs = 0;
    double output = 0;
  };

  bool is_map(OperationId id) const { return work_.operations[id].kind == OperationKind::map; }
  // The code may round, or divide whole numbers.
  static bool is_near(double output, double mean) {
    return std::abs(output - mean) <= 0.0051 + 1e-6 * std::abs(mean) || output == std::trunc(mean);
  }

  void note_output(CallId id, std::optional<double> value) {
    CallFacts& call = calls_[id];
    ++call.outputs;
    call.output = value.value_or(0);
    call.is_mean &= value && call.given.count > 0 && is_near(*value, call.given.mean());
    is_averaging_ &= call.is_mean;
  }

  const JobWork& work_;
  std::vector<CallFacts> calls_;
  bool is_averaging_ = true;  // every call so far
};

void examine_texts(Case& job) {
  for (const Pair& pair : job.job.work.pairs) {
    const std::string& text = pair.key.ends_with("@…") ? pair.key : pair.value;
    if (pair.partition || !text.ends_with("@…") || text.size() < 5) continue;
    const std::string name = text.substr(0, text.rfind('@'));
    for (FileId file = count_of(job.job.file_uses) - 1;
         file >= 0 && job.job.file_uses[file].role != FileRole::input; --file) {
      const std::string start = job.text_at(file);
      std::string shown;
      if (!RE2::PartialMatch(start, RE2("(" + RE2::QuoteMeta(name) + "@[0-9a-f]+)", RE2::Latin1), &shown))
        continue;
      job.error("writable-without-tostring",
                "Text output is written with toString(), and this class has only Object's.",
                fmt::format("{} has {}.", job.file_name(file), in_quotes(shown, 80)),
                fmt::format("Add a toString() to {}.", short_class(name)));
    }
    return;
  }
}

// Empty unless all keys are numbers, sorted as text, and out of their order as numbers.
std::string numbers_out_of_order(const JobWork& work) {
  std::string evidence;
  const Call* last = nullptr;
  for (const Call& call : work.calls) {
    if (work.operations[call.operation].kind != OperationKind::reduce || call.is_whole_task) continue;
    if (!number_in(call.key)) return "";
    if (last != nullptr && last->operation == call.operation) {
      // Any other order is the job's own.
      if (last->key >= call.key) return "";
      if (evidence.empty() && number_in(last->key) > number_in(call.key))
        evidence = fmt::format("The key {} comes before {}.", last->key, call.key);
    }
    last = &call;
  }
  return evidence;
}

void examine_order(Case& job) {
  const JobWork& work = job.job.work;
  const std::string evidence = numbers_out_of_order(work);
  if (evidence.empty()) return;
  // Numbers that are copied from the input and added up may well be names, whose order is of no interest.
  const bool only_sorts = std::ranges::all_of(work.operations, [](const Operation& step) {
    return step.kind != OperationKind::reduce || step.records_in == step.records_out;
  });
  const bool is_computed = std::ranges::any_of(work.pairs, [&](const Pair& pair) {
    const Call& maker = work.calls[pair.made_by];
    return work.operations[pair.operation].kind == OperationKind::map && !maker.is_whole_task &&
           (maker.key + maker.value).find(pair.key) == std::string::npos;
  });
  const bool has_repeats = std::ranges::any_of(work.operations, [](const Operation& step) {
    return step.ran_combiner() || (step.kind == OperationKind::reduce && step.calls < step.records_in);
  });
  const bool writes_own_order = std::ranges::any_of(work.pairs, [&](const Pair& pair) {
    return !pair.partition && !number_in(pair.key) && !number_in(pair.value);
  });
  if (writes_own_order && !only_sorts) return;
  job.findings.push_back(
      {"numbers-in-text-keys",
       (only_sorts && !(has_repeats && job.job.info.uses_combiner)) || is_computed ? Severity::error
                                                                                   : Severity::advice,
       "The keys are numbers held as text, so they are sorted letter by letter.", evidence,
       job.scenario.streaming ? "Pad the numbers with zeros, or sort with KeyFieldBasedComparator and -D "
                                "mapreduce.partition.keycomparator.options=-k1n."
                              : "Use a key of a number type, such as IntWritable or LongWritable."});
}

}  // namespace

void examine_output(Case& job) {
  if (job.job.info.uses_combiner && job.job.work.has_every_record) Averages(job.job.work).report(job);
  examine_texts(job);
  // A built-in job sorts whatever it is given as words.
  if (job.scenario.runs_own_code()) examine_order(job);
}

}  // namespace mrlab::diagnosis
