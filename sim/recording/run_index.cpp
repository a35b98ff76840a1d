#include "recording/run_index.h"

#include <algorithm>

namespace mrlab {

RunIndex::RunIndex(const Recording& run)
    : attempts_of_task(count_of(run.work.tasks), run.timeline.attempts, &Attempt::task),
      spans_of_attempt(count_of(run.timeline.attempts), run.timeline.spans, &Span::attempt),
      transfers_of_span(count_of(run.timeline.spans), run.timeline.transfers, &Transfer::span),
      loads_of_device(count_of(run.timeline.devices), run.timeline.loads, &Load::device),
      calls_of_operation(count_of(run.work.operations), run.work.calls, &Call::operation),
      pairs_of_operation(count_of(run.work.operations), run.work.pairs, &Pair::operation),
      parts_of_spill(count_of(run.work.operations), run.work.spill_parts, &SpillPart::spill),
      top_keys_of_spill(count_of(run.work.operations), run.work.top_keys, &KeyCount::spill),
      pairs_made_by(count_of(run.work.calls), run.work.pairs, &Pair::made_by),
      pairs_used_by(count_of(run.work.calls), run.work.pairs, &Pair::used_by),
      maps_of_file(count_of(run.layout.files), run.work.splits, &Split::file),
      blocks_of_node(run.info.nodes),
      write_of_block(run.layout.blocks.size()),
      attempt_of_task(run.work.tasks.size()),
      span_of_operation(run.work.operations.size()),
      fetch_of_segment(
          run.info.is_grouped || run.info.is_real() ? 0 : std::int64_t{run.work.maps} * run.work.reduces),
      file_of_task(run.work.tasks.size()) {
  const Timeline& timeline = run.timeline;
  pairs_used_by.sort_each([&](PairId pair) { return run.work.pairs[pair].used_position; });
  maps_of_file.sort_each([&](TaskId map) { return run.work.splits[map].offset; });

  index_attempts(run);
  index_transfers(run);

  for (BlockId id = 0; id < count_of(run.layout.blocks); ++id) {
    for (const NodeId node : run.layout.blocks[id].replicas) blocks_of_node[node].push_back(id);
  }
  for (const Incident& copy : timeline.incidents) {
    std::vector<BlockId>& blocks = blocks_of_node[copy.node];
    if (copy.kind == IncidentKind::replica_copied && std::ranges::count(blocks, *copy.block) == 0)
      blocks.push_back(*copy.block);
  }
  for (SpanId id = 0; id < count_of(timeline.spans); ++id) {
    const Span& span = timeline.spans[id];
    if (!span.operation || span.is_cut_short) continue;
    std::optional<SpanId>& first = span_of_operation[*span.operation];
    if (!first || span.end < timeline.spans[*first].end) first = id;
  }
}

void RunIndex::index_attempts(const Recording& run) {
  const Timeline& timeline = run.timeline;
  std::vector<int> rows(run.info.nodes, 1);
  for (const Attempt& attempt : timeline.attempts)
    rows[attempt.node] = std::max(rows[attempt.node], attempt.row + 1);
  for (TaskId task = 0; task < attempts_of_task.size(); ++task) {
    for (const AttemptId id : attempts_of_task[task]) {
      attempt_of_task[task] = id;
      if (timeline.attempts[id].outcome == Outcome::succeeded) break;
    }
  }
  first_lane_of_node.push_back(0);
  for (const int count : rows) first_lane_of_node.push_back(first_lane_of_node.back() + count);
  spans_of_lane = Buckets(first_lane_of_node.back(), timeline.spans, [&](const Span& span) {
    const Attempt& attempt = timeline.attempts[span.attempt];
    return span.in_background ? std::nullopt : std::optional(first_lane_of_node[attempt.node] + attempt.row);
  });
}

void RunIndex::index_transfers(const Recording& run) {
  const Timeline& timeline = run.timeline;
  for (TransferId id = 0; id < count_of(timeline.transfers); ++id) {
    const Transfer& transfer = timeline.transfers[id];
    const Attempt& attempt = timeline.attempts[timeline.spans[transfer.span].attempt];
    if (transfer.kind == TransferKind::write) {
      if (!write_of_block[*transfer.block] || attempt.has_finished()) write_of_block[*transfer.block] = id;
      file_of_task[*attempt.task] = run.layout.blocks[*transfer.block].file;
    }
    if (transfer.is_cut_short) continue;
    for (const TaskId map : transfer.maps) {
      std::optional<TransferId>& first =
          fetch_of_segment[run.work.segment_index(map, *attempt.task - run.work.maps)];
      if (!first || transfer.end < timeline.transfers[*first].end) first = id;
    }
  }
}

}  // namespace mrlab
