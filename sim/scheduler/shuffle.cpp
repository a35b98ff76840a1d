#include "scheduler/shuffle.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/numbers.h"
#include "scheduler/stage.h"

namespace mrlab {
namespace {

constexpr double first_penalty_seconds = 10;
constexpr double penalty_growth = 1.3;
constexpr double longest_penalty_seconds = 60;
constexpr int most_failed_outputs = 5;

}  // namespace

Shuffle::Shuffle(World& world, JobState& job, AttemptId attempt, Action done)
    : world_(world),
      job_(job),
      attempt_(attempt),
      node_(world.timeline.attempts[attempt].node),
      partition_(*world.timeline.attempts[attempt].task - world.work.maps),
      span_(world.begin_span(attempt, Phase::shuffle)),
      is_taken_(world.work.maps),
      done_(std::move(done)),
      next_merge_(world.work.tasks[world.work.reduce_task(partition_)].first_operation),
      last_fetch_(world.now()) {
  for (TaskId map = 0; !world.work.is_estimated() && map < world.work.maps; ++map)
    ++segments_awaited_[*world.work.segment(map, partition_).merged_by];
  world.after(attempt, world.cluster.phase_warm_up_seconds, [this] { poll(); });
}

double Shuffle::fraction_fetched() const { return ratio(maps_fetched_, world_.work.maps); }

void Shuffle::poll() {
  if (has_ended_) return;
  if (!is_done()) world_.after(attempt_, world_.cluster.shuffle_poll_seconds, [this] { poll(); });
  if (job_.master().hears(node_)) polled(std::exchange(outputs_known_, count_of(job_.map_outputs())));
  merge_or_finish();
}

void Shuffle::connect(NodeId node, const std::vector<int>& outputs, Action connected,
                      std::function<void(double)> failed) {
  const auto timed_out = [this, node, outputs, failed = std::move(failed), since = world_.now()] {
    if (is_done()) return;
    world_.note({IncidentKind::fetch_failed, node, {}, attempt_, {}, static_cast<double>(outputs.size())},
                since);
    int failures = 0;
    bool gives_up = false;
    for (const int index : outputs) {
      failures = std::max(failures, ++failures_[index]);
      if (job_.master().hears(node_)) job_.report_failed_fetch(index);
      gives_up |= failures >= std::max(30, world_.work.maps / 10) || is_hopeless();
      ++failure_count_;
    }
    if (!world_.is_running(attempt_)) return;
    if (gives_up) {
      job_.end_attempt(attempt_, Mishap::shuffle_stalled);
      return;
    }
    double penalty = first_penalty_seconds;
    for (; failures > 0; --failures) penalty = std::min(penalty * penalty_growth, longest_penalty_seconds);
    failed(penalty);
  };
  world_.when(
      attempt_, [this, node] { return job_.can_fetch(node, node_); },
      [this, connected = std::move(connected)] {
        if (!is_done()) connected();
      },
      world_.settings.fetch_timeout_ms / 1000.0, timed_out);
}

// Hadoop's check of a reducer's health, which does not yet count the failure at hand.
bool Shuffle::is_hopeless() const {
  const int maps = world_.work.maps;
  const int failed_outputs = count_of(failures_);
  const double busy_seconds =
      std::max(to_seconds(last_fetch_ - world_.timeline.spans[span_].start), job_.longest_map_seconds());
  const bool is_stalled = 2 * to_seconds(world_.now() - last_fetch_) >= busy_seconds;
  return (failed_outputs >= std::min(maps, most_failed_outputs) || failed_outputs == maps - maps_fetched_) &&
         failure_count_ >= maps_fetched_ && (2 * maps_fetched_ < maps || is_stalled);
}

void Shuffle::fetched(int index) {
  ++maps_fetched_;
  last_fetch_ = world_.now();
  if (!failures_.empty()) failures_.erase(index);
  if (!world_.work.is_estimated()) --segments_awaited_[*segment_of(index).merged_by];
}

// Estimated work does not say which segments a merge reads, only how many.
bool Shuffle::has_inputs_of(OperationId merge) {
  if (!world_.work.is_estimated()) return segments_awaited_[merge] == 0;
  const Operation& operation = world_.work.operations[merge];
  const bool reads_segments =
      operation.kind == OperationKind::memory_merge || world_.work.reducer_shares[partition_].to_disk;
  const int needed = segments_merged_ + (reads_segments ? operation.inputs : 0);
  if (maps_fetched_ < needed && !is_done()) return false;
  segments_merged_ = needed;
  return true;
}

void Shuffle::merge_or_finish() {
  if (is_merging_ || has_ended_) return;
  if (!world_.work.operations[next_merge_].is_during_shuffle()) {
    if (!is_done()) return;
    has_ended_ = true;
    world_.end_span(span_);
    done_();
  } else if (has_inputs_of(next_merge_)) {
    is_merging_ = true;
    play_stage(world_, attempt_, Stage::of_operation(world_, next_merge_++), [this] {
      is_merging_ = false;
      merge_or_finish();
    });
  }
}

}  // namespace mrlab
