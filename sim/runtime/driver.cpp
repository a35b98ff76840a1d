#include "runtime/driver.h"

#include <charconv>
#include <fstream>
#include <sstream>

#include "runtime/job.h"

namespace mrlab {
namespace {

// Not a std::exception, so that a program's own handlers let it through.
struct Reached {
  Job job;
};

}  // namespace

void Job::check_key_type(const WritableType* type) const {
  if (type != keys.type) {
    throw std::invalid_argument("an order or a partitioner takes " + std::string(type->name) +
                                ", but the mapper's keys are " + std::string(keys.type->name));
  }
}

std::string setting_in(const Settings& settings, const std::string& key, std::string_view fallback) {
  const auto found = settings.find(key);
  return found == settings.end() ? std::string(fallback) : found->second;
}

std::int64_t Driver::Result::counter(const std::string& group, const std::string& name) const {
  const auto found = counts_.find({group, name});
  return found == counts_.end() ? 0 : found->second;
}

std::optional<Job> Driver::next_job(void (*drive)(Driver&), const ProgramState& state) {
  try {
    Driver driver(state);
    drive(driver);
  } catch (Reached& reached) {
    return std::move(reached.job);
  }
  return std::nullopt;
}

Driver::Result Driver::run(Job job) {
  if (jobs_run_ == state_.finished_jobs.size()) throw Reached{std::move(job)};
  return Result(state_.finished_jobs[jobs_run_++]);
}

std::string TaskCode::side_file(const std::string& name) {
  const std::ifstream file(name, std::ios::binary);
  if (!file)
    throw std::runtime_error("there is no side file " + name + "; add it to the scenario as a [[file]]");
  return (std::ostringstream() << file.rdbuf()).str();
}

int hash_partition(Text key, int reduces) {
  std::string bytes(Writable<Text>::most_bytes(key), '\0');
  bytes.resize(Writable<Text>::write(bytes.data(), key) - bytes.data());
  return text_type.partition_of(bytes, reduces);
}

std::vector<Text> split(Text line, char separator) {
  std::vector<Text> fields;
  for (std::size_t start = 0; start <= line.size(); start += fields.back().size() + 1) {
    fields.push_back(line.substr(start, line.find(separator, start) - start));
  }
  return fields;
}

template <class Number>
Number parse(Text text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw std::invalid_argument("\"" + std::string(text.substr(0, 60)) +
                                "\" is not a number of the kind needed");
  return number;
}
template Int parse<Int>(Text);
template Long parse<Long>(Text);
template Double parse<Double>(Text);

}  // namespace mrlab
