#include "recording/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "recording/schema.h"

namespace mrlab {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) fail("it is damaged (wrong {})", what);
}

template <class T>
bool is_within(const T& value, int count) {
  if constexpr (std::is_same_v<T, int>) {
    return value >= 0 && value < count;
  } else if constexpr (std::is_same_v<T, std::optional<int>>) {
    return !value || is_within(*value, count);
  } else if constexpr (std::is_same_v<T, std::vector<int>>) {
    return std::ranges::all_of(value, [count](int id) { return is_within(id, count); });
  } else {
    return false;
  }
}

void check_references(const Recording& run) {
  std::map<std::string_view, int> sizes = {{"nodes", run.info.nodes}, {"reducers", run.info.reduces}};
  schema::for_each_table(run,
                         [&](const auto& table, const auto& rows) { sizes[table.name] = count_of(rows); });
  schema::for_each_table(run, [&](const auto& table, const auto& rows) {
    const auto check = [&](const auto& column) {
      if (column.refers_to.empty()) return;
      const int count = sizes.at(column.refers_to);
      require(
          std::ranges::all_of(rows, [&](const auto& row) { return is_within(row.*column.member, count); }),
          fmt::format("{}.{}", table.name, column.name));
    };
    std::apply([&](const auto&... columns) { (check(columns), ...); }, table.columns);
  });
}

// Far above any real figure, and low enough that no sum or time overflows. A job's own counters and its seed
// may be anything.
void check_sizes(const Recording& run) {
  static constexpr auto longest = std::chrono::years(10);
  constexpr double largest_total = 0x1p60;
  constexpr double largest_counter = 0x1p62;
  const auto check_table = [](const auto& table, const auto& rows) {
    const auto check = [&]<class Row, class Value>(const schema::Column<Row, Value>& column) {
      if constexpr (std::is_same_v<Value, SimTime>) {
        const auto is_near = [](SimTime time) { return time > -longest && time < longest; };
        require(std::ranges::all_of(rows, is_near, column.member),
                fmt::format("{}.{}", table.name, column.name));
      } else if constexpr (std::is_same_v<Value, std::int64_t>) {
        if (column.name == "seed" || table.name.starts_with("user_")) return;
        double total = 0;
        for (const Row& row : rows) total += std::abs(static_cast<double>(row.*column.member));
        require(total < (table.name == "counters" ? largest_counter : largest_total),
                fmt::format("{}.{}", table.name, column.name));
      }
    };
    std::apply([&](const auto&... columns) { (check(columns), ...); }, table.columns);
  };
  check_table(schema::run, std::span(&run.info, 1));
  schema::for_each_table(run, check_table);

  constexpr std::chrono::milliseconds latest = std::chrono::years(250);
  require(run.info.created_ms >= 0 && run.info.created_ms < latest.count(), "run");
}

void check_layout(const Recording& run) {
  require(run.file_uses.size() == run.layout.files.size(), "file_uses");
  std::int64_t blocks = 0;
  for (const HdfsFile& file : run.layout.files) {
    require(file.size >= 0 && file.block_size > 0 && file.first_block == blocks, "files");
    blocks += std::min(divide_up(file.size, file.block_size), limits::blocks + 1);
  }
  require(blocks == std::ssize(run.layout.blocks), "blocks");
  for (const Split& split : run.work.splits) {
    require(split.offset >= 0 && split.length >= 0 &&
                split.length <= run.layout.files[split.file].size - split.offset,
            "splits");
  }
}

void check_segments(const JobWork& work) {
  if (!work.is_estimated()) {
    require(std::ssize(work.segments) == std::int64_t{work.maps} * work.reduces, "segments");
    return;
  }
  require(count_of(work.map_totals) == work.maps && work.segments.empty(), "map_totals");
  const auto is_share = [](const ReducerShare& share) {
    return 0 <= share.from && share.from <= share.to && share.to <= 1;
  };
  require(count_of(work.reducer_shares) == work.reduces && std::ranges::all_of(work.reducer_shares, is_share),
          "reducer_shares");
}

void check_work(const JobWork& work, bool is_real) {
  require(count_of(work.splits) == work.maps && count_of(work.tasks) - work.maps == work.reduces, "tasks");
  if (is_real) {
    require(work.operations.empty() && work.segments.empty() && work.map_totals.empty(), "operations");
  } else {
    check_segments(work);
  }
  OperationId next = 0;
  for (TaskId id = 0; id < count_of(work.tasks); ++id) {
    const Task& task = work.tasks[id];
    const bool is_map = id < work.maps;
    require(task.kind == (is_map ? TaskKind::map : TaskKind::reduce) &&
                task.number == (is_map ? id : id - work.maps) && task.first_operation == next &&
                is_within(task.operation_count, count_of(work.operations) - next + 1),
            "tasks");
    for (; next < task.first_operation + task.operation_count; ++next) {
      const Operation& operation = work.operations[next];
      require(
          operation.task == id && (operation.kind == OperationKind::spill) == operation.cause.has_value() &&
              (operation.kind != OperationKind::spill || next > task.first_operation) &&
              (operation.kind == OperationKind::map ? is_map
                                                    : operation.kind != OperationKind::reduce || !is_map) &&
              operation.merged_by.value_or(next + 1) > next,
          "operations");
    }
  }
  require(next == count_of(work.operations), "operations");
  for (const Pair& pair : work.pairs) {
    const bool is_acyclic = pair.used_by.value_or(pair.made_by + 1) > pair.made_by;
    const bool needs_spill = pair.partition && work.operations[pair.operation].kind == OperationKind::map;
    require(is_acyclic && (!needs_spill || pair.operation + 1 < next), "pairs");
  }
}

bool is_in_run(const auto& item, const Timeline& timeline) {
  return SimTime() <= item.start && item.start <= item.end && item.end <= timeline.end;
}

void check_attempts(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::vector<int> attempts(run.work.tasks.size());
  std::vector<int> successes(run.work.tasks.size());
  for (const Attempt& attempt : timeline.attempts) {
    const bool fits_task =
        attempt.task ? run.work.tasks[*attempt.task].kind == attempt.kind : attempt.kind > TaskKind::reduce;
    const bool fits_locality = attempt.locality ? attempt.kind == TaskKind::map
                                                : attempt.kind != TaskKind::map || run.info.is_real();
    require(is_in_run(attempt, timeline) && fits_task && fits_locality &&
                (attempt.outcome != Outcome::unknown || run.info.is_real()),
            "attempts");
    const bool has_setback = attempt.outcome == Outcome::failed || attempt.outcome == Outcome::killed;
    const SimTime given_up = attempt.given_up.value_or(attempt.end);
    require((attempt.failure || attempt.mishap) == has_setback && (has_setback || !attempt.given_up) &&
                attempt.missing_block.has_value() == (attempt.mishap == Mishap::missing_block) &&
                attempt.end <= given_up && given_up <= timeline.end,
            "attempts");
    if (!attempt.task) continue;
    require(run.info.is_real() || !attempt.has_finished() || run.work.tasks[*attempt.task].has_finished(),
            "attempts");
    ++attempts[*attempt.task];
    successes[*attempt.task] += attempt.outcome == Outcome::succeeded ? 1 : 0;
  }
  // A map that was being run again when the last reducer ended has no success.
  for (TaskId task = 0; task < count_of(attempts); ++task) {
    const bool must_succeed = !run.info.is_real() && run.info.status == Status::succeeded &&
                              (task >= run.work.maps || run.work.reduces == 0);
    require(attempts[task] > 0 && successes[task] <= 1 && (successes[task] == 1 || !must_succeed),
            "attempts");
  }
  require(is_within(run.info.fatal_attempt, count_of(timeline.attempts)), "run");
}

// An attempt that finished has played each operation of its task once.
void check_spans(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::vector<int> played(timeline.attempts.size());
  for (const Span& span : timeline.spans) {
    const Attempt& attempt = timeline.attempts[span.attempt];
    require(is_in_run(span, timeline) && !(span.is_cut_short && attempt.has_finished()), "spans");
    const SimTime fault = span.fault_time.value_or(span.start);
    require(span.start <= fault && fault <= span.end && span.done_at_fault >= 0 && span.done_at_fault <= 1,
            "spans");
    if (!span.operation) continue;
    require(attempt.task == run.work.operations[*span.operation].task &&
                *span.operation == run.work.tasks[*attempt.task].first_operation + played[span.attempt]++,
            "spans");
  }
  for (AttemptId id = 0; id < count_of(played); ++id) {
    const Attempt& attempt = timeline.attempts[id];
    require(!attempt.task || !attempt.has_finished() ||
                played[id] == run.work.tasks[*attempt.task].operation_count,
            "spans");
  }
}

// A reducer that finished has fetched the output of each map once.
void check_transfers(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::vector<std::int64_t> counts(timeline.attempts.size());
  std::vector<std::vector<TaskId>> fetched(timeline.attempts.size());
  for (const Transfer& transfer : timeline.transfers) {
    const AttemptId id = timeline.spans[transfer.span].attempt;
    const Attempt& attempt = timeline.attempts[id];
    const bool is_fetch = transfer.kind == TransferKind::fetch;
    const bool is_whole = is_fetch ? attempt.kind == TaskKind::reduce : transfer.block.has_value();
    const bool has_maps = run.info.is_grouped ? transfer.maps.empty() : transfer.grouped_maps == 0;
    require(is_in_run(transfer, timeline) && attempt.task && is_whole && has_maps &&
                is_within(transfer.grouped_maps, run.work.maps + 1) &&
                is_fetch == (transfer.map_count() > 0) && !transfer.targets.empty(),
            "transfers");
    if (transfer.is_cut_short) continue;
    counts[id] += transfer.map_count();
    fetched[id].insert(fetched[id].end(), transfer.maps.begin(), transfer.maps.end());
  }
  for (AttemptId id = 0; id < count_of(counts); ++id) {
    const Attempt& attempt = timeline.attempts[id];
    std::ranges::sort(fetched[id]);
    require(std::ranges::adjacent_find(fetched[id]) == fetched[id].end() &&
                (attempt.kind != TaskKind::reduce || !attempt.has_finished() || counts[id] == run.work.maps),
            "transfers");
  }
}

void check_real_facts(const Recording& run) {
  require(count_of(run.real.hosts) == run.info.nodes, "hosts");
  require(!run.timeline.attempts.empty() && run.timeline.transfers.empty(), "attempts");
  require(std::ranges::is_sorted(run.real.attempt_counters, {}, &AttemptCounter::attempt),
          "attempt_counters");
}

void check_incidents(const Timeline& timeline) {
  SimTime last{};
  for (const Incident& incident : timeline.incidents) {
    require(SimTime() <= incident.since && incident.since <= incident.at &&
                std::exchange(last, incident.at) <= incident.at && incident.at <= timeline.end &&
                incident.amount >= 0 && incident.amount <= limits::blocks &&
                (incident.kind != IncidentKind::replica_copied || (incident.block && incident.source)),
            "incidents");
  }
}

}  // namespace

void validate(const Recording& run) {
  const RunInfo& info = run.info;
  require(is_within(info.nodes - 1, limits::nodes) && is_within(info.racks - 1, info.nodes) &&
              info.topology().racks() == info.racks && info.min_allocation_mb > 0 &&
              info.duration >= SimTime(),
          "run");
  check_sizes(run);
  check_references(run);
  check_layout(run);
  check_work(run.work, info.is_real());
  require(info.is_grouped || info.is_real() || std::int64_t{info.maps} * info.reduces <= limits::segments,
          "run");
  require(count_of(run.timeline.devices) == rack_device(info.topology(), info.racks, DeviceKind::uplink_out),
          "devices");
  check_attempts(run);
  check_spans(run);
  info.is_real() ? check_real_facts(run) : check_transfers(run);
  check_incidents(run.timeline);
}

}  // namespace mrlab
