#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/narration.h"
#include "analysis/real_story.h"
#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "base/text.h"

namespace mrlab {
namespace {

std::string reason_for_map(const Recording& run, const Attempt& attempt) {
  const Split& split = run.work.splits[*attempt.task];
  if (split.hosts.empty() || split.length == 0) {
    return split.description.empty() && split.length == 0 ? "since its file is empty and any node will do"
                                                          : "since its split asks for no node";
  }
  const std::string block = block_name(run, run.layout.files[split.file].block_at(split.offset));
  if (attempt.locality == Locality::node)
    return fmt::format("which holds a replica of {}, so it is data-local", block);
  const std::string why =
      run.info.scheduler == Scheduler::yarn
          ? fmt::format("the job had let {} pass", counted(attempt.missed_offers, "offer"))
          : "no waiting map had input on this free node";
  return fmt::format("{} although {} is on {}, because {}", name_of(*attempt.locality), block,
                     listed(split.hosts, node_name), why);
}

std::string reason_for_reducer(const Recording& run, const Attempt& attempt) {
  return fmt::format(
      "the first node to offer a free {}; a reducer fetches from every map, so no node is nearer its input",
      run.info.scheduler == Scheduler::yarn ? fmt::format("{} MB", attempt.memory_mb) : "reduce slot");
}

std::string describe_read(const Recording& run, const Transfer& read) {
  const std::array places = {"its own disk", "the nearest replica, in its rack",
                             "the nearest replica, in another rack"};
  const Locality locality = run.info.topology().locality(read.source, read.targets[0]);
  return fmt::format("{} from {} ({})", block_name(run, *read.block), node_name(read.source),
                     places[static_cast<int>(locality)]);
}

}  // namespace

std::string explain_placement(const Replay& replay, AttemptId id) {
  const Recording& run = replay.run();
  const Attempt& attempt = run.timeline.attempts[id];
  if (run.info.is_real()) return explain_real_placement(run, attempt);
  const std::string starts =
      fmt::format("{} starts on {}", capitalized(attempt_name(run, attempt)), node_name(attempt.node));
  if (attempt.outcome == Outcome::never_started)
    return capitalized(attempt_name(run, attempt)) + " was not run, because the job failed.";
  if (attempt.purpose == Purpose::backup)
    return starts + " as a backup, because the running attempt is so slow that a new one may end sooner.";
  if (attempt.number > 0 && attempt.task) {
    const std::span<const AttemptId> all = replay.index().attempts_of_task[*attempt.task];
    const auto setback = [&](AttemptId other) {
      const StepId step = replay.step_of_setback(other);
      return other < id && step <= replay.step_of(StepKind::attempt_started, id) ? step : -1;
    };
    const Attempt& before = run.timeline.attempts[*std::ranges::max_element(all, {}, setback)];
    return fmt::format("{} as attempt {}, because the one before it {}{}.", starts, attempt.number + 1,
                       before.outcome == Outcome::killed ? "was killed" : "failed",
                       before.mishap ? ": " + explain_setback(run, before) : "");
  }
  if (attempt.number > 0) {
    return fmt::format(
        "A new application master starts on {}. It keeps the tasks that had finished, and runs the others "
        "again.",
        node_name(attempt.node));
  }
  switch (attempt.kind) {
    case TaskKind::map:
      return fmt::format("{}, {}.", starts, reason_for_map(run, attempt));
    case TaskKind::reduce:
      return fmt::format("{}, {}.", starts, reason_for_reducer(run, attempt));
    case TaskKind::master:
      return fmt::format(
          "The application master starts on {}, the first node to send a heartbeat, and will ask for a "
          "container for each task.",
          node_name(attempt.node));
    case TaskKind::setup:
      return starts + " and makes the temporary output folder, before any map may run.";
    case TaskKind::cleanup:
      break;
  }
  return starts + " and commits the job’s output, now that every task is done.";
}

std::string explain_replicas(const Replay& replay, AttemptId id) {
  const Timeline& timeline = replay.timeline();
  std::vector<TransferId> reads;
  std::optional<TransferId> first_write;
  for (const SpanId span : replay.index().spans_of_attempt[id]) {
    for (const TransferId transfer : replay.index().transfers_of_span[span]) {
      const Transfer& moved = timeline.transfers[transfer];
      const bool is_new_block = reads.empty() || timeline.transfers[reads.back()].block != moved.block;
      if (moved.kind == TransferKind::read && is_new_block) reads.push_back(transfer);
      if (moved.kind == TransferKind::write && !first_write) first_write = transfer;
    }
  }
  if (!reads.empty()) {
    return fmt::format("It reads {}.", listed(reads, [&](TransferId read) {
                         return describe_read(replay.run(), timeline.transfers[read]);
                       }));
  }
  if (!first_write) return "";
  const Transfer& write = timeline.transfers[*first_write];
  return fmt::format("It writes {} down a pipeline to {}.", block_name(replay.run(), *write.block),
                     listed(write.targets, node_name));
}

}  // namespace mrlab
