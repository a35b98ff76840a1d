// The Files view's cluster: where the open file's blocks are, and how they got there.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "filesystem/paths.h"
#include "viz/model/cluster_layout.h"
#include "viz/model/glossary.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr float cell = 30;
constexpr int most_blocks_in_strip = 200;

std::string pipeline_sentence(const FileBrowser::OpenFile& file, int block, const Topology& topology) {
  const std::int64_t size =
      std::min(file.status.block_size, file.status.size - block * file.status.block_size);
  std::string sentence = fmt::format("Block {}, {}: the client", block + 1, byte_size(size));
  for (const NodeId node : file.replicas[block])
    sentence += fmt::format(" → {} ({})", node_name(node), rack_name(topology.rack_of(node)));
  return sentence + ". Each node passes the bytes on while it stores them.";
}

void draw_block(Frame& frame, Rect rect, int block, double written, bool is_current) {
  const Color color = frame.theme.of_reducer(block);
  frame.ui.fill(rect, frame.theme.tint(color), 4);
  frame.ui.fill(rect.slice(0, written), color, 4);
  if (is_current) frame.ui.outline(rect, frame.theme.ink, 4, 2);
  frame.ui.text_that_fits(rect, {std::to_string(block + 1)}, Font::small_bold,
                          written > 0.5 ? color.ink() : frame.theme.ink, Align::center);
}

// The file from start to end. Returns the block under the pointer, if any.
std::optional<int> draw_strip(Frame& frame, Rect area, const FileBrowser::OpenFile& file, int current) {
  const int blocks = count_of(file.replicas);
  const int every = blocks / most_blocks_in_strip + 1;
  std::optional<int> pointed;
  for (int block = 0; block < blocks; block += every) {
    const Rect rect =
        area.slice(ratio(block * file.status.block_size, file.status.size),
                   std::min(1.0, ratio((block + every) * file.status.block_size, file.status.size)));
    draw_block(frame, rect.inset(rect.w > 6 ? 1 : 0, 0), block, frame.session.files().written(block, 0),
               block == current);
    if (frame.ui.hovers(rect)) pointed = block;
  }
  return pointed;
}

// Returns each node's room for blocks.
std::vector<Rect> draw_nodes(Frame& frame, const ClusterLayout& layout) {
  Ui& ui = frame.ui;
  for (RackId rack = 0; rack < count_of(layout.rack_labels); ++rack) {
    ui.outline(layout.racks[rack], frame.theme.border, 8);
    const Rect name = Rect(layout.rack_labels[rack]).take_top(22);
    ui.text(name, rack_name(rack), Font::body_bold, frame.theme.ink);
    ui.explain(name, "Rack", glossary::rack);
  }
  std::vector<Rect> rooms;
  for (const Rect rect : layout.nodes) {
    ui.fill(rect, frame.theme.inset, rect.h > 20 ? 6 : 0);
    Rect inside = rect.h > 56 ? rect.inset(8, 5) : rect;
    if (rect.h > 56)
      ui.text(inside.take_top(20, 2), node_name(count_of(rooms)), Font::small_bold, frame.theme.ink);
    rooms.push_back(inside);
  }
  return rooms;
}

void draw_replicas(Frame& frame, const std::vector<Rect>& rooms, const Replicas& blocks, int current) {
  std::vector<int> held(rooms.size());
  const auto columns_of = [&](NodeId node) { return std::max(1, how_many_fit(rooms[node].w, cell)); };
  const auto places_of = [&](NodeId node) {
    return columns_of(node) * std::max(1, how_many_fit(rooms[node].h, cell - 4));
  };
  for (int block = 0; block < count_of(blocks); ++block) {
    for (int hop = 0; hop < count_of(blocks[block]); ++hop) {
      const NodeId node = blocks[block][hop];
      const double written = frame.session.files().written(block, hop);
      if (written == 0 || node >= count_of(rooms) || held[node]++ >= places_of(node)) continue;
      const int place = held[node] - 1;
      const Rect rect{rooms[node].x + times(place % columns_of(node), cell),
                      rooms[node].y + times(place / columns_of(node), cell - 4), cell - 3, cell - 7};
      draw_block(frame, rect.within(rooms[node]), block, written, block == current);
    }
  }
  for (NodeId node = 0; node < count_of(rooms); ++node) {
    if (held[node] > places_of(node) && rooms[node].w > 130)
      frame.ui.text({rooms[node].x + 60, rooms[node].y - 22, rooms[node].w - 60, 20},
                    counted(held[node], "block"), Font::small, frame.theme.muted, Align::right);
  }
}

void draw_pipeline(Frame& frame, const ClusterLayout& layout, const std::vector<NodeId>& nodes, int block) {
  const Color color = frame.theme.of_reducer(block);
  for (int hop = 1; hop < count_of(nodes); ++hop) {
    const double written = frame.session.files().written(block, hop);
    if (written == 0 || std::max(nodes[hop - 1], nodes[hop]) >= count_of(layout.nodes)) continue;
    const std::optional<Route> route = route_between(layout, nodes[hop - 1], nodes[hop]);
    if (!route) continue;
    frame.ui.curve(route->from, route->bend_from, route->bend_to, route->to, color, 2.5F);
    frame.ui.circle(route->at(static_cast<float>(written)), 5.5F, color);
  }
}

}  // namespace

void draw_blocks_on_cluster(Frame& frame, Rect area, FilesState& state) {
  Ui& ui = frame.ui;
  const FileBrowser& files = frame.session.files();
  const std::optional<FileBrowser::OpenFile>& file = files.snapshot().file;
  const Topology& topology = files.snapshot().topology;
  const int blocks = file ? count_of(file->replicas) : 0;
  area = file ? titled_panel(ui, area, last_name(file->status.path),
                             fmt::format("{} in {}, replication {}", byte_size(file->status.size),
                                         counted(blocks, "block"), file->status.replication))
              : titled_panel(ui, area, "Blocks and replicas");
  Rect strip = area.take_top(26, 6);
  const Rect sentence = area.take_top(22, 6);
  const ClusterLayout layout = lay_out_cluster(topology, area);
  const std::vector<Rect> rooms = draw_nodes(frame, layout);
  if (blocks == 0) {
    ui.text(strip, file ? "An empty file has no blocks." : "Choose a file to see where its blocks are.",
            Font::body, frame.theme.muted);
    return;
  }
  const std::string_view label = "Watch the write";
  if (button(ui, "watch write", strip.take_right(button_width(ui, label), 10), label))
    frame.ask([](Session& session) { session.files().replay_write(); });
  int& current = state.chosen_block;
  current = std::clamp(current, 0, blocks - 1);
  for (int block = 0; files.is_writing() && block < blocks && files.written(block, 0) > 0; ++block)
    current = block;
  current = draw_strip(frame, strip, *file, current).value_or(current);
  const std::string full = pipeline_sentence(*file, current, topology);
  ui.text(sentence, ui.width_of(full, Font::small) > sentence.w ? full.substr(0, full.rfind(". ") + 1) : full,
          Font::small, frame.theme.muted);
  draw_replicas(frame, rooms, file->replicas, current);
  draw_pipeline(frame, layout, file->replicas[current], current);
}

}  // namespace mrlab::viz
