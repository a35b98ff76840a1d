#include "scheduler/task_attempt.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "base/numbers.h"
#include "scheduler/shuffle.h"
#include "scheduler/stage.h"

namespace mrlab {
namespace {

// Reading counts for this much of a map's progress when it also has to sort.
constexpr double reading_weight = 0.667;

class AttemptPlayer {
 public:
  AttemptPlayer(World& world, JobState& job, AttemptId id)
      : world_(world),
        job_(job),
        attempt_(world.timeline.attempts[id]),
        id_(id),
        hdfs_(world, job.name_node(), id, [this](BlockId block) {
          world_.timeline.attempts[id_].missing_block = block;
          job_.end_attempt(id_, Mishap::missing_block);
        }) {}

  void start() { play(Stage::starting(world_.cluster.task_start_seconds), &AttemptPlayer::begin_work); }

 private:
  using Continuation = void (AttemptPlayer::*)();

  Action continue_with(Continuation next) {
    return [this, next] { (this->*next)(); };
  }
  StageProgress play(Stage stage, Continuation next) {
    stage.hdfs = &hdfs_;
    return play_stage(world_, id_, std::move(stage), continue_with(next));
  }

  void begin_work() {
    if (!attempt_.task) {
      commit();
      return;
    }
    if (attempt_.failure || job_.is_doomed(id_)) {
      // How far it got is not known.
      play(Stage::computing(attempt_.kind == TaskKind::map ? Phase::map : Phase::reduce,
                            world_.cluster.phase_warm_up_seconds),
           &AttemptPlayer::crash);
      return;
    }
    const Task& task = world_.work.tasks[*attempt_.task];
    next_operation_ = task.first_operation;
    end_operation_ = task.first_operation + task.operation_count;
    report_later();
    if (attempt_.kind == TaskKind::map) {
      next_operation();
      return;
    }
    shuffle_ =
        (world_.request.is_grouped ? make_grouped_shuffle : make_exact_shuffle)(world_, job_, id_, [this] {
          next_operation_ = shuffle_->next_operation();
          next_operation();
        });
  }

  void next_operation() {
    if (next_operation_ == end_operation_) {
      commit();
      return;
    }
    const OperationId id = next_operation_++;
    const Operation& operation = world_.work.operations[id];
    Stage stage = Stage::of_operation(world_, id);
    advance_progress(operation);
    if (operation.kind == OperationKind::map) stage.reads = read_input(operation.bytes_in);
    if (next_operation_ == end_operation_) stage.writes = write_files();
    for (const BlockPart& part : stage.writes)
      stage.processor_seconds += static_cast<double>(part.bytes) * world_.cluster.output_byte_ns / 1e9;
    operation_done_ = play(std::move(stage), &AttemptPlayer::next_operation);
  }

  // An attempt needs its master's leave to commit, and waits for as long as that takes.
  void commit() {
    const SpanId span = world_.begin_span(id_, Phase::commit);
    world_.after(id_, world_.cluster.commit_seconds, [this, span] {
      world_.when(
          id_, [this] { return job_.master().hears(attempt_.node); },
          [this, span] {
            world_.end_span(span);
            hdfs_.commit();
            job_.end_attempt(id_);
          });
    });
  }

  void crash() { job_.end_attempt(id_, attempt_.failure ? std::nullopt : std::optional(Mishap::injected)); }

  std::vector<BlockPart> read_input(std::int64_t bytes) {
    const Split& split = world_.work.splits[*attempt_.task];
    const Layout& layout = world_.hdfs.layout();
    std::vector<BlockPart> reads;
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
      const std::int64_t taken = std::min(bytes, block.offset + block.length - offset);
      reads.push_back({TransferKind::read, id, taken});
      bytes -= taken;
      bytes_read_ += taken;
    }
    return reads;
  }

  std::vector<BlockPart> write_files() {
    const auto [first, end] = job_.output_blocks(*attempt_.task, attempt_.node);
    std::vector<BlockPart> writes;
    for (BlockId id = first; id < end; ++id)
      writes.push_back({TransferKind::write, id, world_.hdfs.layout().blocks[id].length});
    return writes;
  }

  // A map's progress is its reading, then its merge. A reducer's is a third each for fetching, merging,
  // reducing.
  void advance_progress(const Operation& operation) {
    const bool was_shuffling = shuffle_ && progress_to_ == 0;
    progress_from_ = progress_to_;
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
    if (was_shuffling || operation.kind == OperationKind::reduce) job_.report_progress(id_, progress_from_);
  }

  double progress() const {
    if (shuffle_ && progress_to_ == 0) return shuffle_->fraction_fetched() / 3;
    return std::lerp(progress_from_, progress_to_, operation_done_());
  }

  void report_later() {
    world_.after(id_, world_.cluster.progress_report_seconds, continue_with(&AttemptPlayer::report));
  }

  void report() {
    job_.report_progress(id_, progress());
    report_later();
  }

  World& world_;
  JobState& job_;
  Attempt attempt_;
  AttemptId id_;
  HdfsClient hdfs_;

  OperationId next_operation_ = 0;
  OperationId end_operation_ = 0;
  std::unique_ptr<Shuffle> shuffle_;
  std::int64_t bytes_read_ = 0;
  std::size_t next_further_block_ = 0;

  // The current operation takes the task's progress from one value to the other.
  double progress_from_ = 0;
  double progress_to_ = 0;
  StageProgress operation_done_;
};

}  // namespace

void play_attempt(World& world, JobState& job, const Attempt& attempt) {
  const AttemptId id = job.begin_attempt(attempt);
  const auto player = std::make_shared<AttemptPlayer>(world, job, id);
  world.keep_while_running(id, player);
  player->start();
}

}  // namespace mrlab
