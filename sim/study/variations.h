#pragma once

#include <string>
#include <vector>

#include "study/run_view.h"

// The ways in which a cluster is free to run a job.
namespace mrlab {

// Why a job's answer changes with a variation.
struct Cause {
  std::string_view id;
  std::string_view message;
  std::string_view fix;
};
namespace causes {
inline constexpr Cause chance = {
    "not-repeatable",
    "The job gives another answer when it is simply run again. A retried or speculative task would too.",
    "Seed random numbers from the input or the task's number, and keep the clock and outside files out of "
    "the answer."};
inline constexpr Cause order = {
    "depends-on-value-order",
    "The answer depends on the order of a key's values, which Hadoop does not promise.",
    "Sort the values in the reducer, break ties by a rule, or put what they should be "
    "sorted by into the key."};
inline constexpr Cause combining = {
    "combiner-changes-answer",
    "The answer depends on how often the combiner runs. Hadoop may run it never, once or many times.",
    "A combiner must write what it could be given again, and leave the reducer's result the same. If it "
    "cannot, remove it."};
inline constexpr Cause splitting = {
    "depends-on-splits",
    "The answer depends on where the input is cut into splits, which changes with the block size.",
    "Treat each record alone. A map's first line need not be its file's, and what it holds in fields covers "
    "only its own split."};
inline constexpr Cause reducing = {
    "depends-on-reducer-count",
    "The answer depends on the number of reducers, since each sees only its own keys.",
    "If it needs one reducer, say so: job.setNumReduceTasks(1), or -numReduceTasks 1."};
inline constexpr Cause retrying = {
    "retry-changes-answer", "The answer changes when a task is tried again, as any task may be.",
    "Write only through the job's output, which Hadoop commits once, and not to files of your own."};

}  // namespace causes

struct Variation {
  std::string name;  // "with other splits"
  const Cause* cause;
  Scenario scenario;
  Severity severity = Severity::error;
};

// What must be known of a run to vary it. The sizes are its first job's.
struct JobShape {
  static JobShape of(const RunView& run);

  std::int64_t maps = 0;
  std::int64_t input_bytes = 0;
  std::int64_t largest_split = 1;
  std::int64_t most_buffered = 0;  // by one map
  bool combines = false;
  bool reduces = false;
};

// The first has no combiner and no cause, and is what the others are held against. Causes that would also
// show in later ones come earlier.
std::vector<Variation> variations_of(const Scenario& as_given, const JobShape& shape);

}  // namespace mrlab
