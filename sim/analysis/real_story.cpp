#include "analysis/real_story.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "base/utf8.h"
#include "recording/counting.h"
#include "recording/other_counters.h"

namespace mrlab {
namespace {

std::string submitted(const Recording& run) {
  const std::string job = fmt::format("The real job {} is submitted", printable(run.info.job_id, 40));
  if (run.info.maps + run.info.reduces == 0) return job + ".";
  return fmt::format("{}, with {} and {}.", job, counted(run.info.maps, "map"),
                     run.info.reduces == 0 ? "no reducer" : counted(run.info.reduces, "reducer"));
}

std::string phase_ended(const Recording& run, const Span& span) {
  const std::string who = capitalized(attempt_name(run, run.timeline.attempts[span.attempt]));
  const double seconds = to_seconds(span.end - span.start);
  switch (span.phase) {
    case Phase::map:
      return fmt::format(
          "{} has started its JVM and mapped its split in {:.1f} s. When it spilled is not known.", who,
          seconds);
    case Phase::shuffle:
      return fmt::format("{} has every map’s output after {:.1f} s. When each fetch took place is not known.",
                         who, seconds);
    case Phase::merge:
      return fmt::format("{} has merged what it fetched, in {:.1f} s, and begins to reduce.", who, seconds);
    default:
      return fmt::format("{} is ready after {:.1f} s, and asks for containers.", who, seconds);
  }
}

std::string set_back(const Recording& run, const Attempt& attempt) {
  return fmt::format("{} {}: {}", capitalized(attempt_name(run, attempt)),
                     attempt.outcome == Outcome::failed ? "fails" : "is killed",
                     printable(diagnostics_of(run, attempt), 110));
}

std::string attempt_ended(const Recording& run, AttemptId id) {
  const Attempt& attempt = run.timeline.attempts[id];
  if (attempt.outcome != Outcome::succeeded && !attempt.given_up) return set_back(run, attempt);
  const std::string done = fmt::format("{} is done after {:.1f} s", capitalized(attempt_name(run, attempt)),
                                       to_seconds(attempt.end - attempt.start));
  const Counts counts = reported_counts(run, id);
  const bool is_map = attempt.kind == TaskKind::map;
  const std::int64_t read = counts[is_map ? Counter::map_input_records : Counter::reduce_input_records];
  if (read == 0) return done + ".";
  return fmt::format(
      "{}. It read {} and emitted {}.", done, counted(read, "record"),
      with_commas(counts[is_map ? Counter::map_output_records : Counter::reduce_output_records]));
}

std::string job_ended(const Recording& run) {
  const double seconds = to_seconds(run.info.duration);
  if (run.info.status == Status::succeeded)
    return fmt::format("The job has succeeded after {:.1f} real seconds.", seconds);
  if (run.info.status == Status::failed)
    return fmt::format("The job has failed {}", printable(explain_job_failure(run), 150));
  return fmt::format("The {} ends here, after {:.1f} s. What became of the job is not known.",
                     run.info.origin == Origin::console_log ? "log" : "history", seconds);
}

}  // namespace

std::string narrate_real(const Replay& replay, const Step& step) {
  const Recording& run = replay.run();
  switch (step.kind) {
    case StepKind::job_submitted:
      return submitted(run);
    case StepKind::attempt_started:
      return explain_real_placement(run, run.timeline.attempts[step.subject]);
    case StepKind::phase_ended:
      return phase_ended(run, run.timeline.spans[step.subject]);
    case StepKind::attempt_ended:
      return attempt_ended(run, step.subject);
    case StepKind::attempt_given_up:
      return set_back(run, run.timeline.attempts[step.subject]);
    case StepKind::progress_logged:
      return fmt::format(
          "The client prints map {:.0f}% and reduce {:.0f}%. A reducer’s thirds are fetching, merging and "
          "reducing.",
          100 * run.timeline.progress[step.subject].map, 100 * run.timeline.progress[step.subject].reduce);
    default:
      return job_ended(run);
  }
}

std::string explain_real_placement(const Recording& run, const Attempt& attempt) {
  const std::string who = capitalized(attempt_name(run, attempt));
  if (attempt.outcome == Outcome::never_started) return who + " was not run, because the job failed.";
  if (attempt.is_placeholder()) return who + ": where and when it ran is not known.";
  std::string text =
      fmt::format("{} starts on {}, which is {}", who, node_name(attempt.node), host_name(run, attempt.node));
  if (attempt.purpose == Purpose::backup) text += ", as a backup";
  if (attempt.purpose == Purpose::retry) text += fmt::format(", as attempt {}", attempt.number + 1);
  if (attempt.locality) text += fmt::format(". Hadoop counts it as {}", name_of(*attempt.locality));
  if (attempt.kind == TaskKind::map && !run.work.splits[*attempt.task].hosts.empty())
    text += ". Its input is on " + listed(run.work.splits[*attempt.task].hosts, node_name);
  return text + ".";
}

std::string_view meaning_of_real(Phase phase) {
  switch (phase) {
    case Phase::map:
      return "From the container’s launch until map() has had its last record: the JVM’s start and any early "
             "spills "
             "too. Where the history has no such moment, the whole attempt.";
    case Phase::spill:
      return "The last spill, the merge of all spills, and the report to the master.";
    case Phase::shuffle:
      return "From the container’s launch until the last map’s output is fetched, with any wait for the "
             "maps.";
    case Phase::merge:
      return "The merges between the shuffle and the first call of reduce().";
    case Phase::reduce:
      return "reduce(), writing and committing. Where the history has no phases, the whole attempt.";
    case Phase::start:
      return "The application master reads the job’s settings and splits.";
    default:
      return "The application master asks for containers, watches the tasks and commits the job.";
  }
}

std::string origin_note(const RunInfo& info) {
  const char* note = info.origin == Origin::console_log
                         ? "This is a real job, from its console log. That has its progress and its "
                           "counters, but no tasks or nodes."
                         : "This is a real job, from its history. That has each attempt’s times and "
                           "counters, but no records, spill "
                           "times, fetches, blocks or loads.";
  return info.description.empty() ? note : fmt::format("{} {}", note, printable(info.description));
}

std::string host_name(const Recording& run, NodeId node) {
  const RealHost& host = run.real.hosts[node];
  if (host.name.empty()) return "a host that is not known";
  return printable(host.name, 60) + (host.rack.empty() ? "" : " in " + printable(host.rack, 30));
}

bool has_true_racks(const Recording& run) {
  if (!run.info.is_real()) return true;
  const Topology topology = run.info.topology();
  for (NodeId node = 0; node < topology.nodes(); ++node) {
    const std::string& rack = run.real.hosts[node].rack;
    const bool begins_rack = node == 0 || rack != run.real.hosts[node - 1].rack;
    if (rack.empty() || begins_rack != (node == topology.first_node(topology.rack_of(node)))) return false;
  }
  return true;
}

ExplainedCounter explained(const CounterValue& counter) {
  const CounterInfo& info = info_of(counter.counter);
  std::string_view meaning = info.meaning;
  if (counter.counter == Counter::cpu_milliseconds)
    meaning = "Processor time of all maps and reducers, after their JVMs had started.";
  if (counter.counter == Counter::file_bytes_written)
    meaning =
        "Bytes that spills, merges and fetches wrote to the nodes' own disks, and each task's copy of the "
        "settings.";
  return {std::string(info.label), counter.value, meaning};
}

ExplainedCounter explained(const UserCounter& counter) {
  if (const OtherCounter* other = other_counter(counter.name))
    return {std::string(other->label), counter.value, other->meaning};
  return {printable(counter.group.empty() ? counter.name : counter.group + ": " + counter.name, 100),
          counter.value, "A counter of the job's own, or of a library that it uses."};
}

}  // namespace mrlab
