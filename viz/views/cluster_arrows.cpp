#include "viz/views/cluster_arrows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "viz/views/views.h"

namespace mrlab::viz {
namespace {

constexpr int most_transfers_drawn = 150;
constexpr int most_transfers_labelled = 6;

class ArrowPainter {
 public:
  ArrowPainter(Frame& frame, const ClusterLayout& layout) : frame_(frame), layout_(layout) {}

  void paint(std::span<const SpanId> running) {
    // In a large cluster, only the focused attempt's arrows can be told apart.
    const bool is_large = replay_.run().info.nodes > most_nodes_in_detail;
    const std::vector<TransferId> flying = transfers_in_flight(
        replay_, is_large ? replay_.index().spans_of_attempt[frame_.session.focus()] : running, time_,
        most_transfers_drawn);
    const std::vector<const Incident*> copies =
        copies_in_flight(replay_, time_, is_large ? 0 : most_transfers_drawn);
    if (flying.empty() && copies.empty())
      ui_.text(layout_.network,
               replay_.run().info.is_real() ? "A history has no reads, fetches or writes."
                                            : "Nothing is being read, fetched or written.",
               Font::small, theme_.muted, Align::center);
    for (const TransferId id : flying)
      draw_transfer(timeline_.transfers[id], count_of(flying) <= most_transfers_labelled);
    for (const Incident* copy : copies) draw_copy(*copy, count_of(copies) <= most_transfers_labelled);
  }

 private:
  void draw_transfer(const Transfer& transfer, bool is_labelled) {
    const TaskId task = *timeline_.attempts[timeline_.spans[transfer.span].attempt].task;
    const Color color = theme_.of(transfer.kind);
    const bool is_lit = path_ != nullptr && path_->has_task(task) &&
                        (transfer.maps.empty() || std::ranges::any_of(transfer.maps, [this](TaskId map) {
                           return path_->has_task(map);
                         }));
    const auto done =
        static_cast<float>(ratio((time_ - transfer.start).count(), (transfer.end - transfer.start).count()));
    NodeId sender = transfer.source;
    for (const NodeId target : transfer.targets) {
      const std::optional<Route> route = route_between(layout_, std::exchange(sender, target), target);
      if (!route) continue;
      draw_arrow(*route, color, is_lit, done);
      if (is_labelled)
        draw_tag(*route,
                 fmt::format("{} {}{}", name_of(transfer.kind), frame_.about(), byte_size(transfer.bytes)),
                 color);
    }
  }

  void draw_copy(const Incident& copy, bool is_labelled) {
    const std::optional<Route> route = route_between(layout_, *copy.source, copy.node);
    if (!route) return;
    draw_arrow(*route, theme_.accent, false,
               static_cast<float>(ratio((time_ - copy.since).count(), (copy.at - copy.since).count())));
    if (is_labelled) draw_tag(*route, "copy " + short_block_name(replay_, *copy.block), theme_.accent);
  }

  void draw_tag(const Route& route, const std::string& label, Color color) {
    const Point middle = route.at(0.5F);
    const Canvas::Overlay above(ui_);
    const Rect tag = Rect{middle.x, middle.y, 0, 0}.centered(ui_.width_of(label, Font::tiny) + 12, 18);
    if (std::ranges::any_of(tags_, [&](const Rect& other) { return !tag.within(other).is_empty(); })) return;
    tags_.push_back(tag);
    ui_.fill(tag, color, 9);
    ui_.text(tag, label, Font::tiny, color.ink(), Align::center);
  }

  void draw_arrow(const Route& route, Color color, bool is_lit, float done) {
    const float thickness = layout_.network.is_empty() ? 1.5F : 3.0F;
    if (is_lit) ui_.curve(route.from, route.bend_from, route.bend_to, route.to, theme_.ink, thickness + 3);
    ui_.curve(route.from, route.bend_from, route.bend_to, route.to, color, thickness);
    const float size =
        2.2F * thickness / std::hypot(route.to.x - route.bend_to.x, route.to.y - route.bend_to.y);
    const Point way = {(route.to.x - route.bend_to.x) * size, (route.to.y - route.bend_to.y) * size};
    ui_.triangle({route.to.x + way.x, route.to.y + way.y},
                 {route.to.x - way.x - way.y, route.to.y - way.y + way.x},
                 {route.to.x - way.x + way.y, route.to.y - way.y - way.x}, color);
    if (done < 1) ui_.circle(route.at(done), 1.8F * thickness, color);
  }

  Frame& frame_;
  const ClusterLayout& layout_;
  Ui& ui_ = frame_.ui;
  const Theme& theme_ = frame_.theme;
  const Replay& replay_ = frame_.replay();
  const Timeline& timeline_ = replay_.timeline();
  const KeyPath* path_ = frame_.session.path();
  SimTime time_ = frame_.session.playhead().time;
  std::vector<Rect> tags_;
};

}  // namespace

void draw_cluster_arrows(Frame& frame, const ClusterLayout& layout, std::span<const SpanId> running) {
  ArrowPainter(frame, layout).paint(running);
}

}  // namespace mrlab::viz
