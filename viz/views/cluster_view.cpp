#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analysis/narration.h"
#include "analysis/real_story.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "viz/model/cluster_layout.h"
#include "viz/model/glossary.h"
#include "viz/model/what_if.h"
#include "viz/views/cluster_arrows.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float pill_gap = 4;

// Hands out places for pills, left to right and row by row.
class PillRows {
 public:
  PillRows(Rect area, float height) : area_(area), height_(height), row_(area_.take_top(height, pill_gap)) {}

  // None when it is full. On the last row, `reserve` stays free.
  std::optional<Rect> next(float width, float reserve = 0) {
    if (width > row_.w && area_.h >= height_) row_ = area_.take_top(height_, pill_gap);
    if (row_.h < height_ || width + (area_.h < height_ ? reserve : 0) > row_.w) return std::nullopt;
    return row_.take_left(width, pill_gap);
  }
  Rect rest() const { return row_; }

 private:
  Rect area_;
  float height_;
  Rect row_;
};

class ClusterPainter {
 public:
  ClusterPainter(Frame& frame, Rect area)
      : frame_(frame),
        ui_(frame.ui),
        theme_(frame.theme),
        replay_(frame.replay()),
        timeline_(replay_.timeline()),
        path_(frame.session.path()),
        topology_(replay_.run().info.topology()),
        time_(frame.session.playhead().time),
        focus_(frame.session.focus()),
        layout_(lay_out_cluster(topology_, area)),
        running_(replay_.running_spans(time_)),
        running_on_(topology_.nodes(), running_, [this](SpanId span) { return attempt_of(span).node; }) {
    for (const SpanId span : replay_.index().spans_of_attempt[focus_]) {
      for (const TransferId id : replay_.index().transfers_of_span[span]) {
        const Transfer& transfer = timeline_.transfers[id];
        if (transfer.kind == TransferKind::read) replicas_read_.emplace(*transfer.block, transfer.source);
      }
    }
  }

  void paint() {
    for (RackId rack = 0; rack < topology_.racks(); ++rack) draw_rack(rack);
    for (NodeId node = 0; node < topology_.nodes(); ++node) draw_node(node);
    draw_cluster_arrows(frame_, layout_, running_);
  }

 private:
  const Attempt& attempt_of(SpanId span) const { return timeline_.attempts[timeline_.spans[span].attempt]; }
  bool is_real() const { return replay_.run().info.is_real(); }
  int load(DeviceId device) const { return replay_.load_percent(device, time_); }
  int link_load(NodeId node) const {
    return std::max(load(node_device(node, DeviceKind::link_in)),
                    load(node_device(node, DeviceKind::link_out)));
  }

  void draw_load(Rect rect, std::string_view name, int percent) {
    if (ui_.hovers(rect))
      ui_.explain(rect, fmt::format("{}: {}%", capitalized(std::string(name)), percent), glossary::load);
    ui_.text(rect.take_left(ui_.width_of(name, Font::tiny), 5), name, Font::tiny, theme_.muted);
    if (rect.w > 70)
      ui_.text(rect.take_right(32), fmt::format("{}%", percent), Font::tiny, theme_.muted, Align::right);
    meter(ui_, rect.centered(rect.w, 6), percent / 100.0,
          percent >= 95 ? theme_.playhead : theme_.of_reducer(0));
  }

  void draw_rack(RackId rack) {
    const Rect rect = layout_.racks[rack];
    const bool is_cut_off = replay_.health().of_node(topology_.first_node(rack), time_).is_cut_off;
    layout_.rack_labels.empty() ? ui_.fill(rect, theme_.panel) : ui_.panel(rect);
    if (is_cut_off) ui_.outline(rect, theme_.playhead, layout_.rack_labels.empty() ? 0 : 8, 2);
    if (layout_.rack_labels.empty() || !names_racks_) return;
    Rect label = layout_.rack_labels[rack];
    const Rect name = label.h > label.w / 2 ? label.take_top(22) : label.take_left(62);
    ui_.text(name, rack_name(rack), Font::body_bold, theme_.ink);
    ui_.explain(name, "Rack", glossary::rack);
    if (is_cut_off) {
      ui_.text_that_fits(label.take_bottom(std::min(label.h, 24.0F)), {"cut off"}, Font::small_bold,
                         theme_.playhead);
      return;
    }
    if (label.w < 68 || is_real()) return;
    draw_load(label.take_bottom(std::min(label.h, 24.0F)).take_right(std::min(label.w, 170.0F)), "uplink",
              std::max(load(rack_device(topology_, rack, DeviceKind::uplink_in)),
                       load(rack_device(topology_, rack, DeviceKind::uplink_out))));
  }

  void draw_node(NodeId node) {
    const Rect rect = layout_.nodes[node];
    const bool is_detailed = rect.h >= 84 && rect.w >= 160;
    const NodeHealth health = replay_.health().of_node(node, time_);
    const bool is_well = health == NodeHealth();
    const float radius = rect.h > 20 ? 6 : 0;
    const float stain = rect.h > 20 || !health.is_silent() ? 0.18F : 1;
    ui_.fill(rect, is_well ? theme_.inset : theme_.inset.mixed(theme_.of(health), stain), radius);
    frame_.offer_what_if(rect, "node", node);
    if (is_detailed) {
      draw_detailed_node(node, rect.inset(10, 6), health);
    } else {
      draw_small_node(node, rect, health);
    }
    if (!is_well) ui_.outline(rect, theme_.of(health), radius, 2);
    if (timeline_.attempts[focus_].node == node && !is_detailed) ui_.outline(rect, theme_.ink, 3, 2);
  }

  void draw_loads(NodeId node, Rect loads) {
    draw_load(loads.cell(0, 3, 1, 12), "cpu", load(node_device(node, DeviceKind::processor)));
    draw_load(loads.cell(1, 3, 1, 12), "disk", load(node_device(node, DeviceKind::disk)));
    draw_load(loads.cell(2, 3, 1, 12), "link", link_load(node));
  }

  void draw_detailed_node(NodeId node, Rect inside, const NodeHealth& health) {
    Rect header = inside.take_top(22, 4);
    ui_.text(header.take_left(ui_.width_of(node_name(node), Font::body_bold), 16), node_name(node),
             Font::body_bold, theme_.ink);
    if (const std::string state = describe(health); !state.empty()) {
      ui_.text_that_fits(header, {state, state.substr(0, state.find(','))}, Font::small_bold, theme_.ink,
                         Align::right);
    } else if (is_real()) {
      ui_.text_that_fits(header, {host_name(replay_.run(), node), replay_.run().real.hosts[node].name},
                         Font::small, theme_.muted, Align::right);
    } else {
      draw_loads(node, header.w >= 230 || inside.h < 68 ? header.take_right(std::min(header.w, 400.0F))
                                                        : inside.take_bottom(16, 2));
    }

    const float pill = inside.h >= 96 ? 28 : 22;
    const int block_rows = std::max(1, how_many_fit(inside.h / 2, pill + pill_gap));
    Rect blocks = inside.take_bottom(times(block_rows, pill + pill_gap), 2);
    if (inside.w >= 300) {
      ui_.text(Rect(inside.take_left(52)).take_top(pill), "runs", Font::small, theme_.muted);
      ui_.text(Rect(blocks.take_left(52)).take_top(pill), "stores", Font::small, theme_.muted);
    }
    draw_containers(node, inside, pill);
    draw_blocks(node, blocks, pill);
  }

  void draw_containers(NodeId node, Rect area, float height) {
    const std::span<const int> running = running_on_[node];
    if (running.empty()) ui_.text(Rect(area).take_top(height), "nothing", Font::small, theme_.faint);
    const int per_row = static_cast<int>(divide_up(
        std::max(count_of(running), 1), std::max(1, how_many_fit(area.h + pill_gap, height + pill_gap))));
    const float widest = (area.w + pill_gap) / static_cast<float>(per_row) - pill_gap - 0.1F;
    PillRows rows(area, height);
    for (const int index : running) {
      const Span& span = timeline_.spans[running_[index]];
      const Attempt& attempt = timeline_.attempts[span.attempt];
      const std::string name =
          attempt.kind == TaskKind::master ? "master" : attempt_name(replay_.run(), attempt);
      const char* role = attempt.purpose == Purpose::backup ? " backup" : "";
      const std::string full = attempt.task ? fmt::format("{}{}: {}", name, role, name_of(span.phase)) : name;
      const std::optional<Rect> rect = rows.next(std::min(ui_.width_of(full, Font::small_bold) + 16, widest));
      if (!rect) break;
      draw_container(*rect, span);
      const std::string brief =
          attempt.task ? name.substr(0, 1) + name.substr(name.find(' ') + 1) : name.substr(0, 1);
      ui_.text_that_fits(rect->inset(2, 0), {full, name + role, name, brief}, Font::small_bold,
                         theme_.of(span.phase).ink(), Align::center);
    }
  }

  void draw_container(Rect rect, const Span& span) {
    const Attempt& attempt = timeline_.attempts[span.attempt];
    const bool is_large = rect.h > 12;
    ui_.fill(rect, theme_.of(span.phase), is_large ? 5 : 0);
    const bool is_lit = path_ != nullptr && attempt.task && path_->has_task(*attempt.task);
    if (is_large && span.attempt == focus_) ui_.outline(rect.inset(-1.5F), theme_.playhead, 6, 2);
    if (is_large && is_lit) ui_.outline(rect, theme_.ink, 5, 2);
    if (!frame_.select_on_click(rect, "container", span.attempt).is_hovered) return;
    ui_.explain(rect,
                fmt::format("{} on {}: {}", attempt_name(replay_.run(), attempt), node_name(attempt.node),
                            name_of(span.phase)),
                is_real() ? meaning_of_real(span.phase) : glossary::of(span.phase));
  }

  void draw_blocks(NodeId node, Rect area, float height) {
    PillRows rows(area, height);
    const auto health_of = [&](BlockId block) {
      return replay_.health().of_replica(replay_.run(), block, node, time_);
    };
    std::vector<BlockId> blocks = replay_.index().blocks_of_node[node];
    std::erase_if(blocks, [&](BlockId block) {
      return !has_block_at(replay_, block, time_) || health_of(block) == ReplicaHealth::absent;
    });
    const auto stored_end = blocks.end();
    if (stored_end == blocks.begin())
      ui_.text(rows.rest(), is_real() ? "blocks not known" : "no block", Font::small, theme_.faint);
    for (auto block = blocks.begin(); block != stored_end; ++block) {
      const std::string name = short_block_name(replay_, *block);
      const std::optional<Rect> rect =
          rows.next(ui_.width_of(name, Font::code) + 12, block + 1 == stored_end ? 0 : 48);
      if (!rect) {
        ui_.text(rows.rest(), "+" + short_count(stored_end - block), Font::small, theme_.muted);
        return;
      }
      const bool is_output = replay_.index().write_of_block[*block].has_value();
      const bool is_lit = path_ != nullptr && path_->has_block(*block);
      ui_.fill(*rect, is_output ? theme_.panel.mixed(theme_.of(Phase::commit), 0.4F) : theme_.panel, 4);
      ui_.outline(*rect, is_lit ? theme_.ink : theme_.faint, 4, is_lit ? 2 : 1);
      const ReplicaHealth health = health_of(*block);
      if (health == ReplicaHealth::copied) ui_.outline(*rect, theme_.accent, 4, 2);
      if (health == ReplicaHealth::corrupt)
        ui_.line({rect->x, rect->bottom()}, {rect->right(), rect->y}, theme_.playhead, 2);
      if (replicas_read_.contains({*block, node})) ui_.outline(rect->inset(-1.5F), theme_.playhead, 5, 2);
      ui_.text(*rect, name, Font::code, theme_.ink, Align::center);
      if (!ui_.hovers(*rect)) continue;
      const Block& stored = replay_.run().layout.blocks[*block];
      const std::array remarks = {"", "", " This replica is a copy, made for a lost one.",
                                  " This replica is corrupt."};
      ui_.explain(*rect, block_name(replay_.run(), *block),
                  fmt::format("{}, written to {}.{}", byte_size(stored.length),
                              listed(stored.replicas, node_name), remarks[static_cast<int>(health)]));
    }
  }

  void draw_small_node(NodeId node, Rect rect, const NodeHealth& health) {
    Rect inside = rect;
    if (ui_.hovers(rect) && is_real()) {
      ui_.explain(rect, node_name(node), host_name(replay_.run(), node));
    } else if (ui_.hovers(rect)) {
      ui_.explain(
          rect,
          fmt::format("{}, {}  {}", node_name(node), rack_name(topology_.rack_of(node)), describe(health)),
          fmt::format("Disk {}%, link {}%. Right-click to break it.",
                      load(node_device(node, DeviceKind::disk)), link_load(node)));
    }
    if (rect.h >= 34 && rect.w >= 36) {
      inside = rect.inset(4, 3);
      ui_.text_that_fits(inside.take_top(14, 1), {node_name(node), std::to_string(node + 1)}, Font::tiny,
                         theme_.muted);
    }
    if (rect.h >= 34 && rect.w >= 36 && !is_real()) {
      const Rect loads = inside.take_bottom(3, 2);
      meter(ui_, loads.cell(0, 2, 1, 3), load(node_device(node, DeviceKind::disk)) / 100.0,
            theme_.of_reducer(0));
      meter(ui_, loads.cell(1, 2, 1, 3), link_load(node) / 100.0, theme_.of_reducer(0));
    }
    const std::vector<int>& lanes = replay_.index().first_lane_of_node;
    const std::span<const int> running = running_on_[node];
    // A node of a few pixels has no room to show its free slots.
    const bool is_tiny = rect.w < 24;
    for (int place = 0; const int index : running) {
      const Rect slot = is_tiny ? inside.cell(place++, count_of(running), 1, 0)
                                : inside.cell(attempt_of(running_[index]).row, lanes[node + 1] - lanes[node],
                                              1, inside.w > 40 ? 1 : 0);
      draw_container(slot, timeline_.spans[running_[index]]);
    }
  }

  Frame& frame_;
  Ui& ui_;
  const Theme& theme_;
  const Replay& replay_;
  const Timeline& timeline_;
  const KeyPath* path_;
  Topology topology_;
  SimTime time_;
  AttemptId focus_;
  ClusterLayout layout_;
  std::vector<SpanId> running_;
  Buckets running_on_;
  bool names_racks_ = has_true_racks(replay_.run());
  std::set<std::pair<BlockId, NodeId>> replicas_read_;
};

// Doubles as the legend of a cluster too large for names.
void draw_census(Frame& frame, Rect row) {
  const RunInfo& info = frame.replay().run().info;
  int silent = 0;
  int slow = 0;
  for (NodeId node = 0; node < info.nodes; ++node) {
    const NodeHealth health = frame.replay().health().of_node(node, frame.session.playhead().time);
    silent += health.is_silent() ? 1 : 0;
    slow += !health.is_silent() && health.is_slow() ? 1 : 0;
  }
  const auto add = [&](int count, std::string_view state, const NodeHealth& like) {
    if (count == 0) return;
    row.take_right(frame.ui.text(row, fmt::format("{} {}", with_commas(count), state), Font::small,
                                 frame.theme.ink, Align::right),
                   5);
    const Rect swatch = row.take_right(11, 14).centered(11, 11);
    like.is_silent() ? frame.ui.fill(swatch, frame.theme.of(like))
                     : frame.ui.outline(swatch, frame.theme.of(like), 0, 2);
  };
  add(slow, "slow", {.disk_slowdown = 2});
  add(silent, "dead or cut off", {.is_dead = true});
  const std::string size = fmt::format("{} in {}", counted(info.nodes, "node"), counted(info.racks, "rack"));
  frame.ui.text_that_fits(row, {size + ", coloured by what they run", size}, Font::small, frame.theme.muted);
}

void draw_placement(Frame& frame, Rect area) {
  const AttemptId id = frame.session.focus();
  const std::string name =
      capitalized(attempt_name(frame.replay().run(), frame.replay().timeline().attempts[id]));
  frame.ui.panel(area);
  area = area.inset(14, 4);
  Rect title = area.take_left(std::max(116.0F, frame.ui.width_of(name, Font::body_bold)), 14)
                   .inset(0, (area.h - 38) / 2);
  frame.ui.explain(title, "Locality", glossary::locality);
  frame.ui.text(title.take_top(20), name, Font::body_bold, frame.theme.playhead);
  frame.ui.text(title, frame.session.selection() ? "selected" : "click another task", Font::small,
                frame.theme.muted);
  const std::string text = explain_placement(frame.replay(), id) + " " + explain_replicas(frame.replay(), id);
  const Font font = frame.ui.paragraph_height(text, Font::body, area.w) <= area.h ? Font::body : Font::small;
  frame.ui.paragraph(area.centered(area.w, std::min(area.h, frame.ui.paragraph_height(text, font, area.w))),
                     text, font, frame.theme.ink);
}

}  // namespace

void draw_cluster_view(Frame& frame, Rect area, TimelineState& timeline) {
  draw_placement(frame, area.take_bottom(62, 8));
  if (const RunInfo& info = frame.replay().run().info; info.nodes > most_nodes_in_detail && !info.is_real()) {
    draw_rate_panels(frame, area.take_right(area.w * 0.3F, 8), timeline);
    draw_census(frame, area.take_top(18, 3));
  }
  ClusterPainter(frame, area).paint();
}

}  // namespace mrlab::viz
