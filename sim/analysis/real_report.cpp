#include <fmt/chrono.h>

#include "analysis/real_story.h"
#include "analysis/trouble.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

constexpr int most_rows = 50;

template <class Row>
std::string section(std::string_view title, int count, int most, const Row& row) {
  std::string text = count > 0 ? fmt::format("\n{}\n", title) : "";
  for (int index = 0; index < std::min(count, most); ++index) text += fmt::format("  {}\n", row(index));
  return count > most ? fmt::format("{}  … and {} more\n", text, with_commas(count - most)) : text;
}

std::string attempt_row(const Recording& run, const Attempt& attempt) {
  const std::string name = attempt_name(run, attempt);
  if (attempt.is_placeholder()) return fmt::format("{:<18} {}", name, name_of(attempt.outcome));
  const bool is_local_known = attempt.locality && attempt.outcome == Outcome::succeeded;
  return fmt::format("{:<18} {:<9} {:7.1f} s to {:7.1f} s  {}{}{}", name, node_name(attempt.node),
                     to_seconds(attempt.start), to_seconds(attempt.end),
                     is_local_known ? name_of(*attempt.locality) : name_of(attempt.outcome),
                     attempt.purpose == Purpose::backup ? " (a backup)" : "",
                     attempt.failure ? ": " + printable(diagnostics_of(run, attempt), 100) : "");
}

std::string counter_row(const ExplainedCounter& counter) {
  return fmt::format("{} = {}\n      {}", counter.label, with_commas(counter.value), counter.meaning);
}

}  // namespace

std::string describe_real(const Recording& run) {
  const RunInfo& info = run.info;
  const Timeline& timeline = run.timeline;
  std::string text =
      fmt::format("{}: {}\n{} in {:.1f} real seconds; submitted {:%Y-%m-%d %H:%M}\n", printable(info.name),
                  printable(info.job_id), name_of(info.status), to_seconds(info.duration),
                  fmt::localtime(static_cast<std::time_t>(info.created_ms / 1000)));
  if (info.maps + info.reduces > 0)
    text += fmt::format("{}, {}\n", counted(info.maps, "map"), counted(info.reduces, "reducer"));
  if (!info.note.empty()) text += "note: " + printable_lines(info.note + "\n");
  text += origin_note(info) + "\n";
  if (!info.diagnostics.empty()) text += "\n" + printable_lines(info.diagnostics);
  if (info.origin == Origin::console_log) {
    text += section("Progress", count_of(timeline.progress), 4 * most_rows, [&](int index) {
      const Progress& progress = timeline.progress[index];
      return fmt::format("{:7.1f} s  map {:.0f}% reduce {:.0f}%", to_seconds(progress.at), 100 * progress.map,
                         100 * progress.reduce);
    });
  } else {
    text += section("Nodes", info.nodes, most_rows, [&](NodeId node) {
      return fmt::format("{:<9} {}", node_name(node), host_name(run, node));
    });
    text += section("Settings", count_of(run.real.settings), 2 * most_rows, [&](int index) {
      return printable(run.real.settings[index].name + " = " + run.real.settings[index].value);
    });
    text += section("Attempts", count_of(timeline.attempts), most_rows,
                    [&](AttemptId id) { return attempt_row(run, timeline.attempts[id]); });
  }
  const int known = count_of(run.counters);
  text += section("Counters", known + count_of(run.user_counters), 4 * most_rows, [&](int index) {
    return counter_row(index < known ? explained(run.counters[index])
                                     : explained(run.user_counters[index - known]));
  });
  return text + "\n";
}

}  // namespace mrlab
