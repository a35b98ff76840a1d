#pragma once

#include <vector>

#include "recording/replay.h"
#include "viz/model/geometry.h"

namespace mrlab::viz {

// Racks and nodes, as large as the area allows.
struct ClusterLayout {
  std::vector<Rect> racks;
  std::vector<Rect> nodes;
  std::vector<Rect> rack_labels;  // none when there is no room
  // A classroom cluster has its racks above and below a band that is kept free for transfers.
  Rect network;
};

// A cubic curve.
struct Route {
  Point from;
  Point bend_from;
  Point bend_to;
  Point to;

  Point at(float t) const;
};

// The way to draw a transfer. None within a node, unless there is a network band to loop through.
std::optional<Route> route_between(const ClusterLayout& layout, NodeId from, NodeId to);

ClusterLayout lay_out_cluster(const Topology& topology, Rect area);

// The transfers under way in `spans` at `time`, or ending just then. At most `most`.
std::vector<TransferId> transfers_in_flight(const Replay& replay, std::span<const SpanId> spans, SimTime time,
                                            int most);

// The same of the NameNode's copies.
std::vector<const Incident*> copies_in_flight(const Replay& replay, SimTime time, int most);

// The replicas on a node at `time`: all the input's, and the output's that have begun to arrive.
bool has_block_at(const Replay& replay, BlockId block, SimTime time);

// "A2": a letter for each input file and the block's number in it; "out1" for a part file's.
std::string short_block_name(const Replay& replay, BlockId block);

}  // namespace mrlab::viz
