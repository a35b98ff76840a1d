#include "viz/model/cluster_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mrlab::viz {
namespace {

int rows_for(int items, int columns) { return static_cast<int>(divide_up(items, columns)); }

ClusterLayout lay_out_around_band(const Topology& topology, int most_in_rack, Rect area) {
  ClusterLayout layout;
  const float band = std::clamp(area.h * 0.2F, 56.0F, 110.0F);
  const float height = (area.h - band) * (topology.racks() == 1 ? 0.7F : 0.5F);
  for (RackId rack = 0; rack < topology.racks(); ++rack) {
    layout.racks.push_back(rack == 0 ? area.take_top(height) : area.take_bottom(height));
    Rect inside = layout.racks.back().inset(8);
    layout.rack_labels.push_back(inside.take_left(78, 6).inset(4, 4));
    for (int slot = 0; slot < topology.first_node(rack + 1) - topology.first_node(rack); ++slot) {
      layout.nodes.push_back(inside.cell(slot, most_in_rack, 1, 8));
    }
  }
  layout.network = area;
  return layout;
}

// Each node has a place on its edge for every other, one for each direction.
Route route_through_band(const ClusterLayout& layout, NodeId from, NodeId to) {
  const Rect& band = layout.network;
  const auto port = [&](NodeId node, NodeId other, float shift) {
    const Rect& rect = layout.nodes[node];
    const bool is_across = (layout.nodes[other].y < band.y) != (rect.y < band.y);
    const float along =
        0.12F + 0.76F * (layout.nodes[other].center().x - band.x) / band.w + (is_across ? 0.07F : -0.05F);
    return Point{rect.x + rect.w * along + shift, rect.y < band.y ? rect.bottom() : rect.y};
  };
  const float apart = from == to ? 22 : 7;
  const Point start = port(from, to, -apart);
  const Point end = port(to, from, apart);
  const float reach = band.h * (from == to ? 0.55F : 0.62F) + 8;
  const auto inwards = [&](Point point) {
    return Point{point.x, point.y + (point.y < band.center().y ? reach : -reach)};
  };
  return {start, inwards(start), inwards(end), end};
}

}  // namespace

Point Route::at(float t) const {
  const auto mix = [t](Point a, Point b) { return Point{std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)}; };
  const Point middle = mix(bend_from, bend_to);
  return mix(mix(mix(from, bend_from), middle), mix(middle, mix(bend_to, to)));
}

std::optional<Route> route_between(const ClusterLayout& layout, NodeId from, NodeId to) {
  if (!layout.network.is_empty()) return route_through_band(layout, from, to);
  if (from == to) return std::nullopt;
  // It bows to its right, so that the two directions stay apart.
  const Point start = layout.nodes[from].center();
  const Point end = layout.nodes[to].center();
  const auto bend = [&](float t) {
    return Point{std::lerp(start.x, end.x, t) - (end.y - start.y) / 8,
                 std::lerp(start.y, end.y, t) + (end.x - start.x) / 8};
  };
  return Route{start, bend(1 / 3.0F), bend(2 / 3.0F), end};
}

ClusterLayout lay_out_cluster(const Topology& topology, Rect area) {
  const int most_in_rack = rows_for(topology.nodes(), topology.racks());
  if (topology.racks() <= 2 && times(most_in_rack, 96) <= area.w - 100)
    return lay_out_around_band(topology, most_in_rack, area);
  const bool is_large = topology.nodes() > 200 || topology.racks() > 16;
  const float rack_gap = is_large ? 3.0F : 10.0F;
  const float node_gap = is_large ? 1.0F : 4.0F;
  const float padding = is_large ? 2.0F : 10.0F;
  ClusterLayout layout;
  const float header = is_large ? 0 : 24;
  const auto inside = [&](Rect rack) {
    rack = rack.inset(padding);
    rack.take_top(header);
    return rack;
  };

  int rack_columns = 1;
  int node_columns = 1;
  float best = -1;
  for (int racks_across = topology.racks(); racks_across >= 1; --racks_across) {
    const Rect rack = inside(area.cell(0, racks_across, rows_for(topology.racks(), racks_across), rack_gap));
    for (int nodes_across = 1; nodes_across <= most_in_rack; ++nodes_across) {
      const Rect node = rack.cell(0, nodes_across, rows_for(most_in_rack, nodes_across), node_gap);
      const float size = std::min(node.w / (is_large ? 1 : 2.2F), node.h);
      if (size > best)
        std::tie(best, rack_columns, node_columns) = std::tuple(size, racks_across, nodes_across);
    }
  }

  for (RackId rack = 0; rack < topology.racks(); ++rack) {
    layout.racks.push_back(area.cell(rack, rack_columns, rows_for(topology.racks(), rack_columns), rack_gap));
    if (!is_large) layout.rack_labels.push_back(layout.racks.back().inset(12, 6).take_top(header));
    for (int slot = 0; slot < topology.first_node(rack + 1) - topology.first_node(rack); ++slot) {
      layout.nodes.push_back(inside(layout.racks.back())
                                 .cell(slot, node_columns, rows_for(most_in_rack, node_columns), node_gap));
    }
  }
  return layout;
}

std::vector<TransferId> transfers_in_flight(const Replay& replay, std::span<const SpanId> spans, SimTime time,
                                            int most) {
  std::vector<TransferId> flying;
  for (const SpanId span : spans) {
    for (const TransferId id : replay.index().transfers_of_span[span]) {
      const Transfer& transfer = replay.timeline().transfers[id];
      if (transfer.start >= time || count_of(flying) == most) break;
      if (transfer.end >= time) flying.push_back(id);
    }
  }
  return flying;
}

std::vector<const Incident*> copies_in_flight(const Replay& replay, SimTime time, int most) {
  const std::vector<Incident>& incidents = replay.timeline().incidents;
  std::vector<const Incident*> copies;
  for (auto next = std::ranges::lower_bound(incidents, time, {}, &Incident::at);
       next != incidents.end() && count_of(copies) < most; ++next) {
    if (next->kind == IncidentKind::replica_copied && next->since < time) copies.push_back(&*next);
  }
  return copies;
}

bool has_block_at(const Replay& replay, BlockId block, SimTime time) {
  const std::optional<TransferId> write = replay.index().write_of_block[block];
  return !write || replay.timeline().transfers[*write].start < time;
}

std::string short_block_name(const Replay& replay, BlockId block) {
  const FileId id = replay.run().layout.blocks[block].file;
  const HdfsFile& file = replay.run().layout.files[id];
  const int number = block - file.first_block;
  if (const std::optional<TransferId> write = replay.index().write_of_block[block]) {
    const Timeline& timeline = replay.timeline();
    const int part =
        replay.work()
            .tasks[*timeline.attempts[timeline.spans[timeline.transfers[*write].span].attempt].task]
            .number;
    return file.size > file.block_size ? fmt::format("out{}.{}", part, number) : fmt::format("out{}", part);
  }
  std::string letters;
  for (int rest = id; rest >= 0; rest = rest / 26 - 1)
    letters.insert(0, 1, static_cast<char>('A' + rest % 26));
  return letters + std::to_string(number);
}

}  // namespace mrlab::viz
