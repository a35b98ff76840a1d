// Mistakes that the job's own process saw. The other kinds of remark are read where they are needed:
//   failed-record  a map's offset, text, and file if not its split's     failed-key   a reducer's key
//   last-key       the last that a Streaming reducer was given           main-threw   see launch.cpp
//   inner-class:NAME
#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.h"
#include "diagnosis/case.h"

namespace mrlab::diagnosis {
namespace {

std::string who(const Case& job, const Remark& remark) {
  return remark.task < 0 ? "the program" : task_name(job.job, remark.task);
}

std::string key_in_several_parts(const JobWork& work) {
  std::map<std::string_view, int> partition_of;
  for (const Pair& pair : work.pairs) {
    if (!pair.partition || pair.key.ends_with("@…")) continue;
    const int first = partition_of.emplace(pair.key, *pair.partition).first->second;
    if (first != *pair.partition)
      return fmt::format(" The key {} went to both reduce {} and reduce {}.", in_quotes(pair.key), first,
                         *pair.partition);
  }
  return "";
}

void read_inspection(Case& job) {
  if (const Remark* remark = job.remark("no-map", 2)) {
    job.error(
        "misspelt-map",
        "Hadoop never calls this mapper's method. It runs the inherited map(), which passes offsets and "
        "lines on unchanged.",
        fmt::format("{} has {}, which overrides nothing.", short_class(remark->facts[0]), remark->facts[1]),
        "Declare map(KEYIN key, VALUEIN value, Context context), and put @Override on it so that the "
        "compiler checks.");
  }
  if (const Remark* remark = job.remark("no-reduce", 2)) {
    job.error(
        "reduce-wrong-signature",
        "Hadoop never calls this reducer's method. It runs the inherited reduce(), which copies every pair "
        "through.",
        fmt::format("{} has {}, which overrides nothing.", short_class(remark->facts[0]), remark->facts[1]),
        "Declare reduce(KEYIN key, Iterable<VALUEIN> values, Context context), and put @Override on it so "
        "that the compiler checks.");
  }
  if (const Remark* remark = job.remark("no-hash-code", 1)) {
    job.error("key-without-hashcode",
              "Equal keys can go to different reducers, because the partition comes from hashCode() and this "
              "key's depends on the object.",
              fmt::format("{} has no hashCode(), and there are {}.{}", short_class(remark->facts[0]),
                          counted(job.job.work.reduces, "reducer"), key_in_several_parts(job.job.work)),
              "Add a hashCode() made from the fields that compareTo() compares.");
  }
  if (const Remark* remark = job.remark("static-field", 4)) {
    job.error(
        "static-field-set-in-driver",
        "Tasks run in other JVMs than main(), and never see what it puts in a static field.",
        fmt::format("{} is {} in main(), but {} in the tasks that read it.", remark->facts[0],
                    in_quotes(remark->facts[1]), in_quotes(remark->facts[2])),
        "Put the value in job.getConfiguration(), and read it from context.getConfiguration() in setup().",
        remark->facts[3]);
  }
  if (const Remark* remark = job.remark("late-setting", 3)) {
    job.error(
        "configuration-changed-after-job",
        "A Job copies its Configuration when it is made, so later changes to the original never reach it.",
        fmt::format("{} was set to {} after that, and the job runs without it.", remark->facts[0],
                    in_quotes(remark->facts[1])),
        "Set it before the Job is made, or set it on job.getConfiguration().", remark->facts[2]);
  }
}

}  // namespace

void read_remarks(Case& job) {
  read_inspection(job);
  if (const Remark* remark = job.remark("values-twice", 2)) {
    job.error("values-iterated-twice",
              "A key's values can be gone through only once, so the second loop over them never runs.",
              fmt::format("In {}, the values of {} were used up when the second loop began.",
                          who(job, *remark), in_quotes(remark->facts[0])),
              "Copy the values into a list in the first loop, and go through that list in the second.",
              remark->facts[1]);
  }
  if (const Remark* remark = job.remark("cached-writable", 4)) {
    job.error("cached-writable-references",
              "The collection holds one object many times, and every entry changes with it. Hadoop reuses "
              "its keys and values.",
              fmt::format("In {}, a {} was stored as {}, and had become {} when it was stored again.",
                          who(job, *remark), remark->facts[0], in_quotes(remark->facts[1]),
                          in_quotes(remark->facts[2])),
              "Store a copy, such as new Text(value), or the plain value from get() or toString().",
              remark->facts[3]);
  }
  if (const Remark* remark = job.remark("round-trip", 2)) {
    job.error("readfields-mismatch",
              "Pairs travel as bytes, and this type does not come back from them as it was.",
              fmt::format("{}.readFields() {}.", short_class(remark->facts[0]), remark->facts[1]),
              "Have readFields() read the same fields as write(), in the same order and with the matching "
              "calls, and replace all that the object held.");
  }
}

}  // namespace mrlab::diagnosis
