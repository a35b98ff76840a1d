#include "recording/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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

void check_work(const JobWork& work) {
  require(count_of(work.splits) == work.maps && count_of(work.tasks) - work.maps == work.reduces, "tasks");
  require(std::ssize(work.segments) == std::int64_t{work.maps} * work.reduces, "segments");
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

void check_timeline(const Recording& run) {
  const Timeline& timeline = run.timeline;
  require(
      count_of(timeline.devices) == rack_device(run.info.topology(), run.info.racks, DeviceKind::uplink_out),
      "devices");
  std::vector<std::optional<bool>> last_attempts(run.work.tasks.size());
  for (const Attempt& attempt : timeline.attempts) {
    const bool fits_task =
        attempt.task ? run.work.tasks[*attempt.task].kind == attempt.kind : attempt.kind > TaskKind::reduce;
    require(is_in_run(attempt, timeline) && fits_task &&
                attempt.locality.has_value() == (attempt.kind == TaskKind::map),
            "attempts");
    const bool has_succeeded = attempt.outcome == Outcome::succeeded;
    require(attempt.failure.has_value() == (attempt.outcome == Outcome::failed) &&
                (attempt.task || has_succeeded),
            "attempts");
    if (attempt.task) last_attempts[*attempt.task] = has_succeeded;
  }
  for (std::size_t task = 0; task < last_attempts.size(); ++task)
    require(last_attempts[task] == run.work.tasks[task].has_finished(), "attempts");

  std::vector<int> spans_of_operation(run.work.operations.size());
  for (const Span& span : timeline.spans) {
    require(is_in_run(span, timeline), "spans");
    if (!span.operation) continue;
    require(timeline.attempts[span.attempt].task == run.work.operations[*span.operation].task, "spans");
    ++spans_of_operation[*span.operation];
  }
  require(std::ranges::count(spans_of_operation, 1) == std::ssize(spans_of_operation), "spans");
}

void check_transfers(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::vector<int> fetches_of_segment(run.work.segments.size());
  for (const Transfer& transfer : timeline.transfers) {
    const Attempt& attempt = timeline.attempts[timeline.spans[transfer.span].attempt];
    const bool is_fetch = transfer.kind == TransferKind::fetch;
    const bool is_whole = is_fetch ? attempt.kind == TaskKind::reduce : transfer.block.has_value();
    require(is_in_run(transfer, timeline) && attempt.task && is_whole && is_fetch != transfer.maps.empty() &&
                !transfer.targets.empty(),
            "transfers");
    for (const TaskId map : transfer.maps)
      ++fetches_of_segment[run.work.segment_index(map, *attempt.task - run.work.maps)];
  }
  for (int index = 0; index < count_of(fetches_of_segment); ++index) {
    require(fetches_of_segment[index] ==
                (run.work.tasks[run.work.reduce_task(index / run.work.maps)].has_finished() ? 1 : 0),
            "transfers");
  }
}

}  // namespace

void validate(const Recording& run) {
  const RunInfo& info = run.info;
  require(is_within(info.nodes - 1, limits::nodes) && is_within(info.racks - 1, info.nodes) &&
              info.topology().racks() == info.racks && info.min_allocation_mb > 0 &&
              info.duration >= SimTime(),
          "run");
  check_references(run);
  check_layout(run);
  check_work(run.work);
  check_timeline(run);
  check_transfers(run);
}

}  // namespace mrlab
