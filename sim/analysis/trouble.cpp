#include "analysis/trouble.h"

#include <fmt/core.h>

#include <cmath>

#include "analysis/narration.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

// HDFS numbers its blocks from here.
constexpr int first_block_number = 1'073'741'825;

std::string span_of_time(SimTime time) {
  const std::int64_t seconds = std::llround(to_seconds(time));
  return seconds >= 120 && seconds % 60 == 0 ? counted(seconds / 60, "minute") : fmt::format("{} s", seconds);
}

std::string_view scheduler_of(const Recording& run) {
  return run.info.scheduler == Scheduler::yarn ? "ResourceManager" : "JobTracker";
}

std::string narrate_slowdown(const Incident& incident) {
  std::string what = capitalized(node_name(incident.node));
  if (incident.kind != IncidentKind::node_slowed)
    what += incident.kind == IncidentKind::disk_slowed ? "’s disk" : "’s processor";
  if (incident.amount <= 1) return what + " is back to its full speed.";
  return fmt::format(
      "{} now takes {:g} times as long over its work. Nothing fails, so only slow progress shows it.", what,
      incident.amount);
}

std::string narrate_expiry(const Recording& run, const Incident& incident) {
  const auto outputs = static_cast<std::int64_t>(incident.amount);
  return fmt::format(
      "After {} without a heartbeat, the {} writes off what {} was running{}.",
      span_of_time(incident.at - incident.since), scheduler_of(run), node_name(incident.node),
      outputs > 0 ? fmt::format(", and the output of {} on its disk", counted(outputs, "finished map")) : "");
}

}  // namespace

std::string narrate_incident(const Recording& run, const Incident& incident) {
  using enum IncidentKind;
  const std::string node = node_name(incident.node);
  const std::string rack = capitalized(rack_name(run.info.topology().rack_of(incident.node)));
  const std::string block = incident.block ? block_name(run, *incident.block) : "a block";
  const std::string who = incident.attempt
                              ? capitalized(attempt_name(run, run.timeline.attempts[*incident.attempt]))
                              : "A DataNode";
  const std::string waited = span_of_time(incident.at - incident.since);
  const auto count = static_cast<std::int64_t>(incident.amount);
  switch (incident.kind) {
    case node_died:
      return fmt::format("{} dies. No one is told: the {} can only notice that its heartbeats have stopped.",
                         capitalized(node), scheduler_of(run));
    case node_returned:
      return fmt::format("{} is back. It still has its HDFS replicas, but no task and no map output.",
                         capitalized(node));
    case node_slowed:
    case processor_slowed:
    case disk_slowed:
      return narrate_slowdown(incident);
    case rack_cut:
      return rack + " is cut off. Its nodes go on working, but nothing gets in or out, not even a heartbeat.";
    case rack_reconnected:
      return rack + " is connected again, and its nodes’ heartbeats get through.";
    case replica_corrupted:
      return fmt::format("The replica of {} on {} is corrupted. No one will know until it is read.", block,
                         node);
    case node_expired:
      return narrate_expiry(run, incident);
    case datanode_dead:
      return fmt::format(
          "After {} of silence, the NameNode declares {} dead, which leaves {} short of a replica.", waited,
          node, counted(count, "block"));
    case corruption_found:
      return fmt::format("{} finds a wrong checksum in {} on {}, and the NameNode drops that replica.", who,
                         block, node);
    case read_failed:
      return fmt::format("{} has waited {} for {} to send {}, and looks for another replica.", who, waited,
                         node, block);
    case pipeline_broken:
      return fmt::format("{} has waited {} for {}, drops it from the pipeline, and writes on.", who, waited,
                         node);
    case fetch_failed:
      return fmt::format("{} has waited {} for {} to send {}. Three such reports have a map run again.", who,
                         waited, node, counted(count, "map output"));
    case replica_copied:
      return fmt::format("The NameNode has had {} copied from {} to {}, to make up for a lost replica.",
                         block, node_name(incident.source.value_or(0)), node);
    case block_missing:
      break;
  }
  return fmt::format("The NameNode knows no replica of {} any more, so that block is missing.", block);
}

std::string explain_setback(const Recording& run, const Attempt& attempt) {
  using enum Mishap;
  if (attempt.outcome == Outcome::unknown) return "the history does not have its end";
  if (run.info.is_real() && attempt.failure)
    return "Hadoop reports: " + printable(diagnostics_of(run, attempt), 150);
  if (!attempt.mishap) return "its code fails";
  const std::string node = node_name(attempt.node);
  switch (*attempt.mishap) {
    case injected:
      return "a fault makes it crash";
    case missing_block:
      return fmt::format("no node gives it a sound replica of {}", block_name(run, *attempt.missing_block));
    case shuffle_stalled:
      return "too many of its fetches have failed";
    case timed_out:
      return "it has not reported within the task timeout";
    case unfetchable:
      return fmt::format("reducers cannot fetch its output from {}", node);
    case result_lost:
      return fmt::format("what it made was lost with {}", node);
    case node_lost:
      return fmt::format("{} is lost", node);
    case master_lost:
      return "its application master is lost";
    case outrun:
      return "another attempt of the task has committed first";
    case preempted:
      return "the maps that it waits for need its container";
    case job_ended:
      break;
  }
  return "the job has ended";
}

std::string diagnostics_of(const Recording& run, const Attempt& attempt) {
  if (attempt.failure) return run.work.failures[*attempt.failure].cause;
  if (attempt.missing_block) {
    return fmt::format("org.apache.hadoop.hdfs.BlockMissingException: Could not obtain block: blk_{} file={}",
                       first_block_number + *attempt.missing_block,
                       run.layout.files[run.layout.blocks[*attempt.missing_block].file].path);
  }
  if (attempt.mishap == Mishap::shuffle_stalled) return "Exceeded MAX_FAILED_UNIQUE_FETCHES; bailing-out.";
  if (attempt.mishap == Mishap::unfetchable) return "Too many fetch failures. Failing the attempt.";
  return capitalized(explain_setback(run, attempt));
}

std::string explain_job_failure(const Recording& run) {
  if (!run.info.fatal_attempt && run.info.is_real()) {
    const std::string& said = run.info.diagnostics;
    return said.empty() ? "for a cause that is not known"
                        : "with this message: " + said.substr(0, said.find('\n'));
  }
  if (!run.info.fatal_attempt) return "because no node that is left could run it; Hadoop would wait for ever";
  const Attempt& attempt = run.timeline.attempts[*run.info.fatal_attempt];
  const std::string block =
      attempt.missing_block ? fmt::format(" ({})", block_name(run, *attempt.missing_block)) : "";
  return fmt::format("in {}: {}{}", attempt_name(run, attempt), diagnostics_of(run, attempt), block);
}

std::string estimate_note(const RunInfo& info) {
  return fmt::format(
      "The code ran on a sample of {}, which stands for {}. Every size, count and time is an estimate.",
      byte_size(info.sample_bytes), byte_size(info.full_bytes));
}

}  // namespace mrlab
