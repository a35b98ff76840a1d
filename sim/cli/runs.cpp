#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "analysis/job_log.h"
#include "analysis/real_story.h"
#include "analysis/trouble.h"
#include "analysis/wording.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "recording/recording_file.h"
#include "study/documents.h"

namespace mrlab::cli {
namespace {

constexpr std::size_t most_rows_shown = 50;

std::string created(const RunInfo& info) {
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::localtime(static_cast<std::time_t>(info.created_ms / 1000)));
}

template <class Row, class Print>
void print_rows(const std::vector<Row>& rows, const Print& print) {
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows_shown); ++i) print(rows[i]);
  if (rows.size() > most_rows_shown)
    fmt::print("  … and {} more\n", with_commas(std::ssize(rows) - most_rows_shown));
}

void print_details(const Recording& run) {
  const RunInfo& info = run.info;
  fmt::print("{}: {}\n", printable(info.name), printable(info.title));
  fmt::print("{} in {:.1f} simulated seconds; recorded {}\n", name_of(info.status), to_seconds(info.duration),
             created(info));
  fmt::print("job {} ({} API, combiner {}), {}, {}\n", printable(info.job), name_of(info.api),
             info.uses_combiner ? "on" : "off", counted(info.maps, "map"), counted(info.reduces, "reducer"));
  fmt::print("cluster {}, {} in {}, seed {}\n", printable(info.cluster), counted(info.nodes, "node"),
             counted(info.racks, "rack"), info.seed);
  if (!info.note.empty()) fmt::print("note: {}", printable_lines(info.note + "\n"));
  if (!info.parent.empty())
    fmt::print("a what-if of run {}, from {:.1f} s on\n", printable(info.parent), to_seconds(info.branched));
  if (info.is_estimated()) fmt::print("{}\n", estimate_note(info));
  fmt::print("keeps {}\n\nFiles\n", info.has_every_record ? "every record" : "a sample of the records");
  print_rows(run.layout.files, [](const HdfsFile& file) {
    fmt::print("  {:>10}  {}\n", byte_size(file.size), printable(file.path));
  });

  fmt::print("\nAttempts\n");
  print_rows(run.timeline.attempts, [&](const Attempt& attempt) {
    fmt::print("  {:<18} {:<9} {:7.1f} s to {:7.1f} s  {}{}{}\n", attempt_name(run, attempt),
               node_name(attempt.node), to_seconds(attempt.start), to_seconds(attempt.end),
               attempt.locality && attempt.outcome == Outcome::succeeded ? name_of(*attempt.locality)
                                                                         : name_of(attempt.outcome),
               attempt.purpose == Purpose::backup ? " (a backup)" : "",
               attempt.mishap ? ": " + explain_setback(run, attempt) : "");
  });
  if (!run.timeline.incidents.empty()) fmt::print("\nIncidents\n");
  print_rows(run.timeline.incidents, [&](const Incident& incident) {
    fmt::print("  {:7.1f} s  {}\n", to_seconds(incident.at), narrate_incident(run, incident));
  });
  for (TaskId task = 0; task < std::ssize(run.work.tasks); ++task) {
    if (!run.work.tasks[task].log.empty()) fmt::print("\nStandard error of {}\n", task_name(run, task));
    for (const std::string_view line : last_lines(run.work.tasks[task].log))
      fmt::print("  {}\n", printable(line));
  }
  fmt::print("\n");
}

}  // namespace

void list_runs(const std::string& search, bool json) {
  const Workspace workspace = Workspace::from_environment();
  Json list = Json::array();
  constexpr std::string_view row = "{:>4}  {:<16}  {:<10}  {:>8}  {:>6}  {:>7}  {}\n";
  if (!json) fmt::print(row, "ID", "RECORDED", "STATUS", "SECONDS", "MAPS", "REDUCES", "NAME");
  for (const RunId id : workspace.run_ids()) {
    try {
      const RunSummary run = read_summary(workspace.file_of(id));
      if (!matches_search(run, search)) continue;
      if (json) {
        list.push_back(run_as_json(id, run));
      } else {
        fmt::print(row, id, created(run.info), name_of(run.info.status),
                   fmt::format("{}{:.1f}", run.info.is_estimated() ? "~" : "", to_seconds(run.info.duration)),
                   run.info.maps, run.info.reduces, printable(run.info.name));
      }
    } catch (const Error& error) {
      fmt::print(stderr, "mrlab: {}\n", printable(error.what()));
    }
  }
  if (json) print_json(list);
}

void show_run(const std::string& run, bool json) {
  const Workspace workspace = Workspace::from_environment();
  const Path file = workspace.find(run);
  if (json) {
    print_run_as_json(workspace.id_of(file), read_summary(file));
    return;
  }
  const std::vector<Recording> jobs = read_recording(file);
  const bool is_real = jobs.front().info.is_real();
  for (const Recording& job : jobs) is_real ? fmt::print("{}", describe_real(job)) : print_details(job);
  fmt::print("{}{}", is_real ? "" : job_log(jobs), text_of(summary_of(jobs).findings));
}

void remove_run(const std::string& run) {
  const Workspace workspace = Workspace::from_environment();
  const std::optional<RunId> id = workspace.id_of(workspace.find(run));
  if (!id) fail("{} is a file, not one of the runs in {}", run, workspace.home().string());
  workspace.remove(*id);
  fmt::print(stderr, "Removed run {}.\n", *id);
}

}  // namespace mrlab::cli
