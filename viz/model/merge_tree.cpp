#include "viz/model/merge_tree.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/narration.h"

namespace mrlab::viz {
namespace {

// Inputs come before the merges that read them.
void arrange(MergeTree& tree, const std::map<OperationId, int>& node_of_merge) {
  for (MergeTree::Node& node : tree.nodes) {
    node.leaves = std::max(node.leaves, 1);
    tree.levels = std::max(tree.levels, node.level + 1);
    const auto parent = node.merged_by ? node_of_merge.find(*node.merged_by) : node_of_merge.end();
    if (parent == node_of_merge.end()) continue;
    node.parent = parent->second;
    MergeTree::Node& merge = tree.nodes[parent->second];
    node.first_leaf = merge.leaves;
    merge.leaves += node.leaves;
    merge.level = std::max(merge.level, node.level + 1);
  }
  for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
    node->first_leaf += node->parent ? tree.nodes[*node->parent].first_leaf
                                     : std::exchange(tree.leaves, tree.leaves + node->leaves);
  }
}

// The last pass of a reducer writes no file, so its node is what reduce() reads, from when it starts.
MergeTree::Node node_of(const Replay& replay, OperationId id, bool is_lit) {
  const Operation& merge = replay.work().operations[id];
  if (merge.kind == OperationKind::reduce) {
    return {operation_name(merge),
            merge.records_in,
            merge.bytes_in,
            replay.index().span_of_operation[id] ? replay.at_time(replay.span_of(id).start).step : never,
            is_lit,
            {}};
  }
  return {operation_name(merge),
          merge.records_out,
          merge.bytes_out,
          replay.step_of(StepKind::operation_ended, id),
          is_lit,
          merge.merged_by};
}

}  // namespace

MergeTree merge_tree(const Replay& replay, const KeyPath* path, TaskId task, int partition) {
  const JobWork& work = replay.work();
  const bool is_lit = path != nullptr && path->partitions().contains(partition);
  MergeTree tree;
  const auto add = [&](std::string label, const auto& file, StepId appears, bool is_on_path) {
    tree.nodes.push_back({std::move(label), file.records, file.bytes, appears, is_on_path, file.merged_by});
  };
  for (TaskId map = 0; task >= work.maps && !work.is_estimated() && map < work.maps; ++map) {
    const Segment segment = work.segment(map, partition);
    if (segment.records > 0)
      add(task_name(replay.run(), map), segment, replay.step_of_fetch(map, partition),
          is_lit && path->has_task(map));
  }

  std::map<OperationId, int> node_of_merge;
  for (OperationId id = work.tasks[task].first_operation;
       const Operation& operation : work.operations_of(task)) {
    const StepId ended = replay.step_of(StepKind::operation_ended, id);
    for (const int part : replay.index().parts_of_spill[id]) {
      if (work.spill_parts[part].partition == partition)
        add(operation_name(operation), work.spill_parts[part], ended, is_lit && path->has_operation(id));
    }
    if (work.is_estimated() && operation.kind == OperationKind::spill)
      tree.nodes.push_back(node_of(replay, id, false));
    if (operation.inputs > 0 && operation.partition.value_or(partition) == partition) {
      node_of_merge[id] = count_of(tree.nodes);
      tree.nodes.push_back(node_of(replay, id, is_lit && path->has_operation(id)));
    }
    ++id;
  }
  arrange(tree, node_of_merge);
  return tree;
}

}  // namespace mrlab::viz
