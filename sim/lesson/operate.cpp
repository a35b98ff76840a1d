#include <fmt/core.h>
#include <re2/re2.h>

#include <utility>

#include "analysis/wording.h"
#include "base/text.h"
#include "lesson/exercises.h"

namespace mrlab {
namespace {

constexpr int most_seconds = 30;
constexpr std::size_t lines_shown = 8;

// Empty if there is nothing wrong.
std::string fault_in(const OperateExercise::Check& check, const HdfsEntry* entry, const Variant& variant) {
  using Entry = OperateExercise::Entry;
  if (check.is == Entry::absent) return entry != nullptr ? "is still there" : "";
  if (entry == nullptr) return "does not exist";
  if (entry->is_folder != (check.is == Entry::folder))
    return entry->is_folder ? "is a folder, and should be a file" : "is a file, and should be a folder";
  if (const std::string text = variant.fill(check.text.value_or(""));
      check.text && text.substr(0, 64 << 10) != entry->start)
    return fmt::format("has other contents: it begins {}, and should begin {}", in_quotes(entry->start),
                       in_quotes(text));
  if (check.replication && entry->replication != check.replication)
    return fmt::format("has {} of each block, and should have {}", counted(entry->replication, "replica"),
                       *check.replication);
  if (check.blocks && entry->blocks != check.blocks)
    return fmt::format("has {}, and should have {}", counted(entry->blocks, "block"), *check.blocks);
  const std::string permissions = fmt::format("{:03o}", entry->permissions & 0777);
  return check.permissions && permissions != check.permissions
             ? fmt::format("has the permissions {}, and should have {}", permissions, *check.permissions)
             : "";
}

}  // namespace

void mark_operating(const Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks) {
  const Lesson& lesson = marker.lesson();
  const Variant variant(lesson, submission.student);
  Files files;
  add_within(files, "public", within(lesson.files, "public"));
  files["setup.sh"] = variant.fill(lesson.operate->setup);
  // Commands are often pasted with their prompt.
  static const RE2 prompt(R"((?m)^\$ )");
  RE2::GlobalReplace(&(files[commands_file] = submission.text(commands_file)), prompt, "");
  std::vector<std::string> paths;
  for (const OperateExercise::Check& check : lesson.operate->checks)
    paths.push_back(variant.fill(check.path));
  const Aftermath aftermath = Box(marker.confinement(), monitor).run_commands(files, paths, most_seconds);

  std::string printed;
  for (const std::string_view line : last_lines(aftermath.printed, lines_shown))
    printed.append(line.substr(0, 200)) += '\n';
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const OperateExercise::Check& check = lesson.operate->checks[index];
    const auto entry = aftermath.entries.find(paths[index]);
    const std::string fault =
        fault_in(check, entry == aftermath.entries.end() ? nullptr : &entry->second, variant);
    CheckResult& result = marks.checks.emplace_back(CheckResult{check.name, check.points});
    if (!aftermath.failure.empty()) {
      result.feedback = fmt::format("The commands were stopped: {}.", aftermath.failure);
      result.mistake = "commands that pass a limit";
    } else if (fault.empty()) {
      result = {check.name, check.points, check.points, true};
    } else {
      result.feedback = fmt::format("{} {}. {}", paths[index], fault, variant.fill(check.hint));
      result.mistake = fmt::format("{} {}", check.path, fault.substr(0, fault.find(':')));
      if (!printed.empty()) result.evidence = "Your commands printed:\n" + std::exchange(printed, {});
    }
  }
}

}  // namespace mrlab
