#include "java/task_jvms.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "mapreduce/job_settings.h"
#include "runtime/driver.h"

namespace mrlab::java {
namespace {

constexpr auto time_worth_another_jvm = std::chrono::milliseconds(500);

}  // namespace

std::vector<std::string> task_options(const Settings& settings, bool is_map, bool is_large) {
  const std::string role = is_map ? "map" : "reduce";
  const std::int64_t memory_mb =
      std::atoll(setting_in(settings, "mapreduce." + role + ".memory.mb", "-1").c_str());
  std::vector<std::string> options = {
      fmt::format("-Xmx{}m", divide_up((memory_mb > 0 ? memory_mb : 1024) * 4, 5))};
  // The optimising compiler pays for itself only on long work, and then only in moderation: it shares the
  // cores with the tasks.
  if (is_large) {
    options.insert(options.end(),
                   {"-XX:MaxInlineLevel=4", "-XX:FreqInlineSize=120", "-XX:InlineSmallCode=600",
                    "-XX:LoopUnrollLimit=0", "-XX:LoopOptsCount=5"});
    // A larger young generation costs more in page faults than it saves in collections.
    options.emplace_back("-XX:NewSize=24m");
  } else {
    options.emplace_back("-XX:TieredStopAtLevel=1");
  }
  const std::string own = setting_in(settings, "mapreduce." + role + ".java.opts",
                                     setting_in(settings, "mapred.child.java.opts", ""));
  for (const std::string& option : std::vector<std::string>(absl::StrSplit(own, ' ', absl::SkipEmpty()))) {
    if (option.starts_with("-D") || option.starts_with("-Xmx") || option.starts_with("-Xss") ||
        option == "-ea")
      options.push_back(option);
  }
  return options;
}

TaskJvms::Member::Member(const Site& site, std::vector<std::string> jvm_options)
    : options(std::move(jvm_options)),
      folder(site.scratch_folder, "task-"),
      jvm(site, {options, "TaskJvm", folder.path()}) {}

void TaskJvms::start_ahead(const std::vector<std::string>& options) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::make_unique<Member>(site_, options));
}

TaskJvms::Lease TaskJvms::take(const std::vector<std::string>& options, bool is_large) {
  std::unique_lock lock(mutex_);
  if (busy_ == 0 && idle_.size() <= 1 &&
      std::chrono::steady_clock::now() > busy_since_ + 2 * time_worth_another_jvm)
    busy_since_ = std::chrono::steady_clock::now();
  if (!is_large)
    one_is_back_.wait_until(lock, busy_since_ + time_worth_another_jvm,
                            [&] { return busy_ == 0 || !idle_.empty(); });
  std::unique_ptr<Member> member;
  const auto fitting =
      std::ranges::find_if(idle_, [&](const auto& idle) { return idle->options == options; });
  if (!idle_.empty()) {
    const auto taken = fitting != idle_.end() ? fitting : idle_.begin();
    member = std::move(*taken);
    idle_.erase(taken);
  }
  if (!member || member->options != options) member = std::make_unique<Member>(site_, options);
  member->is_reusable = false;
  ++busy_;
  return {member.release(), std::bind_front(&TaskJvms::give_back, this)};
}

void TaskJvms::give_back(Member* member) {
  std::unique_ptr<Member> owned(member);
  const std::scoped_lock lock(mutex_);
  if (owned->is_reusable) idle_.push_back(std::move(owned));
  --busy_;
  one_is_back_.notify_all();
}

}  // namespace mrlab::java
