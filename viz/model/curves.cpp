#include "viz/model/curves.h"

#include <algorithm>
#include <numeric>

namespace mrlab::viz {
namespace {

constexpr int buckets = 400;

int bucket_at(double shown_seconds, double bucket_seconds) {
  return static_cast<int>(std::clamp(shown_seconds / bucket_seconds, 0.0, buckets - 1.0));
}

}  // namespace

double Curve::mean(double from, double to) const {
  const auto first = values_.begin() + bucket_at(from, bucket_seconds_);
  const auto end = values_.begin() + bucket_at(std::max(from, to), bucket_seconds_) + 1;
  return std::accumulate(first, end, 0.0) / static_cast<double>(end - first);
}

Curves::Curves(const Replay& replay, const TimeFolds& folds) {
  const double bucket_seconds = std::max(folds.shown(replay.timeline().end), 1e-3) / buckets;
  std::vector<SimTime> edges;
  for (int edge = 0; edge <= buckets; ++edge) edges.push_back(folds.time_at(edge * bucket_seconds));
  const auto add = [&](Curve& curve, SimTime start, SimTime end, double level) {
    for (int at = bucket_at(folds.shown(start), bucket_seconds); at < buckets && edges[at] < end; ++at) {
      const SimTime shared = std::min(end, edges[at + 1]) - std::max(start, edges[at]);
      curve.values_[at] +=
          level * ratio(std::max(shared, SimTime()).count(), (edges[at + 1] - edges[at]).count());
      curve.peak_ = std::max(curve.peak_, curve.values_[at]);
    }
  };
  Curve blank;
  blank.values_.resize(buckets);
  blank.bucket_seconds_ = bucket_seconds;
  rates_.fill(blank);
  attempts_.fill(blank);

  for (const Transfer& transfer : replay.timeline().transfers) {
    add(rates_[static_cast<int>(transfer.kind)], transfer.start, transfer.end,
        ratio(transfer.bytes, to_seconds(transfer.end - transfer.start)));
  }
  for (const Span& span : replay.timeline().spans) {
    if (span.in_background) continue;
    add(attempts_[static_cast<int>(span.phase)], span.start, span.end, 1);
    add(blank, span.start, span.end, 1);
  }
  most_attempts_ = blank.peak_;
}

}  // namespace mrlab::viz
