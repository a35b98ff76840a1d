#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/key_path.h"

namespace mrlab::viz {

// Which files a task merged into which. Each leaf is one unit wide, and a merge spans its inputs.
struct MergeTree {
  struct Node {
    std::string label;
    std::int64_t records = 0;
    std::int64_t bytes = 0;
    StepId appears = 0;
    bool is_lit = false;
    std::optional<OperationId> merged_by;
    std::optional<int> parent = {};
    int level = 0;  // leaves are at zero
    int first_leaf = 0;
    int leaves = 0;
  };

  std::vector<Node> nodes;
  int leaves = 0;
  int levels = 0;
};

// For a map, the tree of one partition of its spills; a reducer has only its own. `path` may be null.
MergeTree merge_tree(const Replay& replay, const KeyPath* path, TaskId task, int partition);

}  // namespace mrlab::viz
