#include "box/trial.h"

#include <algorithm>
#include <bit>

#include "analysis/trouble.h"
#include "base/numbers.h"
#include "recording/recording_file.h"
#include "study/answers.h"

namespace mrlab {
namespace {

constexpr std::int64_t largest_output = 16 << 20;

void add_measures(const Recording& job, Trial& trial) {
  const auto measure = [&](Measure which) -> double& {
    return trial.measures[static_cast<std::size_t>(which)];
  };
  measure(Measure::seconds) += to_seconds(job.info.duration);
  measure(Measure::jobs) += 1;
  measure(Measure::maps) += job.work.maps;
  for (const Segment& segment : job.work.segments)
    measure(Measure::shuffle_bytes) += static_cast<double>(segment.bytes);
  for (const MapTotal& total : job.work.map_totals)
    measure(Measure::shuffle_bytes) += static_cast<double>(total.bytes);
  for (const Split& split : job.work.splits) {
    trial.input_bytes += split.length;
    for (const BlockId block : split.further_blocks) trial.input_bytes += job.layout.blocks[block].length;
  }
  std::int64_t reduced = 0;
  std::int64_t most_reduced = 0;
  for (const Operation& operation : job.work.operations) {
    const bool is_reduce = operation.kind == OperationKind::reduce;
    if (operation.kind == OperationKind::spill) measure(Measure::spills) += 1;
    if (is_reduce || (job.work.reduces == 0 && operation.kind == OperationKind::map))
      trial.records_written += operation.records_out;
    reduced += is_reduce ? operation.records_in : 0;
    most_reduced = std::max(most_reduced, is_reduce ? operation.records_in : 0);
  }
  measure(Measure::skew) = std::max(measure(Measure::skew), ratio(most_reduced * job.work.reduces, reduced));
  for (const Attempt& attempt : job.timeline.attempts) {
    if (attempt.kind == TaskKind::map && attempt.outcome == Outcome::succeeded &&
        attempt.locality != Locality::node)
      measure(Measure::remote_maps) += 1;
  }
}

std::int64_t output_bytes(const FinishedRun& run) {
  std::int64_t bytes = 0;
  for (FileId file = 0; file < count_of(run.contents); ++file)
    bytes += run.last().file_uses[file].role == FileRole::output ? run.contents[file]->size() : 0;
  return bytes;
}

}  // namespace

Trial Trial::of(const FinishedRun& run) {
  Trial trial;
  trial.shape = JobShape::of(RunView(run));
  trial.printed = run.printed;
  for (const Recording& job : run.jobs) add_measures(job, trial);
  std::ranges::copy_if(run.findings, std::back_inserter(trial.errors),
                       [](const Finding& finding) { return finding.severity == Severity::error; });
  if (run.last().info.status != Status::succeeded) {
    trial.failure = "the job failed " + explain_job_failure(run.last());
    // A task's limits name their settings.
    trial.is_hopeless = trial.failure.find("(mrlab.task.") != std::string::npos;
    if (run.last().work.failed_task()) trial.printed = run.last().work.failures.back().log;
  } else if (output_bytes(run) > largest_output) {
    trial.failure = "its output is over 16 MB, which is the limit";
    trial.is_hopeless = true;
  } else if (std::optional<std::string> text = output_text(RunView(run));
             text && std::ssize(*text) <= largest_output) {
    trial.output = std::move(*text);
  } else {
    trial.failure = "its output is not text";
  }
  return trial;
}

Trial Trial::recorded(const FinishedRun& run, const Path& scratch_folder) {
  Trial trial = of(run);
  const TemporaryFolder folder(scratch_folder, "run-");
  Monitor monitor;
  write_recording(run.jobs, folder.path() / "run.sqlite", monitor);
  trial.recording = read_file(folder.path() / "run.sqlite");
  return trial;
}

void Trial::write(Writer& message) const {
  message.text(failure)
      .number(static_cast<int>(is_hopeless))
      .text(printed)
      .text(output)
      .number(input_bytes)
      .number(records_written);
  for (const double value : measures) message.number(std::bit_cast<std::int64_t>(value));
  message.number(shape.maps)
      .number(shape.input_bytes)
      .number(shape.largest_split)
      .number(shape.most_buffered);
  message.number(static_cast<int>(shape.combines)).number(static_cast<int>(shape.reduces)).text(recording);
  for (const Finding& error : errors)
    message.text(error.id).text(error.message).text(error.evidence).text(error.fix).text(error.source_line);
}

Trial Trial::read(Reader& message) {
  const auto text = [&] { return std::string(message.text()); };
  Trial trial{text(), message.number() != 0, text(), text(), message.number(), message.number()};
  for (double& value : trial.measures) value = std::bit_cast<double>(message.number());
  trial.shape = {message.number(), message.number(),      message.number(),
                 message.number(), message.number() != 0, message.number() != 0};
  trial.recording = text();
  while (!message.is_at_end())
    trial.errors.push_back({text(), Severity::error, text(), text(), text(), text()});
  return trial;
}

}  // namespace mrlab
