#include "scheduler/stage.h"

#include <cmath>
#include <memory>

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

double processor_seconds_of(const Operation& operation, const ClusterSpec& cluster) {
  // A sort compares each record about log2(records) times, and a merge log2(inputs) times.
  const std::int64_t ordered =
      operation.kind == OperationKind::spill ? operation.records_in : operation.inputs;
  const double comparisons = static_cast<double>(operation.records_in) *
                             std::log2(static_cast<double>(std::max<std::int64_t>(ordered, 1)));
  const auto records = static_cast<double>(operation.records_in + operation.records_out + operation.calls);
  const auto bytes = static_cast<double>(operation.bytes_in + operation.bytes_out);
  const double nanoseconds =
      comparisons * cluster.comparison_ns + records * cluster.record_ns + bytes * cluster.byte_ns;
  return cluster.operation_seconds + (operation.number == 0 ? cluster.phase_warm_up_seconds : 0) +
         nanoseconds / 1e9;
}

class StagePlayer : public std::enable_shared_from_this<StagePlayer> {
 public:
  StagePlayer(World& world, AttemptId attempt, Stage stage, Action done)
      : world_(world),
        node_(world.timeline.attempts[attempt].node),
        span_(world.begin_span(attempt, stage.phase, stage.operation)),
        stage_(std::move(stage)),
        done_(std::move(done)) {}

  void start() {
    world_.timeline.spans[span_].processor_time = from_seconds(stage_.processor_seconds);
    world_.after(stage_.wait_seconds, begin_part());
    if (stage_.processor_seconds > 0) {
      world_.resources.start(Hardware::compute(node_, stage_.processor_seconds), begin_part());
    }
    if (stage_.local_disk_bytes > 0) {
      Demand demand = Hardware::use_disk(node_, static_cast<double>(stage_.local_disk_bytes));
      demand.max_rate = streaming_rate(stage_.local_disk_bytes);
      world_.resources.start(std::move(demand), begin_part());
    }
    for (const std::span<Transfer> transfers : {std::span(stage_.reads), std::span(stage_.writes)}) {
      std::int64_t bytes = 0;
      for (const Transfer& transfer : transfers) bytes += transfer.bytes;
      if (bytes > 0) play_transfers(transfers, streaming_rate(bytes), begin_part());
    }
  }

 private:
  double streaming_rate(std::int64_t bytes) const {
    return stage_.processor_seconds > 0 ? static_cast<double>(bytes) / stage_.processor_seconds
                                        : Demand().max_rate;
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

  void play_transfers(std::span<Transfer> transfers, double rate, const Action& done) {
    if (transfers.empty()) {
      done();
      return;
    }
    Transfer& transfer = transfers.front();
    transfer.span = span_;
    const auto bytes = static_cast<double>(transfer.bytes);
    Demand demand = transfer.kind == TransferKind::read
                        ? world_.hardware.read(transfer.source, node_, bytes)
                        : world_.hardware.write(node_, transfer.targets, bytes);
    demand.max_rate = rate;
    world_.transfer(std::move(transfer), 0, std::move(demand),
                    [this, transfers, rate, done] { play_transfers(transfers.subspan(1), rate, done); });
  }

  World& world_;
  NodeId node_;
  SpanId span_;
  Stage stage_;
  Action done_;
  int parts_running_ = 0;
};

}  // namespace

Stage Stage::computing(Phase phase, double seconds) {
  Stage stage;
  stage.phase = phase;
  stage.processor_seconds = seconds;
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
  Stage stage = computing(phase_of(operation.kind), processor_seconds_of(operation, world.cluster));
  stage.operation = id;
  stage.local_disk_bytes = operation.disk_read + operation.disk_written;
  return stage;
}

void play_stage(World& world, AttemptId attempt, Stage stage, Action done) {
  std::make_shared<StagePlayer>(world, attempt, std::move(stage), std::move(done))->start();
}

}  // namespace mrlab
