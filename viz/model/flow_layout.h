#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "viz/model/card_stack.h"
#include "viz/model/flow_model.h"

// Where everything in the Flow view goes, for one frame. It costs what is on screen, not what is in the run.
namespace mrlab::viz {

// How far the user has scrolled from what the view would show by itself.
struct FlowScroll {
  int maps = 0;
  int reducers = 0;
  std::map<TaskId, int> rows;
};

struct FlowRequest {
  Rect area;
  StepId step = 0;
  StepId arrived_from = 0;  // the steps after it are still moving
  std::optional<TaskId> focus;
  bool is_focus_chosen = false;  // by the user, and not by the playhead
  float letter_width = 8;
};

struct FlowLayout {
  struct PlacedCard {
    TaskId task;
    Rect rect;
    bool is_open;
    std::string note;
    Rect input;
    bool has_lines = false;
    // For each column: how many chips lie above and below those shown.
    std::array<std::pair<int, int>, column_count> unseen{};
  };
  struct PlacedChip {
    Column column;
    const Chip* chip;
    Rect rect;
    std::string value;
    std::string short_value;
    bool has_appeared;
    bool is_current;   // the step is about it
    bool is_arriving;  // a mover is on its way here
    bool begins_spill;
  };
  // A copy of a chip on its way from one place to another.
  struct Mover {
    const Chip* chip;
    Rect from;
    Rect to;
  };
  struct Link {
    Point from;
    Point to;
    std::optional<int> partition;
    bool is_lit;
    float ribbon_width;  // zero for one pair
  };

  std::array<Rect, column_count> columns{};  // empty for one that this job lacks
  std::vector<PlacedCard> cards;
  std::vector<PlacedChip> chips;
  std::vector<Mover> movers;
  std::vector<Link> links;
  std::vector<std::pair<Rect, std::string>> notes;
  Rect map_area;
  Rect reduce_area;
};

// The result points into `model`, and is valid until that is next used.
FlowLayout lay_out_flow(FlowModel& model, const FlowRequest& request, FlowScroll& scroll);

}  // namespace mrlab::viz
