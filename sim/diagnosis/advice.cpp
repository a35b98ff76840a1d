// What makes a correct job slower than it need be. The thresholds are low enough for a classroom's inputs.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/numbers.h"
#include "base/text.h"
#include "diagnosis/case.h"
#include "mapreduce/codec.h"

namespace mrlab::diagnosis {
namespace {

constexpr std::int64_t fewest_records = 20;
constexpr int fewest_small_files = 8;

std::vector<const Operation*> reduces_of(const JobWork& work) {
  std::vector<const Operation*> reduces;
  for (const Operation& operation : work.operations) {
    if (operation.kind == OperationKind::reduce) reduces.push_back(&operation);
  }
  return reduces;
}

std::string heaviest_key(const JobWork& work, int partition) {
  std::map<std::string_view, std::int64_t> totals;
  for (const KeyCount& key : work.top_keys) {
    if (key.partition == partition) totals[key.key] += key.count;
  }
  if (totals.empty()) return "";
  return fmt::format(
      " Its commonest key is {}.",
      in_quotes(std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; })->first));
}

void advise_on_reducers(Case& job) {
  std::vector<const Operation*> reduces = reduces_of(job.job.work);
  if (reduces.size() < 2) return;
  std::int64_t all = 0;
  for (const Operation* reduce : reduces) all += reduce->records_in;
  const auto idle = std::erase_if(reduces, [](const Operation* reduce) { return reduce->records_in == 0; });
  if (idle > 0 && all > 0) {
    job.advise("idle-reducers", "Some reducers are started for nothing, and leave empty part files.",
               fmt::format("{} of {} got no pairs.", idle, counted(job.job.work.reduces, "reducer")),
               "Use fewer reducers. If there are many keys, look at the partitioner.");
  }
  if (reduces.size() < 2) return;
  const Operation& busiest = **std::ranges::max_element(reduces, {}, &Operation::records_in);
  if (busiest.records_in < fewest_records ||
      ratio(busiest.records_in, ratio(all - busiest.records_in, std::ssize(reduces) - 1)) < 2.5)
    return;
  job.advise(
      "skew", "One reducer has far more to do than the others, and the job waits for it.",
      fmt::format("{} got {:.0f}% of the pairs.{}", task_name(job.job, busiest.task),
                  100 * ratio(busiest.records_in, all),
                  heaviest_key(job.job.work, busiest.task - job.job.work.maps)),
      "Use a combiner, spread the heavy key over several keys, or write a partitioner that evens the load.");
}

void advise_on_files(Case& job) {
  int small = 0;
  std::int64_t bytes = 0;
  for (const Split& split : job.job.work.splits) {
    const HdfsFile& file = job.job.layout.files[split.file];
    if (split.description.empty() && split.length == file.size && file.size < file.block_size / 10 &&
        job.job.file_uses[split.file].role == FileRole::input) {
      ++small;
      bytes += file.size;
    }
    if (!is_splittable(codec_of(file.path)) && ratio(file.size, file.block_size) > 1.1 &&
        !job.has("unsplittable-gzip")) {
      job.advise("unsplittable-gzip",
                 "A gzip file can be read only from its start, so one map must read all of it.",
                 fmt::format("{} has {}, but one map.", job.file_name(split.file),
                             counted(divide_up(file.size, file.block_size), "block")),
                 "Store it unpacked, as bzip2, or as several smaller files.");
    }
  }
  if (small < fewest_small_files) return;
  job.advise("small-files",
             "Each file gets a map of its own, and starting one takes longer than reading such a file.",
             fmt::format("{} read {} in all.", counted(small, "map"), byte_size(bytes)),
             "Join the files, or read them with CombineTextInputFormat.");
}

void advise_on_spills(Case& job) {
  const JobWork& work = job.job.work;
  const Operation* last = nullptr;
  for (const Operation& operation : work.operations) {
    if (operation.kind == OperationKind::spill && (last == nullptr || operation.number > last->number))
      last = &operation;
  }
  if (last == nullptr || last->number == 0) return;
  // Each pair also takes 16 bytes of the buffer for its place.
  std::int64_t held = 0;
  for (const Operation& operation : work.operations_of(last->task)) {
    if (operation.kind == OperationKind::map) held += operation.bytes_out + 16 * (operation.records_out + 1);
  }
  const std::int64_t needed_mb =
      divide_up(std::llround(static_cast<double>(held) *
                             ratio(job.job.info.sort_buffer_size, job.job.info.spill_threshold)) +
                    1,
                1 << 20);
  job.advise("needless-spills",
             "A map that fills its sort buffer must write its pairs, read them back and write them again.",
             fmt::format("{} spilled {} times, with a buffer of {}.", task_name(job.job, last->task),
                         last->number + 1, byte_size(job.job.info.sort_buffer_size)),
             needed_mb <= 512 ? fmt::format("Set mapreduce.task.io.sort.mb to {} or more.", needed_mb)
                              : "Use smaller splits, or emit less.");
}

// Whether the recorded calls of reduce() each make one sum, minimum or maximum of their values.
bool only_folds(const JobWork& work) {
  std::map<std::pair<OperationId, std::string_view>, std::string_view> outputs;
  for (const Pair& pair : work.pairs) {
    if (!pair.partition &&
        !outputs.emplace(std::pair(pair.operation, std::string_view(pair.key)), pair.value).second)
      return false;
  }
  int folds = 0;
  for (const Call& call : work.calls) {
    const auto output = outputs.find({call.operation, call.key});
    if (output == outputs.end() || call.values < 2) continue;
    std::vector<double> values;
    for (std::size_t start = 0; start < call.value.size();
         start = std::min(call.value.find(", ", start), call.value.size()) + 2) {
      const std::string text = call.value.substr(start, call.value.find(", ", start) - start);
      if (text != "…") values.push_back(number_in(text).value_or(std::nan("")));
    }
    const double result = number_in(output->second).value_or(std::nan(""));
    if (values.empty() || std::isnan(result + values.front())) return false;
    const auto [least, most] = std::ranges::minmax(values);
    // Only the first values are kept, which will do when they are all alike.
    if (std::ssize(values) < call.values && least != most) continue;
    const double sum =
        least == most ? least * static_cast<double>(call.values) : std::reduce(values.begin(), values.end());
    if (std::abs(result - sum) > 1e-6 * std::abs(sum) && result != least && result != most) return false;
    ++folds;
  }
  return folds > 0;
}

void advise_on_combiner(Case& job) {
  std::int64_t pairs = 0;
  std::int64_t keys = 0;
  for (const Operation* reduce : reduces_of(job.job.work)) {
    pairs += reduce->records_in;
    keys += reduce->calls;
  }
  const std::int64_t left = keys * job.job.work.maps;
  if (job.job.info.uses_combiner || pairs < fewest_records || 2 * left > pairs || !only_folds(job.job.work))
    return;
  job.advise(
      "missing-combiner",
      "The reducer only folds its values into one, which each map could do before the shuffle.",
      fmt::format("{} were shuffled for {}. A combiner would leave at most {}.", counted(pairs, "pair"),
                  counted(keys, "key"), with_commas(left)),
      job.job.info.has_combiner ? "Switch the job's combiner on." : "Set the reducer as the combiner too.");
}

void advise_on_locality(Case& job) {
  int maps = 0;
  int local = 0;
  for (const Attempt& attempt : job.job.timeline.attempts) {
    if (attempt.kind != TaskKind::map || attempt.outcome != Outcome::succeeded ||
        job.job.work.splits[*attempt.task].hosts.empty())
      continue;
    ++maps;
    local += static_cast<int>(attempt.locality == Locality::node);
  }
  if (maps < 4 || 2 * local > maps) return;
  job.advise("poor-locality",
             "Many maps ran on nodes that do not hold their input, and read it over the network.",
             fmt::format("{} of {} were data-local.", local, counted(maps, "map")),
             "Raise dfs.replication, or let the scheduler wait longer "
             "(yarn.scheduler.capacity.node-locality-delay).");
}

}  // namespace

void give_advice(Case& job) {
  advise_on_reducers(job);
  advise_on_files(job);
  advise_on_spills(job);
  advise_on_combiner(job);
  advise_on_locality(job);
}

}  // namespace mrlab::diagnosis
