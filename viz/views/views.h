#pragma once

#include <map>
#include <optional>
#include <string>

#include "viz/model/curves.h"
#include "viz/model/flow_layout.h"
#include "viz/model/merge_tree.h"
#include "viz/model/timeline_layout.h"
#include "viz/views/frame.h"

// Each part of the window: a function that draws it, and what it remembers between frames.
namespace mrlab::viz {

void draw_top_bar(Frame& frame, Rect area);
void draw_chain(Frame& frame, Rect area);
void draw_narration(Frame& frame, Rect area);
void draw_help(Frame& frame);
void draw_notices(Frame& frame);

void draw_consent(Frame& frame);

struct RunListState {
  std::string search;
  int scroll = 0;
  std::optional<RunShelf::Entry> chosen;  // with what has been typed
  ExportOptions options = {};
  bool is_doomed = false;  // its deletion waits for a second click
};
void draw_run_list(Frame& frame, Rect area, RunListState& state);

struct StartState {
  int scenario_scroll = 0;
  RunListState runs;
  int bookmark_scroll = 0;
};
void draw_start_view(Frame& frame, Rect area, StartState& state);

struct FlowState {
  std::optional<FlowModel> model;
  FlowScroll scroll;
  int counter_scroll = 0;  // of a real job
  StepId step = 0;
};
void draw_flow_view(Frame& frame, Rect area, FlowState& state);

struct TaskState {
  std::pair<TaskId, int> tree_of = {-1, 0};  // a task and a partition
  MergeTree tree;
  std::optional<int> chosen_partition;
  int list_scroll = 0;
  int log_scroll = 0;
  int source_scroll = 0;
  int stderr_scroll = 0;
  Playhead playhead;
};
void draw_task_view(Frame& frame, Rect area, TaskState& state);
void draw_task_data(Frame& frame, Rect area, TaskId task, TaskState& state);
void draw_merge_tree(Frame& frame, Rect area, TaskId task, TaskState& state);
void draw_current_call(Frame& frame, Rect area, TaskId task, TaskState& state);

// The latest of these pairs that have been emitted and that fit. `partition` is for those that have none.
void draw_pair_grid(Frame& frame, Rect area, std::span<const PairId> pairs, std::optional<int> partition);

struct EditState {
  int draft_revision = -1;
  int file = 0;
  int loaded_file = -1;
  std::string text;
  bool is_editable = false;
  std::string title;
  std::map<std::string_view, std::string> typed;  // for knobs that are being typed in
  int output_scroll = 0;
};
void draw_edit_view(Frame& frame, Rect area, EditState& state);

struct FilesState {
  std::string command;
  std::string folder;  // that the scroll belongs to
  std::string doomed;  // the path whose deletion waits for a second click
  int list_scroll = 0;
  int preview_scroll = 0;
  int reply_scroll = 0;
  int chosen_block = -1;
};
inline constexpr const char* command_field = "command";
void draw_files_view(Frame& frame, Rect area, FilesState& state);
void draw_blocks_on_cluster(Frame& frame, Rect area, FilesState& state);

// A line that is too long goes on in the next row, further in. It breaks at a space, if it has one.
std::vector<std::string> code_rows(Ui& ui, std::string_view text, float room);
// Lines of a file or of a program's output, which the wheel scrolls.
void draw_lines(Frame& frame, Rect area, std::string_view text, int& scroll, bool shows_end = false);

struct SideState {
  std::string search;
  bool is_searching = false;
  int scroll = 0;
};
inline constexpr const char* search_field = "search";
// Hadoop's label, or a shorter one.
std::string_view label_within(Ui& ui, float width, Counter counter);
void draw_side_panel(Frame& frame, Rect area, SideState& state);

enum class TimelineMode : std::uint8_t { nodes, phases, rates, progress };
// Past this many nodes, lanes and arrows give way to plots.
inline constexpr int most_nodes_in_detail = 100;

struct TimelineState {
  TimeWindow whole(const Replay& replay);
  const Curves& curves(const Replay& replay);

  std::optional<TimeFolds> folds;
  std::optional<Curves> made_curves;
  std::optional<TimelineMode> mode;  // none goes by the cluster's size
  std::optional<TimeWindow> window;  // none shows the whole run
  float scroll = 0;
  SimTime time{};
};
float timeline_height(const Replay& replay, float window_height);
void draw_timeline(Frame& frame, Rect area, TimelineState& state);
void draw_transport(Frame& frame, Rect area);
void draw_step_buttons(Frame& frame, Rect& area, bool is_playing);
void draw_ticks(Frame& frame, const TimelineLayout& layout, Rect axis, Rect lanes);
void draw_playhead(Frame& frame, float x, Rect lanes);
void draw_node_health(Frame& frame, NodeId node, Rect row, const TimeWindow& window);
void draw_folds(Frame& frame, const TimelineLayout& layout, Rect axis, Rect lanes);
void draw_fault_marks(Frame& frame, Rect lanes, const TimeWindow& window);
void draw_rate_rows(Frame& frame, Rect names, Rect area, const TimeWindow& window, const Curves& curves);
void draw_phase_plot(Frame& frame, Rect names, Rect area, const TimeWindow& window, const Curves& curves);
void draw_phase_columns(Frame& frame, Rect area, const TimeWindow& window, const Curves& curves);
void draw_rate_panels(Frame& frame, Rect area, TimelineState& state);
void zoom_timeline(const Session& session, double factor, std::optional<double> anchor, TimelineState& state);

void draw_cluster_view(Frame& frame, Rect area, TimelineState& timeline);

struct WhatIfState {
  NodeId node = 0;
  Point place;
};
// Opens for the frame's `what_if_node`.
void draw_what_if_menu(Frame& frame, WhatIfState& state);

}  // namespace mrlab::viz
