#include "recording/counting.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <tuple>

#include "base/numbers.h"

namespace mrlab {
namespace {

using enum Counter;

std::int64_t milliseconds(SimTime time) {
  return std::chrono::round<std::chrono::milliseconds>(time).count();
}

void count_output(const Operation& operation, Counts& counts) {
  counts[bytes_written] += operation.bytes_out;
  counts[hdfs_bytes_written] += operation.bytes_out;
}

std::optional<Counter> hadoops_counter(const UserCount& count) {
  return count.group.starts_with("org.apache.hadoop.mapreduce.") ? from_name<Counter>(count.name)
                                                                 : std::nullopt;
}

// Hadoop prints a counter once something has touched it, even at zero.
bool is_printed(Counter counter, std::int64_t value, const RunInfo& info) {
  const bool is_yarn = info.scheduler == Scheduler::yarn;
  const bool shuffles = info.reduces > 0;
  switch (counter) {
    case other_local_maps:
    case millis_maps:
    case millis_reduces:
    case vcores_millis_maps:
    case vcores_millis_reduces:
    case mb_millis_maps:
    case mb_millis_reduces:
      return is_yarn && value > 0;
    case failed_maps:
    case failed_reduces:
    case killed_maps:
    case killed_reduces:
    case launched_maps:
    case launched_reduces:
    case data_local_maps:
    case rack_local_maps:
      return value > 0;
    case map_input_bytes:
      return !is_yarn && info.api == Api::mapred && info.maps > 0;
    case map_input_records:
    case map_output_records:
    case split_raw_bytes:
    case bytes_read:
      return info.maps > 0;
    case map_output_bytes:
    case materialized_bytes:
      return shuffles && info.maps > 0;
    case combine_input_records:
    case combine_output_records:
    case reduce_input_groups:
    case reduce_shuffle_bytes:
    case reduce_input_records:
    case reduce_output_records:
      return shuffles;
    case shuffled_maps:
      return is_yarn && shuffles;
    case failed_shuffles:
    case merged_map_outputs:
      return is_yarn;
    default:
      return info_of(counter).group != CounterGroup::shuffle_errors || (is_yarn && shuffles);
  }
}

}  // namespace

void count_launch(const Attempt& attempt, Counts& counts) {
  if (attempt.outcome == Outcome::never_started) return;
  if (attempt.kind == TaskKind::reduce) ++counts[launched_reduces];
  if (attempt.kind != TaskKind::map) return;
  ++counts[launched_maps];
  if (!attempt.locality) return;
  ++counts[std::array{data_local_maps, rack_local_maps,
                      other_local_maps}[static_cast<int>(*attempt.locality)]];
}

void count_split(const Recording& run, const Attempt& attempt, Counts& counts) {
  if (attempt.kind != TaskKind::map) return;
  const std::int64_t split_size = run.work.splits[*attempt.task].serialized_size;
  counts[split_raw_bytes] += split_size;
  counts[hdfs_bytes_read] += split_size;
}

void count_operation(const Recording& run, const Operation& operation, Counts& counts) {
  counts[file_bytes_read] += operation.disk_read;
  counts[file_bytes_written] += operation.disk_written;
  counts[spilled_records] += operation.spilled_records;
  if (operation.kind == OperationKind::map) {
    counts[map_input_records] += operation.records_in;
    counts[map_input_bytes] += operation.line_bytes;
    counts[map_output_records] += operation.records_out;
    counts[bytes_read] += operation.bytes_in;
    counts[hdfs_bytes_read] += operation.bytes_in;
    if (run.work.reduces > 0) {
      counts[map_output_bytes] += operation.bytes_out;
    } else {
      count_output(operation, counts);
    }
  } else if (operation.kind == OperationKind::reduce) {
    counts[reduce_input_groups] += operation.calls;
    counts[reduce_input_records] += operation.counted_values;
    counts[reduce_output_records] += operation.records_out;
    counts[merged_map_outputs] += run.work.maps;
    count_output(operation, counts);
  } else if (operation.ran_combiner()) {
    counts[combine_input_records] += operation.counted_values;
    counts[combine_output_records] += operation.records_out;
  }
}

void count_processor_time(const Recording& run, const Span& span, Counts& counts) {
  if (run.timeline.attempts[span.attempt].task) counts[cpu_milliseconds] += milliseconds(span.processor_time);
}

void count_fetch(const Recording& run, const Transfer& fetch, Counts& counts) {
  const int partition = *run.timeline.attempts[run.timeline.spans[fetch.span].attempt].task - run.work.maps;
  counts[reduce_shuffle_bytes] += fetch.bytes;
  counts[shuffled_maps] += fetch.map_count();
  if (fetch.grouped_maps > 0 && run.work.segment(0, partition).to_disk)
    counts[file_bytes_written] += fetch.bytes;
  for (const TaskId map : fetch.maps) {
    const Segment segment = run.work.segment(map, partition);
    if (segment.to_disk) counts[file_bytes_written] += segment.bytes;
  }
}

void count_incident(const Incident& incident, Counts& counts) {
  if (incident.kind != IncidentKind::fetch_failed) return;
  counts[failed_shuffles] += static_cast<std::int64_t>(incident.amount);
  ++counts[io_error];
}

void count_time(const Recording& run, const Attempt& attempt, Counts& counts) {
  if (attempt.kind == TaskKind::master) return;
  // Hadoop 1's setup and cleanup tasks run in map slots.
  const bool is_reduce = attempt.kind == TaskKind::reduce;
  const SimTime end = attempt.has_finished() ? attempt.end : attempt.given_up.value_or(attempt.end);
  const std::int64_t time = milliseconds(end - attempt.start);
  const int slots =
      run.info.scheduler == Scheduler::yarn ? attempt.memory_mb / run.info.min_allocation_mb : 1;
  counts[is_reduce ? slots_millis_reduces : slots_millis_maps] += time * slots;
  counts[is_reduce ? millis_reduces : millis_maps] += time;
  counts[is_reduce ? vcores_millis_reduces : vcores_millis_maps] += time;
  counts[is_reduce ? mb_millis_reduces : mb_millis_maps] += time * attempt.memory_mb;
}

void count_setback(const Attempt& attempt, Counts& counts) {
  if (!attempt.task) return;
  const bool is_reduce = attempt.kind == TaskKind::reduce;
  if (attempt.outcome == Outcome::failed) ++counts[is_reduce ? failed_reduces : failed_maps];
  if (attempt.outcome == Outcome::killed) ++counts[is_reduce ? killed_reduces : killed_maps];
}

void count_results(const Recording& run, const Attempt& attempt, Counts& counts) {
  if (!attempt.task) return;
  for (const UserCount& count :
       std::ranges::equal_range(run.work.user_counts, *attempt.task, {}, &UserCount::task)) {
    if (const std::optional<Counter> counter = hadoops_counter(count)) counts[*counter] += count.amount;
  }
  if (attempt.kind != TaskKind::map) return;
  if (run.work.is_estimated()) {
    counts[materialized_bytes] += run.work.map_totals[*attempt.task].bytes;
    return;
  }
  for (int partition = 0; partition < run.work.reduces; ++partition) {
    counts[materialized_bytes] += run.work.segment(*attempt.task, partition).bytes;
  }
}

Counts reported_counts(const Recording& run, AttemptId attempt) {
  Counts counts;
  for (const AttemptCounter& entry :
       std::ranges::equal_range(run.real.attempt_counters, attempt, {}, &AttemptCounter::attempt))
    counts[entry.counter] = entry.value;
  return counts;
}

std::string cluster_id(Scheduler scheduler, std::int64_t start_ms) {
  if (scheduler == Scheduler::yarn) return std::to_string(start_ms);
  return fmt::format("{:%Y%m%d%H%M}", fmt::localtime(static_cast<std::time_t>(start_ms / 1000)));
}

std::vector<CounterValue> job_counters(const Recording& run) {
  Counts counts;
  const Timeline& timeline = run.timeline;
  const auto has_succeeded = [&](AttemptId id) {
    return timeline.attempts[id].outcome == Outcome::succeeded;
  };
  for (const Attempt& attempt : timeline.attempts) {
    count_launch(attempt, counts);
    count_time(run, attempt, counts);
    count_setback(attempt, counts);
    if (attempt.outcome != Outcome::succeeded) continue;
    count_split(run, attempt, counts);
    count_results(run, attempt, counts);
  }
  for (const Span& span : timeline.spans) {
    if (!has_succeeded(span.attempt)) continue;
    count_processor_time(run, span, counts);
    if (span.operation) count_operation(run, run.work.operations[*span.operation], counts);
  }
  for (const Transfer& transfer : timeline.transfers) {
    if (transfer.is_whole_fetch() && has_succeeded(timeline.spans[transfer.span].attempt))
      count_fetch(run, transfer, counts);
  }
  for (const Incident& incident : timeline.incidents) {
    if (incident.attempt && has_succeeded(*incident.attempt)) count_incident(incident, counts);
  }
  std::vector<CounterValue> printed;
  for (std::size_t index = 0; index < counter_table.size(); ++index) {
    const auto counter = static_cast<Counter>(index);
    if (is_printed(counter, counts[counter], run.info)) printed.push_back({counter, counts[counter]});
  }
  return printed;
}

std::vector<UserCounter> user_counters(const JobWork& work, const std::function<bool(TaskId)>& includes) {
  std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> totals;
  for (const UserCount& count : work.user_counts) {
    if (!hadoops_counter(count)) totals[{count.group, count.name}] += includes(count.task) ? count.amount : 0;
  }
  std::vector<UserCounter> counters;
  counters.reserve(totals.size());
  for (const auto& [name, total] : totals)
    counters.push_back({std::string(name.first), std::string(name.second), static_cast<std::int64_t>(total)});
  return counters;
}

std::vector<UserCounter> user_counters(const Recording& run) {
  std::vector<bool> has_succeeded(run.work.tasks.size());
  for (const Attempt& attempt : run.timeline.attempts) {
    if (attempt.task && attempt.outcome == Outcome::succeeded) has_succeeded[*attempt.task] = true;
  }
  return user_counters(run.work, [&](TaskId task) { return has_succeeded[task]; });
}

void RunSummary::add(const RunSummary& next) {
  info.status = next.info.status;
  info.duration += next.info.duration;
  info.is_grouped |= next.info.is_grouped;
  info.maps += next.info.maps;
  info.reduces += next.info.reduces;
  findings.insert(findings.end(), next.findings.begin(), next.findings.end());
  const auto merge = [](auto& totals, const auto& more, const auto& name_of_entry) {
    for (const auto& entry : more) {
      const auto place = std::ranges::lower_bound(totals, name_of_entry(entry), {}, name_of_entry);
      const bool is_new = place == totals.end() || name_of_entry(*place) != name_of_entry(entry);
      // A job's own counter may be any long, and wraps as one.
      if (is_new)
        totals.insert(place, entry);
      else
        place->value = static_cast<std::int64_t>(static_cast<std::uint64_t>(place->value) + entry.value);
    }
  };
  merge(counters, next.counters, [](const CounterValue& entry) { return entry.counter; });
  merge(user_counters, next.user_counters,
        [](const UserCounter& entry) { return std::tie(entry.group, entry.name); });
}

RunSummary summary_of(const std::vector<Recording>& jobs) {
  RunSummary summary = static_cast<const RunSummary&>(jobs.front());
  for (const Recording& job : std::span(jobs).subspan(1)) summary.add(job);
  return summary;
}

}  // namespace mrlab
