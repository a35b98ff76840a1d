#pragma once

#include <span>

#include "viz/model/cluster_layout.h"
#include "viz/views/frame.h"

namespace mrlab::viz {

// The transfers and the copies of replicas that are under way, over the Cluster view's nodes.
void draw_cluster_arrows(Frame& frame, const ClusterLayout& layout, std::span<const SpanId> running);

}  // namespace mrlab::viz
