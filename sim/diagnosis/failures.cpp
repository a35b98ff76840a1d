// Why a job's own code failed it.
#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.h"
#include "diagnosis/case.h"

namespace mrlab::diagnosis {
namespace {

// The learner's line: Java's from the cause, and Python's from the end of the traceback.
std::string place_of(const Case& job, const Failure& failure) {
  static const RE2 java(R"( at (\S+\(.*:\d+\))$)");
  static const RE2 python(R"re(File "(?:\./)?([^"]+)", line (\d+))re");
  std::string place;
  if (RE2::PartialMatch(failure.cause, java, &place)) return place;
  re2::StringPiece rest(failure.log);
  for (std::string file, line; RE2::FindAndConsume(&rest, python, &file, &line);) {
    if (job.side_file(file)) place = fmt::format("{}:{}", file, line);
  }
  return place;
}

class FailureReader {
 public:
  FailureReader(Case& job, TaskId task)
      : job_(job), task_(task), failure_(job.job.work.failures.back()), place_(place_of(job, failure_)) {}

  void explain() {
    const bool is_map = task_ < job_.job.work.maps;
    // These explain whatever fails next.
    for (const char* id : {"misspelt-map", "readfields-mismatch", "streaming-crlf-shebang", "gbk-input",
                           "utf16-input", "static-field-set-in-driver", "streaming-wrong-separator"}) {
      if (job_.has(id)) return;
    }
    if (explain_types(is_map) || explain_classes() ||
        (is_map && explain_bad_line(job_, task_, failure_.cause + "\n" + failure_.log, place_)))
      return;
    job_.error("task-failed", "The job's own code failed, and did so in every attempt.", seen(),
               "Mend the code, or have it pass over such input and count what it skips.", place_);
  }

 private:
  template <class... Parts>
  bool says(const char* pattern, Parts*... parts) const {
    return RE2::PartialMatch(failure_.cause, pattern, parts...);
  }

  std::string seen() const {
    std::string input;
    for (const Remark& remark : job_.remarks) {
      if (remark.task == task_ && remark.kind == "failed-record" && remark.facts.size() > 1)
        input = ", on the record " + in_quotes(remark.facts[1], 80);
      if (remark.task == task_ && remark.kind == "failed-key" && !remark.facts.empty())
        input = ", on the key " + in_quotes(remark.facts[0], 80);
    }
    // A script's own last words say more than its exit status.
    const std::vector<std::string> log = lines_of(failure_.log);
    const std::string cause =
        says("subprocess failed") && !log.back().empty()
            ? log.back()
            : failure_.cause.substr(0, failure_.cause.rfind(" at " + place_ + (place_.empty() ? "\n" : "")));
    return fmt::format("In {}{}: {}", task_name(job_.job, task_), input, cause.substr(0, 300));
  }

  bool found(std::string id, std::string message, std::string fix) {
    job_.error(std::move(id), std::move(message), seen(), std::move(fix), place_);
    return true;
  }

  bool explain_types(bool is_map) {
    std::string role;
    std::string expected;
    std::string given;
    if (says(R"(Type mismatch in (key|value) from map: expected (\S+), received (\S+))", &role, &expected,
             &given)) {
      return found("map-output-type-mismatch",
                   fmt::format("The mapper writes {} {}s, but the job expects {}. Unless told otherwise, it "
                               "takes the map's output types to be the job's.",
                               short_class(given), role, short_class(expected)),
                   fmt::format("Call job.setMapOutput{}Class({}.class).", role == "key" ? "Key" : "Value",
                               short_class(given)));
    }
    if (says(R"(wrong (key|value) class: class (\S+) is not class (\S+))", &role, &given, &expected) &&
        job_.job.info.uses_combiner) {
      return found("combiner-changes-value-type",
                   fmt::format("The combiner writes {} {}s, but must write {} as the mapper does, since it "
                               "may run any number of times.",
                               short_class(given), role, short_class(expected)),
                   "Remove setCombinerClass(), or write a combiner whose output types are the mapper's.");
    }
    if (says("Initialization of all the collectors failed.*ClassCastException: class ([^\\s,]+)", &given)) {
      return found("key-not-comparable",
                   fmt::format("Map output is sorted by key, and {} cannot be compared.", short_class(given)),
                   "Implement WritableComparable, with compareTo() and hashCode().");
    }
    if (says("Initialization of all the collectors failed.*NullPointerException")) {
      return found(
          "not-a-writable",
          "A key or value class of the map's output is not a Writable, so Hadoop cannot serialize it.",
          "Use Text, IntWritable and their like in place of String and Integer.");
    }
    if (says(R"(ClassCastException: class org\.apache\.hadoop\.io\.(\w+) cannot be cast to class (\S+))",
             &given, &expected)) {
      if (is_map && given == "LongWritable" && place_.find(".reduce(") == std::string::npos) {
        return found(
            "wrong-input-key-type",
            fmt::format("The mapper declares its input key as {}, but the key of a line is its offset, a "
                        "LongWritable.",
                        short_class(expected)),
            "Declare the first type as LongWritable, both in Mapper<…> and in map(). The line is the value.");
      }
      return found("declared-type-mismatch",
                   fmt::format("The code declares {} where it is given {}.", short_class(expected), given),
                   "Make each class's input types those that the step before it writes.");
    }
    return false;
  }

  bool explain_classes() {
    std::string name;
    if (says(R"(NoSuchMethodException: (\S+)\.<init>\(\))", &name)) {
      if (job_.remark("inner-class:" + name) != nullptr) {
        return found(
            "non-static-mapper-class",
            fmt::format("{} is an inner class, which cannot be made without an object of its outer class.",
                        short_class(name)),
            "Declare it as a static class.");
      }
      return found(
          "writable-without-no-arg-constructor",
          fmt::format("Hadoop makes each {} with a constructor that has no arguments, and there is none.",
                      short_class(name)),
          fmt::format("Add: public {}() {{}}", name.substr(name.find_last_of(".$") + 1)));
    }
    if (says(R"(Illegal partition for .* \((-?\d+)\))", &name)) {
      return found("illegal-partition",
                   fmt::format("The partitioner returned {}, but with {} it must return 0 to {}.", name,
                               counted(job_.job.work.reduces, "reducer"), job_.job.work.reduces - 1),
                   "Return a number that is not negative, modulo the number of partitions; or set as many "
                   "reducers as the partitioner needs.");
    }
    return false;
  }

  Case& job_;
  TaskId task_;
  const Failure& failure_;
  std::string place_;
};

}  // namespace

void explain_failure(Case& job) {
  if (const std::optional<TaskId> task = job.job.work.failed_task()) FailureReader(job, *task).explain();
}

}  // namespace mrlab::diagnosis
