#include "recording/run_index.h"

namespace mrlab {

RunIndex::RunIndex(const Recording& run)
    : spans_of_attempt(count_of(run.timeline.attempts), run.timeline.spans, &Span::attempt),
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
      fetch_of_segment(run.work.segments.size()),
      file_of_task(run.work.tasks.size()) {
  const Timeline& timeline = run.timeline;
  pairs_used_by.sort_each([&](PairId pair) { return run.work.pairs[pair].used_position; });
  maps_of_file.sort_each([&](TaskId map) { return run.work.splits[map].offset; });

  std::vector<int> rows(run.info.nodes, 1);
  for (AttemptId id = 0; id < count_of(timeline.attempts); ++id) {
    const Attempt& attempt = timeline.attempts[id];
    rows[attempt.node] = std::max(rows[attempt.node], attempt.row + 1);
    if (attempt.task) attempt_of_task[*attempt.task] = id;
  }
  first_lane_of_node.push_back(0);
  for (const int count : rows) first_lane_of_node.push_back(first_lane_of_node.back() + count);
  spans_of_lane = Buckets(first_lane_of_node.back(), timeline.spans, [&](const Span& span) {
    const Attempt& attempt = timeline.attempts[span.attempt];
    return span.in_background ? std::nullopt : std::optional(first_lane_of_node[attempt.node] + attempt.row);
  });

  for (BlockId id = 0; id < count_of(run.layout.blocks); ++id) {
    for (const NodeId node : run.layout.blocks[id].replicas) blocks_of_node[node].push_back(id);
  }
  for (SpanId id = 0; id < count_of(timeline.spans); ++id) {
    if (const std::optional<OperationId> operation = timeline.spans[id].operation)
      span_of_operation[*operation] = id;
  }
  for (TransferId id = 0; id < count_of(timeline.transfers); ++id) {
    const Transfer& transfer = timeline.transfers[id];
    const TaskId task = *timeline.attempts[timeline.spans[transfer.span].attempt].task;
    if (transfer.kind == TransferKind::write) {
      write_of_block[*transfer.block] = id;
      file_of_task[task] = run.layout.blocks[*transfer.block].file;
    }
    for (const TaskId map : transfer.maps)
      fetch_of_segment[run.work.segment_index(map, task - run.work.maps)] = id;
  }
}

}  // namespace mrlab
