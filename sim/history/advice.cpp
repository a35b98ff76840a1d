#include "history/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "history/kept_settings.h"
#include "recording/counting.h"

namespace mrlab::history {
namespace {

using enum Counter;

constexpr std::int64_t fewest_records = 20;
constexpr int fewest_small_files = 8;

struct TaskCounts {
  TaskId task;
  Counts counts;
};

// What is left of map()'s pairs once the combiner has had them.
std::int64_t pairs_left(const Counts& counts) {
  return counts[map_output_records] - counts[combine_input_records] + counts[combine_output_records];
}

class Adviser {
 public:
  explicit Adviser(const Recording& job) : job_(job), settings_(JobSettings::from(configuration_of(job))) {
    for (const auto& [counter, value] : job.counters) totals_[counter] = value;
    for (AttemptId id = 0; id < count_of(job.timeline.attempts); ++id) {
      const Attempt& attempt = job.timeline.attempts[id];
      if (attempt.task && attempt.outcome == Outcome::succeeded)
        (attempt.kind == TaskKind::map ? maps_ : reduces_)
            .push_back({*attempt.task, reported_counts(job, id)});
    }
  }

  std::vector<Finding> advise() {
    on_reducers();
    on_small_files();
    on_large_splits();
    if (job_.info.reduces > 0 && has(combine_output_records)) on_spills();
    on_combiner();
    on_locality();
    return std::move(findings_);
  }

 private:
  bool has(Counter counter) const {
    return std::ranges::count(job_.counters, counter, &CounterValue::counter) > 0;
  }
  void add(std::string id, std::string message, std::string evidence, std::string fix) {
    findings_.push_back(
        {std::move(id), Severity::advice, std::move(message), std::move(evidence), std::move(fix)});
  }
  static const TaskCounts& largest(const std::vector<TaskCounts>& tasks, Counter counter) {
    return *std::ranges::max_element(tasks, {}, [&](const TaskCounts& one) { return one.counts[counter]; });
  }

  void on_reducers() {
    const std::int64_t all = totals_[reduce_input_records];
    const auto busy = std::ranges::count_if(
        reduces_, [](const TaskCounts& one) { return one.counts[reduce_input_records] > 0; });
    if (busy > 0 && busy < std::ssize(reduces_)) {
      add("idle-reducers", "Some reducers are started for nothing, and leave empty part files.",
          fmt::format("{} of {} got no pairs.", std::ssize(reduces_) - busy,
                      counted(job_.info.reduces, "reducer")),
          "Use fewer reducers. If there are many keys, look at the partitioner.");
    }
    if (busy < 2) return;
    const TaskCounts& busiest = largest(reduces_, reduce_input_records);
    const std::int64_t most = busiest.counts[reduce_input_records];
    if (most < fewest_records || ratio(most, ratio(all - most, busy - 1)) < 2.5) return;
    add("skew", "One reducer has far more to do than the others, and the job waits for it.",
        fmt::format("{} got {:.0f}% of the pairs.", task_name(job_, busiest.task), 100 * ratio(most, all)),
        "Use a combiner, spread the heavy key over several keys, or write a partitioner that evens the "
        "load.");
  }

  void on_small_files() {
    const std::int64_t bytes = totals_[bytes_read];
    if (job_.info.maps < fewest_small_files || bytes == 0 ||
        bytes / job_.info.maps >= settings_.block_size / 10)
      return;
    add("small-files", "The maps' inputs are so small that starting a map takes longer than reading one.",
        fmt::format("{} read {} in all.", counted(job_.info.maps, "map"), byte_size(bytes)),
        "If each reads a file of its own, join the files, or read them with CombineTextInputFormat.");
  }

  // Without the configuration, the size of a block is not known.
  void on_large_splits() {
    const std::string format =
        setting_of(job_, "mapreduce.job.inputformat.class") + setting_of(job_, "mapred.input.format.class");
    if (maps_.empty() || job_.real.settings.empty() ||
        !(format.empty() || format.ends_with(".TextInputFormat")))
      return;
    const TaskCounts& map = largest(maps_, bytes_read);
    const std::int64_t split_size = std::max(settings_.block_size, settings_.split_min_size);
    if (map.counts[bytes_read] < 1 << 20 || ratio(map.counts[bytes_read], split_size) < 2) return;
    add("unsplittable-gzip", "One map read several blocks, as it must if its file is packed with gzip.",
        fmt::format("{} read {}, and a block has {}.", task_name(job_, map.task),
                    byte_size(map.counts[bytes_read]), byte_size(settings_.block_size)),
        "Store it unpacked, as bzip2, or as several smaller files.");
  }

  // A map that spills once writes each pair once, and its reducer reads it once.
  void on_spills() {
    const char* message =
        "A map that fills its sort buffer must write its pairs, read them back and write them again.";
    if (maps_.empty()) {
      if (totals_[spilled_records] <= 2 * pairs_left(totals_)) return;
      add("needless-spills", message,
          fmt::format("{} were spilled, where {} would do.", counted(totals_[spilled_records], "record"),
                      with_commas(2 * pairs_left(totals_))),
          "Raise mapreduce.task.io.sort.mb. If that does not help, the reducers are short of memory.");
      return;
    }
    const TaskCounts& map = largest(maps_, spilled_records);
    if (map.counts[spilled_records] <= pairs_left(map.counts)) return;
    // Each pair also takes 16 bytes of the buffer for its place.
    const auto held =
        static_cast<double>(map.counts[map_output_bytes] + 16 * (map.counts[map_output_records] + 1));
    const auto needed_mb = std::llround(std::ceil(held / settings_.spill_percent / (1 << 20)));
    add("needless-spills", message,
        fmt::format("{} spilled {} for an output of {}.", task_name(job_, map.task),
                    counted(map.counts[spilled_records], "record"), with_commas(pairs_left(map.counts))),
        needed_mb <= 512 ? fmt::format("Set mapreduce.task.io.sort.mb to {} or more.", needed_mb)
                         : "Use smaller splits, or emit less.");
  }

  void on_combiner() {
    const std::int64_t pairs = totals_[reduce_input_records];
    const std::int64_t keys = totals_[reduce_input_groups];
    if (job_.info.uses_combiner || pairs < fewest_records || keys == 0 || job_.info.maps == 0 ||
        totals_[reduce_output_records] != keys || keys > pairs / job_.info.maps / 2)
      return;
    add("missing-combiner",
        "The reducer makes one pair of each key's many values, which each map might do before the shuffle.",
        fmt::format("{} were shuffled for {}. A combiner would leave at most {}.", counted(pairs, "pair"),
                    counted(keys, "key"), with_commas(keys * job_.info.maps)),
        "If the reducer only takes a sum, a minimum or a maximum, set it as the combiner too.");
  }

  void on_locality() {
    const std::int64_t local = totals_[data_local_maps];
    const std::int64_t placed = local + totals_[rack_local_maps] + totals_[other_local_maps];
    const bool reads_hdfs = totals_[bytes_read] > 0 && totals_[hdfs_bytes_read] >= totals_[bytes_read];
    if (!reads_hdfs || placed < 4 || 2 * local > placed) return;
    add("poor-locality", "Many maps ran on nodes that do not hold their input, and read it over the network.",
        fmt::format("{} of {} were data-local.", local, counted(placed, "map")),
        "Raise dfs.replication, or let the scheduler wait longer "
        "(yarn.scheduler.capacity.node-locality-delay).");
  }

  const Recording& job_;
  JobSettings settings_;
  Counts totals_;
  std::vector<TaskCounts> maps_;
  std::vector<TaskCounts> reduces_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> advice_for(const Recording& job) { return Adviser(job).advise(); }

Finding finding_on_failure(const Recording& job) {
  const std::optional<AttemptId> fatal = job.info.fatal_attempt;
  const std::string& said = job.info.diagnostics;
  std::string evidence = said.empty() ? "Hadoop gave no cause." : said.substr(0, said.find('\n'));
  if (fatal) {
    const Attempt& attempt = job.timeline.attempts[*fatal];
    evidence = fmt::format("{}: {}", attempt_name(job, attempt), job.work.failures[*attempt.failure].cause);
  }
  return {"real-job-failed", Severity::error, "The job failed on the cluster.", evidence,
          "Run it in mrlab, which names the record and the line. If it succeeds there, read the cluster's "
          "own logs: "
          "yarn logs -applicationId ID."};
}

}  // namespace mrlab::history
