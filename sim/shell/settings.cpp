#include "shell/settings.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "hdfs/hdfs.h"

namespace mrlab::shell {
namespace {

constexpr const char* trash_key = "fs.trash.interval";
constexpr const char* umask_key = "fs.permissions.umask-mode";
constexpr const char* delete_limit_key = "hadoop.shell.safely.delete.limit.num.files";

bool is_amount(const std::string& text) {
  double value = 0;
  return absl::SimpleAtod(text, &value) && value >= 0 && value <= 1e12;
}

double amount_of(const std::string& text) {
  double value = 0;
  return absl::SimpleAtod(text, &value) ? value : 0;
}

bool is_umask(const std::string& text) {
  return !text.empty() && text.size() <= 4 && text.find_first_not_of("01234567") == std::string::npos;
}

struct OwnKey {
  std::string_view name;
  const char* default_value;
  std::string_view expects;
  bool (*is_valid)(const std::string&);
};

constexpr std::array<OwnKey, 5> own_keys = {{
    {trash_key, "0", "a number of minutes, 0 or more", is_amount},
    {umask_key, "022", "octal digits such as 022", is_umask},
    {delete_limit_key, "100", "a number, 0 or more", is_amount},
    {"dfs.permissions.enabled", "true", "true", [](const std::string& text) { return text == "true"; }},
    {"dfs.permissions.superusergroup", "supergroup", "supergroup",
     [](const std::string& text) { return text == "supergroup"; }},
}};

const OwnKey* find_own(std::string_view name) {
  const auto* key = std::ranges::find(own_keys, name, &OwnKey::name);
  return key != own_keys.end() ? key : nullptr;
}

// Configuration knows the old names, and tells them only by what it stores.
std::string current_name(const std::string& key) {
  for (const char* value : {"1", "true", "false"}) {
    try {
      Configuration trial;
      trial.set(key, value);
      if (!trial.values().empty()) return trial.values().begin()->first;
    } catch (const Error&) {
      continue;
    }
  }
  return key;
}

// The values that hold for keys that nobody has set.
std::map<std::string, std::string> defaults() {
  const JobSettings job;
  const auto text = [](auto value) { return fmt::format("{}", value); };
  return {{"fs.defaultFS", hdfs_uri("")},
          {"dfs.blocksize", text(job.block_size)},
          {"dfs.replication", text(job.replication)},
          {"io.file.buffer.size", text(job.read_buffer_size)},
          {"mapreduce.job.maps", text(job.map_count_hint)},
          {"mapreduce.job.reduces", text(job.reduces)},
          {"mapreduce.task.io.sort.mb", text(job.sort_buffer_size >> 20)},
          {"mapreduce.task.io.sort.factor", text(job.sort_factor)},
          {"mapreduce.map.sort.spill.percent", fmt::format("{:.2f}", job.spill_percent)},
          {"mapreduce.job.reduce.slowstart.completedmaps", text(job.slow_start)},
          {"mapreduce.reduce.shuffle.parallelcopies", text(job.parallel_copies)},
          {"mapreduce.map.memory.mb", text(job.map_memory_mb)},
          {"mapreduce.reduce.memory.mb", text(job.reduce_memory_mb)},
          {"yarn.app.mapreduce.am.resource.mb", text(job.master_memory_mb)},
          {"yarn.nodemanager.resource.memory-mb", text(job.node_memory_mb)},
          {"yarn.scheduler.minimum-allocation-mb", text(job.min_allocation_mb)},
          {"yarn.scheduler.maximum-allocation-mb", text(job.max_allocation_mb)}};
}

}  // namespace

Settings::Settings(Configuration site, std::vector<std::string>& arguments)
    : configuration_(std::move(site)) {
  auto next = arguments.begin();
  const auto value_of = [&](const std::string& option) {
    if (++next == arguments.end()) fail("{} needs a value", option);
    return *next;
  };
  for (; next != arguments.end(); ++next) {
    const std::string& option = *next;
    if (option.starts_with("-D")) {
      define(option == "-D" ? value_of(option) : option.substr(2));
    } else if (option == "-fs") {
      define("fs.defaultFS=" + value_of(option));
    } else if (option == "-conf" || option == "-jt" || option == "-files" || option == "-libjars" ||
               option == "-archives") {
      fail("the option {} is not supported here", option);
    } else {
      break;
    }
  }
  arguments.erase(arguments.begin(), next);
  if (const std::string name = find("fs.defaultFS").value(); !name.starts_with("hdfs://"))
    fail("fs.defaultFS must start with hdfs://, and {} does not", in_quotes(name));
}

void Settings::define(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  const OwnKey* key = find_own(definition.substr(0, equals));
  if (key == nullptr || equals == std::string::npos) {
    configuration_.set(definition);
    return;
  }
  const std::string value = definition.substr(equals + 1);
  if (!key->is_valid(value)) fail("{} must be {}, not {}", key->name, key->expects, in_quotes(value));
  own_[std::string(key->name)] = value;
}

std::optional<std::string> Settings::find(const std::string& key) const {
  const OwnKey* own = find_own(key);
  const std::string name = own != nullptr ? key : current_name(key);
  for (const auto& values : {own_, configuration_.values(), defaults()}) {
    if (const auto found = values.find(name); found != values.end()) return found->second;
  }
  return own != nullptr ? std::optional<std::string>(own->default_value) : std::nullopt;
}

std::int64_t Settings::trash_interval_ms() const {
  return static_cast<std::int64_t>(amount_of(find(trash_key).value()) * 60'000);
}

int Settings::umask() const { return std::stoi(find(umask_key).value(), nullptr, 8) & 0777; }

std::int64_t Settings::safe_delete_limit() const {
  return static_cast<std::int64_t>(amount_of(find(delete_limit_key).value()));
}

}  // namespace mrlab::shell
