#include "study/variations.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace mrlab {
namespace {

constexpr int most_maps_to_multiply = 300;

Scenario changed(Scenario scenario, std::initializer_list<std::string> definitions) {
  for (const std::string& definition : definitions) scenario.configuration.set(definition);
  return scenario;
}

Scenario with_other_splits(const Scenario& base, const JobShape& shape) {
  if (shape.maps > most_maps_to_multiply)
    return changed(
        base, {fmt::format("mapreduce.input.fileinputformat.split.minsize={}", 3 * shape.largest_split)});
  // Later jobs of a chain get the same size, so it must not be tiny beside the input.
  const std::int64_t size = std::max({shape.largest_split / 3, shape.input_bytes / 1000, std::int64_t{1}});
  // The first is for the new API, and the second for the old. A job without input makes its data from the
  // second.
  return changed(base,
                 {fmt::format("mapreduce.input.fileinputformat.split.maxsize={}", size),
                  fmt::format("mapreduce.job.maps={}",
                              shape.input_bytes == 0 ? shape.maps : divide_up(shape.input_bytes, size))});
}

// Several spills, whose merge runs the combiner again.
Scenario with_repeated_combining(const Scenario& base, const JobShape& shape) {
  const std::int64_t buffer = std::clamp<std::int64_t>(
      shape.most_buffered / 3, 96, JobSettings::from(base.configuration).sort_buffer_size + 96);
  return changed(base,
                 {fmt::format("mapreduce.task.io.sort.mb={}b", buffer), "mapreduce.map.combine.minspills=2"});
}

}  // namespace

JobShape JobShape::of(const RunView& run) {
  const JobWork& work = run.jobs.front()->work;
  JobShape shape{work.maps};
  for (const Split& split : work.splits) {
    shape.input_bytes += split.length;
    shape.largest_split = std::max(shape.largest_split, split.length);
  }
  std::vector<std::int64_t> held(work.maps + 1);
  for (const Operation& operation : work.operations) {
    if (operation.kind == OperationKind::map)
      held[operation.task] += operation.bytes_out + 16 * operation.records_out;
  }
  shape.most_buffered = std::ranges::max(held);
  for (const Recording* job : run.jobs) {
    shape.combines |= job->info.uses_combiner;
    shape.reduces |= job->info.reduces > 0;
  }
  return shape;
}

std::vector<Variation> variations_of(const Scenario& as_given, const JobShape& shape) {
  using namespace causes;
  Scenario base = as_given;
  base.use_combiner = false;
  std::vector<Variation> all = {{shape.combines ? "without the combiner" : "as it is", nullptr, base}};
  if (shape.reduces)
    all.push_back(
        {"with values in another order", &order, changed(base, {"mrlab.check.reverse.values=true"})});
  if (shape.combines) {
    all.push_back({"with the combiner as it is", &combining, as_given});
    all.push_back(
        {"with the combiner run several times", &combining, with_repeated_combining(as_given, shape)});
  }
  all.push_back({"with other splits", &splitting, with_other_splits(base, shape)});
  const bool has_chosen = base.configuration.values().contains("mapreduce.job.reduces");
  const int given = JobSettings::from(base.configuration).reduces;
  if (shape.reduces && (!has_chosen || given > 1)) {
    const int other = given == 1 ? 3 : 1;
    all.push_back({"with " + counted(other, "reducer"), &reducing,
                   changed(base, {fmt::format("mapreduce.job.reduces={}", other)}),
                   has_chosen ? Severity::advice : Severity::error});
  }
  all.push_back({"with a retried task", &retrying,
                 changed(base, {"mrlab.check.retry=true", "mapreduce.map.maxattempts=2",
                                "mapreduce.reduce.maxattempts=2"})});
  return all;
}

}  // namespace mrlab
