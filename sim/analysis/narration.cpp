#include "analysis/narration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/real_story.h"
#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "base/utf8.h"
#include "mapreduce/codec.h"

namespace mrlab {
namespace {

class Narrator {
 public:
  Narrator(const Replay& replay, const Step& step)
      : replay_(replay), run_(replay.run()), work_(replay.work()), step_(step) {}

  std::string sentence() const {
    switch (step_.kind) {
      case StepKind::job_submitted:
        return submitted();
      case StepKind::attempt_started:
        return explain_placement(replay_, step_.subject);
      case StepKind::call_made:
        return called(step_.subject);
      case StepKind::pair_emitted:
        return emitted(work_.pairs[step_.subject]);
      case StepKind::buffer_sorted:
        return sorted(work_.operations[step_.subject]);
      case StepKind::operation_ended:
        return operation_ended(step_.subject);
      case StepKind::output_fetched:
        return fetched(run_.timeline.transfers[step_.subject]);
      case StepKind::attempt_ended:
        return attempt_ended();
      case StepKind::operation_repeated:
        return operation_ended(*run_.timeline.spans[step_.subject].operation);
      case StepKind::attempt_given_up:
        return set_back();
      case StepKind::incident:
        return narrate_incident(run_, run_.timeline.incidents[step_.subject]);
      case StepKind::phase_ended:
      case StepKind::progress_logged:
      case StepKind::job_ended:
        break;
    }
    return job_ended();
  }

 private:
  const Attempt& attempt() const { return run_.timeline.attempts[step_.attempt]; }
  std::string who() const { return capitalized(attempt_name(run_, attempt())); }
  static std::string pair_text(const Pair& pair) {
    return fmt::format("({}, {})", printable(pair.key, 24), printable(pair.value, 24));
  }
  std::string about() const { return work_.is_estimated() ? "about " : ""; }
  std::string amount(std::int64_t records, std::int64_t bytes) const {
    return fmt::format("{}{}, {}", about(), counted(records, "pair"), byte_size(bytes));
  }
  std::string results_of(CallId call) const {
    const std::span<const PairId> pairs = replay_.index().pairs_made_by[call];
    if (pairs.empty()) return "nothing";
    return pairs.size() == 1 ? pair_text(work_.pairs[pairs[0]]) : counted(std::ssize(pairs), "pair");
  }

  std::string submitted() const {
    std::set<FileId> files;
    for (const Split& split : work_.splits) files.insert(split.file);
    return fmt::format(
        "The job is submitted: its input, {}, is cut into {}, so it has {}, and it asks for {}.",
        work_.is_estimated() ? byte_size(run_.info.full_bytes) + " as estimated from a sample"
                             : counted(std::ssize(files), "file"),
        counted(work_.maps, "split"), counted(work_.maps, "map"),
        work_.reduces == 0 ? "no reducer" : counted(work_.reduces, "reducer"));
  }

  std::string called(CallId id) const {
    const Call& call = work_.calls[id];
    const Operation& operation = replay_.operation_of(call);
    if (call.is_whole_task) {
      return fmt::format(
          "{}{} has had all its input, and emits {} that no single record is known to have caused.", who(),
          operation.ran_combiner() ? "’s combiner" : "",
          operation.kind == OperationKind::map ? "pairs" : results_of(id));
    }
    if (operation.kind == OperationKind::map) return line_read(call);
    const std::string values = call.values > 12 ? fmt::format("its {}", counted(call.values, "value"))
                                                : fmt::format("[{}]", printable(call.value, 40));
    if (replay_.index().pairs_made_by[id].empty()) {
      return fmt::format("{}{} is given {} with {}{}.", who(), operation.ran_combiner() ? "’s combiner" : "",
                         in_quotes(call.key, 24), values, origin_of_values(id));
    }
    if (operation.kind == OperationKind::reduce) {
      return fmt::format("{} is called once for {} with {}{}, and writes {}.", who(), in_quotes(call.key, 24),
                         values, origin_of_values(id), results_of(id));
    }
    if (call.values == 1) {
      return fmt::format("{}’s combiner finds {} only once here, so it has nothing to fold and emits {}.",
                         who(), in_quotes(call.key, 24), results_of(id));
    }
    const std::string folded =
        call.values > 12 ? fmt::format("the {} of {}", counted(call.values, "value"), in_quotes(call.key, 24))
                         : fmt::format("{} {}", in_quotes(call.key, 24), values);
    return fmt::format("{}’s combiner folds {} into {}, which leaves less to {}.", who(), folded,
                       results_of(id), attempt().kind == TaskKind::map ? "write and shuffle" : "write");
  }

  std::string origin_of_values(CallId id) const {
    std::set<TaskId> tasks;
    const std::span<const PairId> pairs = replay_.index().pairs_used_by[id];
    if (std::ssize(pairs) != work_.calls[id].values) return "";
    for (const PairId pair : pairs) tasks.insert(work_.operations[work_.pairs[pair].operation].task);
    if (tasks.empty() || *tasks.rbegin() >= work_.maps) return "";
    return ", from " +
           (tasks.size() == 1 ? task_name(run_, *tasks.begin()) : counted(std::ssize(tasks), "map"));
  }

  std::string line_read(const Call& call) const {
    const Split& split = work_.splits[*attempt().task];
    const std::string line = call.value.empty() ? "an empty line" : in_quotes(call.value, 36);
    if (call.offset < 0 || !split.description.empty()) {
      return fmt::format(
          "{} reads a record and calls map() with {} and {}.", who(),
          call.key.empty() && call.offset >= 0 ? with_commas(call.offset) : in_quotes(call.key, 24),
          in_quotes(call.value, 36));
    }
    // Its offsets count unpacked bytes, and so say nothing about the split's bounds.
    if (codec_of(run_.layout.files[split.file].path) != Codec::none)
      return fmt::format("{} unpacks {} and calls map() with it.", who(), line);
    const std::int64_t end = split.offset + split.length;
    const bool is_cut = end < run_.layout.files[split.file].size && call.offset + call.length > end;
    if (is_cut && call.offset == end) {
      return fmt::format(
          "{} also reads {}, which starts exactly where its split ends, because the next map always skips "
          "its first line.",
          who(), line);
    }
    if (is_cut) {
      return fmt::format(
          "{} reads {}, going {} past the end of its split, because a line belongs to the split where it "
          "starts.",
          who(), line, byte_size(call.offset + call.length - end));
    }
    if (split.offset > 0 && call.position == 0 && replay_.operation_of(call).number == 0) {
      return fmt::format("{} skips {}, the end of a line that an earlier map reads, and calls map() with {}.",
                         who(), byte_size(call.offset - split.offset), line);
    }
    return fmt::format("{} reads {} at byte {} and calls map() with it.", who(), line,
                       with_commas(call.offset));
  }

  std::string emitted(const Pair& pair) const {
    if (!pair.partition) {
      return fmt::format("{} emits {} straight into its part file, because the job has no reducer.", who(),
                         pair_text(pair));
    }
    if (work_.reduces > 1 && !pair.hash_code) {
      return fmt::format(
          "{} emits {} into its sort buffer, bound for reduce {} because the job’s partitioner says so.",
          who(), pair_text(pair), *pair.partition);
    }
    if (work_.reduces == 1) {
      return fmt::format("{} emits {} into its sort buffer, bound for the only reducer.", who(),
                         pair_text(pair));
    }
    return fmt::format(
        "{} emits {} into its sort buffer, bound for reduce {} because its hash {} % {} is {}.", who(),
        pair_text(pair), *pair.partition, pair.hash_code.value_or(0) & 0x7FFFFFFF, work_.reduces,
        *pair.partition);
  }

  std::string sorted(const Operation& spill) const {
    if (spill.cause == SpillCause::oversized_record) {
      return fmt::format("{} skips sorting and combining for this pair, which gets a spill to itself.",
                         who());
    }
    return fmt::format("{} sorts the {} in its buffer {}, so that equal keys lie side by side.", who(),
                       counted(spill.records_in, "pair") + (work_.is_estimated() ? " or so" : ""),
                       work_.reduces > 1 ? "by reducer and then by key" : "by key");
  }

  std::string mapped(OperationId id) const {
    const Operation& stretch = work_.operations[id];
    const Task& task = work_.tasks[stretch.task];
    const bool is_last = id + 1 == task.first_operation + task.operation_count;
    const std::optional<SpillCause> cause = is_last ? std::nullopt : work_.operations[id + 1].cause;
    if (cause == SpillCause::threshold) {
      return fmt::format("{}’s buffer has reached {}, and its threshold is {}, so it must spill.", who(),
                         byte_size(work_.operations[id + 1].bytes_in), byte_size(run_.info.spill_threshold));
    }
    if (cause == SpillCause::no_room)
      return fmt::format("{}’s buffer has no room for the next pair, so it must spill.", who());
    if (cause == SpillCause::oversized_record) {
      return fmt::format("{} has a pair too large for its whole buffer of {}.", who(),
                         byte_size(run_.info.sort_buffer_size));
    }
    if (cause)
      return fmt::format("{} has reached the end of its split, so it spills what its buffer holds.", who());
    if (stretch.number == 0 && stretch.records_in == 0) {
      return fmt::format("{} has nothing to map, because no line starts inside its split.", who());
    }
    if (work_.reduces > 0)
      return fmt::format("{} has reached the end of its split, with nothing left to spill.", who());
    return wrote_part_file(stretch);
  }

  std::string wrote_part_file(const Operation& operation) const {
    if (operation.bytes_out == 0)
      return fmt::format("{} has nothing to write, so its part file is empty.", who());
    std::int64_t replicas = 0;
    for (const SpanId span : replay_.index().spans_of_attempt[step_.attempt]) {
      for (const TransferId id : replay_.index().transfers_of_span[span]) {
        const Transfer& transfer = run_.timeline.transfers[id];
        if (transfer.kind == TransferKind::write) replicas = std::ssize(transfer.targets);
      }
    }
    return fmt::format("{} has written {} to {}, and HDFS keeps {} of it.", who(),
                       about() + counted(operation.records_out, "line"),
                       part_file_name(replay_, operation.task), counted(replicas, "replica"));
  }

  std::string operation_ended(OperationId id) const {
    const Operation& operation = work_.operations[id];
    const std::string result = amount(operation.records_out, operation.bytes_out);
    const std::string files = counted(operation.inputs, "file");
    const std::string fetched = counted(operation.inputs, "fetched output");
    switch (operation.kind) {
      case OperationKind::map:
        return mapped(id);
      case OperationKind::spill:
        return fmt::format("{} writes {} to its own disk ({}), and its buffer is empty again.", who(),
                           operation_name(operation), result);
      case OperationKind::merge_pass:
        return fmt::format("{} merges {} into one ({}), because a pass can read only {} at once.", who(),
                           files, result, run_.info.sort_factor);
      case OperationKind::final_merge:
        return fmt::format("{} merges {}{} into its output{} ({}).", who(), files,
                           operation.ran_combiner() ? ", combining again," : "",
                           operation.partition ? fmt::format(" for reduce {}", *operation.partition) : "",
                           result);
      case OperationKind::memory_merge:
        return fmt::format("{} merges {} onto its disk ({}), because they filled {} of its memory.", who(),
                           fetched, result, byte_size(run_.info.shuffle_merge_threshold));
      case OperationKind::disk_merge:
        return fmt::format("{} merges its {} smallest files while it fetches, because they are piling up.",
                           who(), operation.inputs);
      case OperationKind::memory_flush:
        return fmt::format("{} merges {} into one sorted file ({}), which frees its memory for reduce().",
                           who(), fetched, result);
      case OperationKind::reduce:
        break;
    }
    return wrote_part_file(operation);
  }

  std::string fetched(const Transfer& fetch) const {
    if (fetch.grouped_maps > 0) {
      return fmt::format("{} has fetched its share of the output of {} from all over the cluster: about {}.",
                         who(), counted(fetch.grouped_maps, "more map"), byte_size(fetch.bytes));
    }
    std::int64_t records = 0;
    for (const TaskId map : fetch.maps) records += work_.segment(map, *attempt().task - work_.maps).records;
    const std::string maps = fetch.maps.size() > 3
                                 ? counted(std::ssize(fetch.maps), "map")
                                 : listed(fetch.maps, [this](TaskId map) { return task_name(run_, map); });
    const std::array routes = {"on its own node", "within its rack", "across racks"};
    return fmt::format("{} fetches its share of the output of {} from {}, {}: {}.", who(), maps,
                       node_name(fetch.source),
                       routes[static_cast<int>(run_.info.topology().locality(fetch.source, attempt().node))],
                       amount(records, fetch.bytes));
  }

  std::string set_back() const {
    const char* verdict = attempt().outcome == Outcome::failed ? "fails" : "is killed";
    if (attempt().has_finished()) {
      return fmt::format("{} had finished, but {}, so it counts as {} and must run again.", who(),
                         explain_setback(run_, attempt()), name_of(attempt().outcome));
    }
    return fmt::format("{} on {} {}, because {}.", who(), node_name(attempt().node), verdict,
                       explain_setback(run_, attempt()));
  }

  std::string attempt_ended() const {
    if (attempt().failure)
      return fmt::format("{} fails: {}.", who(), printable(work_.failures[*attempt().failure].cause, 110));
    if (attempt().mishap && !attempt().has_finished()) {
      const bool is_unseen = attempt().given_up && replay_.health().of_node(attempt().node, step_.at).is_dead;
      return is_unseen ? fmt::format("{} stops with {}, but Hadoop still takes it to be running.", who(),
                                     node_name(attempt().node))
                       : set_back();
    }
    if (attempt().purpose == Purpose::backup) {
      return fmt::format("{}’s backup on {} is done first, so it is the one attempt that commits.", who(),
                         node_name(attempt().node));
    }
    const char* place = run_.info.scheduler == Scheduler::yarn ? "container" : "slot";
    if (attempt().kind == TaskKind::map && work_.reduces > 0) {
      return fmt::format("{} is done and frees its {}; its output waits on {}’s disk to be fetched.", who(),
                         place, node_name(attempt().node));
    }
    if (attempt().task) return fmt::format("{} commits its part file and frees its {}.", who(), place);
    return fmt::format("{} is done, which the JobTracker learns at {}’s next heartbeat.", who(),
                       node_name(attempt().node));
  }

  std::string job_ended() const {
    if (const std::optional<AttemptId> fatal = run_.info.fatal_attempt) {
      const Attempt& last = run_.timeline.attempts[*fatal];
      return fmt::format("The job has failed, because {} did not succeed in {}{}.", attempt_name(run_, last),
                         counted(last.number + 1, "attempt"),
                         last.mishap ? ": " + explain_setback(run_, last) : "");
    }
    if (run_.info.status == Status::failed)
      return fmt::format("The job has failed, {}.", explain_job_failure(run_));
    return fmt::format("The job has succeeded after {}{:.1f} s, and its output is in {}.",
                       work_.is_estimated() ? "an estimated " : "", to_seconds(run_.timeline.end),
                       counted(work_.reduces > 0 ? work_.reduces : work_.maps, "part file"));
  }

  const Replay& replay_;
  const Recording& run_;
  const JobWork& work_;
  const Step& step_;
};

}  // namespace

std::string narrate(const Replay& replay, StepId step) {
  if (replay.run().info.is_real()) return narrate_real(replay, replay.steps()[step]);
  return Narrator(replay, replay.steps()[step]).sentence();
}

std::string operation_name(const Operation& operation) {
  if (operation.kind == OperationKind::final_merge) return "final merge";
  if (operation.kind == OperationKind::memory_flush) return "memory to disk";
  if (operation.kind == OperationKind::reduce) return "reduce()";
  std::string name(name_of(operation.kind));
  std::ranges::replace(name, '_', ' ');
  return fmt::format("{} {}", name, operation.number);
}

std::string block_name(const Recording& run, BlockId id) {
  const HdfsFile& file = run.layout.files[run.layout.blocks[id].file];
  const std::string name = printable(base_name(file.path), 30);
  return file.size <= file.block_size ? name : fmt::format("{} block {}", name, id - file.first_block);
}

std::string split_name(const Recording& run, TaskId map) {
  const Split& split = run.work.splits[map];
  if (!split.description.empty()) return printable(split.description, 40);
  const std::string name = printable(base_name(run.layout.files[split.file].path), 30);
  if (split.length == 0) return name + ", empty";
  if (split.length >= 1 << 20)
    return fmt::format("{}, {} from {}", name, byte_size(split.length), byte_size(split.offset));
  return fmt::format("{}, bytes {}–{}", name, with_commas(split.offset),
                     with_commas(split.offset + split.length - 1));
}

std::string part_file_name(const Replay& replay, TaskId task) {
  const std::optional<FileId> file = replay.index().file_of_task[task];
  return file ? printable(replay.run().file_uses[*file].name)
              : part_name(replay.run().info.api, replay.work().tasks[task]);
}

}  // namespace mrlab
