#include "scheduler/stage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "base/numbers.h"

namespace mrlab {
namespace {

Phase phase_of(OperationKind kind) {
  switch (kind) {
    case OperationKind::map:
      return Phase::map;
    case OperationKind::spill:
      return Phase::spill;
    case OperationKind::reduce:
      return Phase::reduce;
    default:
      return Phase::merge;
  }
}

double processor_seconds_of(const Operation& operation, const World& world) {
  const ClusterSpec& cluster = world.cluster;
  // A map's merge without a partition is estimated, and stands for those of all the partitions.
  const bool is_of_all = operation.task < world.work.maps && operation.inputs > 0 && !operation.partition;
  const int stands_for = is_of_all ? world.work.reduces : 1;
  // A sort compares each record about log2(records) times, and a merge log2(inputs) times.
  const std::int64_t ordered =
      operation.kind == OperationKind::spill ? operation.records_in : operation.inputs;
  const double comparisons = static_cast<double>(operation.records_in) *
                             std::log2(static_cast<double>(std::max<std::int64_t>(ordered, 1)));
  const auto records = static_cast<double>(operation.records_in + operation.records_out + operation.calls);
  const auto bytes = static_cast<double>(operation.bytes_in + operation.bytes_out);
  const double nanoseconds =
      comparisons * cluster.comparison_ns + records * cluster.record_ns + bytes * cluster.byte_ns;
  return cluster.operation_seconds * stands_for +
         (operation.number == 0 ? cluster.phase_warm_up_seconds : 0) + nanoseconds / 1e9;
}

std::int64_t bytes_of(std::span<const BlockPart> parts) {
  std::int64_t bytes = 0;
  for (const BlockPart& part : parts) bytes += part.bytes;
  return bytes;
}

class StagePlayer : public std::enable_shared_from_this<StagePlayer> {
 public:
  StagePlayer(World& world, AttemptId attempt, Stage stage, Action done)
      : world_(world),
        attempt_(attempt),
        node_(world.timeline.attempts[attempt].node),
        span_(world.begin_span(attempt, stage.phase, stage.operation)),
        stage_(std::move(stage)),
        done_(std::move(done)) {}

  void start() {
    const double compiling = stage_.cold_seconds * (world_.cluster.start_cores - 1);
    world_.timeline.spans[span_].processor_time = from_seconds(stage_.processor_seconds + compiling);
    if (stage_.operation) world_.watch_span(span_, [this] { return fraction_done(); });
    world_.after(attempt_, stage_.wait_seconds, begin_part());
    if (stage_.processor_seconds > 0) {
      flows_[0] = world_.use(attempt_, Hardware::compute(node_, stage_.processor_seconds), begin_part());
    }
    if (compiling > 0) {
      Demand demand = Hardware::compute(node_, compiling);
      demand.max_rate = world_.cluster.start_cores - 1;
      world_.use(attempt_, std::move(demand), begin_part());
    }
    if (stage_.local_disk_bytes > 0) {
      Demand demand = Hardware::use_disk(node_, static_cast<double>(stage_.local_disk_bytes));
      demand.max_rate = streaming_rate(stage_.local_disk_bytes);
      flows_[1] = world_.use(attempt_, std::move(demand), begin_part());
    }
    for (const std::span<BlockPart> parts : {std::span(stage_.reads), std::span(stage_.writes)}) {
      if (const std::int64_t bytes = bytes_of(parts); bytes > 0)
        move_parts(parts, streaming_rate(bytes), begin_part());
    }
  }

  double fraction_done() const {
    double left = 0;
    for (const FairShare::Handle flow : flows_) left = std::max(left, world_.resources.fraction_left(flow));
    for (const std::span<const BlockPart> parts : {std::span(stage_.reads), std::span(stage_.writes)}) {
      if (parts.empty()) continue;
      const TransferKind kind = parts.front().kind;
      const std::span<const BlockPart> unmoved = unmoved_[kind == TransferKind::write ? 1 : 0];
      const double bytes_left =
          unmoved.empty() ? 0
                          : stage_.hdfs->bytes_left(kind) + static_cast<double>(bytes_of(unmoved.subspan(1)));
      left = std::max(left, ratio(bytes_left, bytes_of(parts)));
    }
    return 1 - left;
  }

 private:
  double streaming_rate(std::int64_t bytes) const {
    return stage_.processor_seconds > 0 ? static_cast<double>(bytes) / stage_.processor_seconds : unlimited;
  }

  // Returns the action that ends the part.
  Action begin_part() {
    ++parts_running_;
    return [self = shared_from_this()] {
      if (--self->parts_running_ > 0) return;
      self->world_.end_span(self->span_);
      self->done_();
    };
  }

  void move_parts(std::span<const BlockPart> parts, double rate, const Action& done) {
    std::span<const BlockPart>& unmoved = unmoved_[parts.front().kind == TransferKind::write ? 1 : 0];
    unmoved = parts;
    stage_.hdfs->move(parts.front(), span_, rate, [this, &unmoved, rate, done] {
      unmoved = unmoved.subspan(1);
      unmoved.empty() ? done() : move_parts(unmoved, rate, done);
    });
  }

  World& world_;
  AttemptId attempt_;
  NodeId node_;
  SpanId span_;
  Stage stage_;
  Action done_;
  std::array<FairShare::Handle, 2> flows_;
  std::array<std::span<const BlockPart>, 2> unmoved_;  // to read, and to write
  int parts_running_ = 0;
};

}  // namespace

Stage Stage::computing(Phase phase, double seconds) {
  Stage stage;
  stage.phase = phase;
  stage.processor_seconds = seconds;
  return stage;
}

Stage Stage::starting(double seconds) {
  Stage stage = computing(Phase::start, seconds);
  stage.cold_seconds = seconds;
  return stage;
}

Stage Stage::waiting(Phase phase, double seconds) {
  Stage stage;
  stage.phase = phase;
  stage.wait_seconds = seconds;
  return stage;
}

Stage Stage::of_operation(const World& world, OperationId id) {
  const Operation& operation = world.work.operations[id];
  Stage stage = computing(phase_of(operation.kind), processor_seconds_of(operation, world));
  stage.operation = id;
  if (operation.number == 0) stage.cold_seconds = world.cluster.phase_warm_up_seconds;
  stage.local_disk_bytes = operation.disk_read + operation.disk_written;
  return stage;
}

StageProgress play_stage(World& world, AttemptId attempt, Stage stage, Action done) {
  const auto player = std::make_shared<StagePlayer>(world, attempt, std::move(stage), std::move(done));
  player->start();
  return [player] { return player->fraction_done(); };
}

}  // namespace mrlab
