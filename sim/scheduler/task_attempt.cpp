#include "scheduler/task_attempt.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include "base/numbers.h"
#include "hdfs/placement.h"
#include "scheduler/shuffle.h"
#include "scheduler/stage.h"

namespace mrlab {
namespace {

// Reading counts for this much of a map's progress when it also has to sort.
constexpr double reading_weight = 0.667;

class AttemptPlayer : public std::enable_shared_from_this<AttemptPlayer> {
 public:
  AttemptPlayer(World& world, JobState& job, const Attempt& attempt, std::function<void(AttemptId)> done)
      : world_(world),
        job_(job),
        attempt_(attempt),
        id_(job.begin_attempt(attempt)),
        done_(std::move(done)) {}

  void start() {
    play(Stage::computing(Phase::start, world_.cluster.task_start_seconds), &AttemptPlayer::begin_work);
  }

 private:
  using Continuation = void (AttemptPlayer::*)();

  Action continue_with(Continuation next) {
    return [self = shared_from_this(), next] { ((*self).*next)(); };
  }
  void play(Stage stage, Continuation next) {
    play_stage(world_, id_, std::move(stage), continue_with(next));
  }

  void begin_work() {
    if (!attempt_.task) {
      commit();
      return;
    }
    if (world_.timeline.attempts[id_].failure) {
      // How far it got is not known.
      play(Stage::computing(attempt_.kind == TaskKind::map ? Phase::map : Phase::reduce,
                            world_.cluster.phase_warm_up_seconds),
           &AttemptPlayer::finish);
      return;
    }
    const Task& task = world_.work.tasks[*attempt_.task];
    next_operation_ = task.first_operation;
    end_operation_ = task.first_operation + task.operation_count;
    report_later();
    if (attempt_.kind == TaskKind::map) {
      next_operation();
    } else {
      // The pending report keeps this alive.
      shuffle_.emplace(world_, job_, id_, [this] {
        next_operation_ = shuffle_->next_operation();
        next_operation();
      });
    }
  }

  void next_operation() {
    if (next_operation_ == end_operation_) {
      commit();
      return;
    }
    const OperationId id = next_operation_++;
    const Operation& operation = world_.work.operations[id];
    Stage stage = Stage::of_operation(world_, id);
    advance_progress(operation, stage.processor_seconds);
    if (operation.kind == OperationKind::map) stage.reads = read_input(operation.bytes_in);
    if (next_operation_ == end_operation_) stage.writes = write_files();
    play(std::move(stage), &AttemptPlayer::next_operation);
  }

  void commit() {
    play(Stage::waiting(Phase::commit, world_.cluster.commit_seconds), &AttemptPlayer::finish);
  }

  void finish() {
    has_ended_ = true;
    job_.end_attempt(id_);
    done_(id_);
  }

  std::vector<Transfer> read_input(std::int64_t bytes) {
    const Split& split = world_.work.splits[*attempt_.task];
    const Layout& layout = world_.hdfs.layout();
    std::vector<Transfer> reads;
    while (bytes > 0) {
      // An input format of the job's own may read more than its split can account for.
      const bool is_in_first_range =
          split.offset + bytes_read_ <
          (split.description.empty() ? layout.files[split.file].size : split.offset + split.length);
      if (!is_in_first_range && next_further_block_ == split.further_blocks.size()) break;
      const BlockId id = is_in_first_range ? layout.files[split.file].block_at(split.offset + bytes_read_)
                                           : split.further_blocks[next_further_block_++];
      const Block& block = layout.blocks[id];
      const std::int64_t offset = is_in_first_range ? split.offset + bytes_read_ : block.offset;
      if (open_block_ != id) {
        open_block_ = id;
        open_replica_ =
            nearest_replica(world_.topology, block.replicas, attempt_.node, world_.replica_choice);
      }
      const std::int64_t taken = std::min(bytes, block.offset + block.length - offset);
      reads.push_back({0, TransferKind::read, open_replica_, {attempt_.node}, id, {}, taken, {}, {}});
      bytes -= taken;
      bytes_read_ += taken;
    }
    return reads;
  }

  std::vector<Transfer> write_files() {
    const Layout& layout = world_.hdfs.layout();
    const BlockId first_block = count_of(layout.blocks);
    for (const PartFile& part : world_.request.job.files[*attempt_.task]) {
      world_.hdfs.create(Path(world_.request.output_folder) / part.name, part.content,
                         world_.settings.block_size, world_.settings.replication, attempt_.node);
    }
    std::vector<Transfer> writes;
    for (BlockId id = first_block; id < count_of(layout.blocks); ++id) {
      const Block& block = layout.blocks[id];
      writes.push_back({0, TransferKind::write, attempt_.node, block.replicas, id, {}, block.length, {}, {}});
    }
    return writes;
  }

  // A map's progress is its reading, then its merge. A reducer's is a third each for fetching, merging,
  // reducing.
  void advance_progress(const Operation& operation, double expected_seconds) {
    const bool was_shuffling = shuffle_ && progress_to_ == 0;
    progress_from_ = progress_to_;
    operation_start_ = world_.now();
    operation_seconds_ = expected_seconds;
    const int operations_left = end_operation_ - next_operation_;
    if (operation.kind == OperationKind::map) {
      const double read = ratio(bytes_read_ + operation.bytes_in, world_.work.splits[*attempt_.task].length);
      progress_to_ = std::min(read, 1.0) * (world_.work.reduces > 0 ? reading_weight : 1);
    } else if (operation.kind == OperationKind::reduce) {
      progress_from_ = 2.0 / 3;
      progress_to_ = 1;
    } else if (shuffle_) {
      progress_from_ = std::max(progress_from_, 1.0 / 3);
      progress_to_ = progress_from_ + (2.0 / 3 - progress_from_) / operations_left;
    } else if (operation.kind != OperationKind::spill) {
      progress_to_ += (1 - progress_to_) / (operations_left + 1);
    }
    // A reducer also reports when it moves from one third to the next.
    if (was_shuffling || operation.kind == OperationKind::reduce)
      job_.report_progress(*attempt_.task, progress_from_);
  }

  double progress() const {
    if (shuffle_ && progress_to_ == 0) return shuffle_->fraction_fetched() / 3;
    const double done = ratio(to_seconds(world_.now() - operation_start_), operation_seconds_);
    return std::lerp(progress_from_, progress_to_, std::min(done, 1.0));
  }

  void report_later() {
    world_.after(world_.cluster.progress_report_seconds, continue_with(&AttemptPlayer::report));
  }

  void report() {
    if (has_ended_) return;
    job_.report_progress(*attempt_.task, progress());
    report_later();
  }

  World& world_;
  JobState& job_;
  Attempt attempt_;
  AttemptId id_;
  std::function<void(AttemptId)> done_;
  bool has_ended_ = false;

  OperationId next_operation_ = 0;
  OperationId end_operation_ = 0;
  std::optional<Shuffle> shuffle_;
  std::int64_t bytes_read_ = 0;
  std::size_t next_further_block_ = 0;
  std::optional<BlockId> open_block_;
  NodeId open_replica_ = 0;

  // The current operation takes the task's progress from one value to the other.
  double progress_from_ = 0;
  double progress_to_ = 0;
  SimTime operation_start_{};
  double operation_seconds_ = 0;
};

}  // namespace

void play_attempt(World& world, JobState& job, const Attempt& attempt, std::function<void(AttemptId)> done) {
  std::make_shared<AttemptPlayer>(world, job, attempt, std::move(done))->start();
}

}  // namespace mrlab
